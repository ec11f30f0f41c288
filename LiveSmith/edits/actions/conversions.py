"""Live's own conversions of audio to MIDI."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import Live

from ...host.tasks import until
from ...liveset.names import address, count, title
from ...liveset.nodes import Kind, Role, SetError
from ..action import action
from ..change import Change, Journal, confirm
from ..draft import Draft
from ..permissions import Risk, Scope
from ..tracks import delete_track, track_of
from .appearance import named, own_name

Algorithm = Literal["harmony", "melody", "drums"]
"""In the order of Live's numbers."""
PATIENCE = 60.0
_SCOPES = frozenset({Scope.STRUCTURE, Scope.MIDI, Scope.DEVICES})


def _only_clip(track: Any) -> Any:
    clips = [slot.clip for slot in track.clip_slots if slot.has_clip] or list(track.arrangement_clips)
    return clips[0] if len(clips) == 1 and clips[0].is_midi_clip else None


@action(
    "convert",
    "runs Live's own audio-to-MIDI on a clip. Live makes a new track for it, whose notes cannot be previewed.",
    scopes=_SCOPES,
    risk=Risk.PROTECTED,
    topic="audio",
    details="For chords and drums. For one voice prefer transcribe. Not in every edition.",
)
@dataclass(frozen=True)
class Convert:
    at: str
    kind: Algorithm = "melody"
    name: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        clip, song = draft.find(self.at, Kind.CLIP), draft.song.live
        if clip.get("is_midi_clip"):
            raise SetError(f"{title(clip)} is MIDI already.")
        if not Live.Conversions.is_convertible_to_midi(song, clip.live):
            raise SetError(
                f"Live cannot convert {title(clip)}. It may be recording, or this edition may lack the command."
            )
        source = track_of(clip)
        track = draft.create(draft.song, "tracks", source.siblings.index(source) + 1, role=Role.MIDI, name="")
        track.planned["name"] = name = own_name(track, self.name or f"{source.name} {self.kind}")

        async def run(journal: Journal) -> str:
            before = list(song.tracks)

            def made() -> Any:
                """A track that the user adds meanwhile has no clip yet."""
                return next(
                    (each for each in song.tracks if each not in before and not each.is_foldable and _only_clip(each)),
                    None,
                )

            async def remove_late_track() -> None:
                if await until(made, PATIENCE):
                    song.delete_track(list(song.tracks).index(made()))

            Live.Conversions.audio_to_midi_clip(song, clip.live, get_args(Algorithm).index(self.kind))
            # Live cannot be stopped, so after a Stop its track is waited for and removed.
            journal.undo(remove_late_track, lambda: None)
            arrived = await until(made, PATIENCE)
            journal.inverses.pop()
            if not arrived:
                raise SetError("Live has made no track. Its edition may allow no more, or it may still be working.")
            journal.created(track, made(), lambda: delete_track(track))
            track.live.name = name
            await confirm(lambda: named(track, name), "Live did not take the name.")
            found = len(_only_clip(track.live).get_all_notes_extended())
            return f"{count(found, 'note')} on {address(track)}"

        text = f"Convert the {self.kind} of {address(clip)} to a new MIDI track"
        warning = "Live's conversion is an Undo step of its own."
        return [Change(track, text, _SCOPES, Risk.PROTECTED, run, creates=True, uses=(clip,), warning=warning)]
