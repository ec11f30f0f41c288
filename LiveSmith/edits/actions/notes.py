"""Writing and editing the notes of clips that exist."""

from dataclasses import dataclass
from functools import partial

from ...host.crunch import crunch
from ...host.tasks import breathe
from ...liveset.address import parse_range
from ...liveset.clips import notes_of, pad_names, region
from ...liveset.names import listing, title
from ...liveset.nodes import Kind, Node, Role, SetError
from ...music.notes import EPSILON, MusicError, Note
from ...music.transforms import Context, transform
from ..action import action
from ..arguments import Text
from ..change import Change
from ..draft import Draft
from ..notes import adopt, change_notes, read_notes
from ..permissions import Risk, Scope
from ..tracks import require_thawed


def midi_clips(draft: Draft, texts: list[str]) -> list[Node]:
    """An address for many may take in audio clips, which are passed over."""
    clips = draft.targets(texts, Kind.CLIP)
    midi = [clip for clip in clips if clip.track and clip.track.role is Role.MIDI]
    if not midi:
        raise SetError(f"{title(clips[0])} is an audio clip, which has no notes.")
    for clip in midi:
        require_thawed(clip)
    return midi


def _merge(written: list[Note], existing: list[Note], start: float, end: float) -> list[Note]:
    written = adopt(written, existing)
    edited = {note.id for note in written}
    return [note for note in existing if note.id not in edited and not start <= note.start + EPSILON < end] + written


@action(
    "write_notes",
    'adds notes to existing clips; replace ("all" or a range such as "3-5") first clears those.',
    scopes={Scope.MIDI},
    risk=Risk.PROTECTED,
    reshapes=False,
)
@dataclass(frozen=True)
class WriteNotes:
    at: list[str]
    notes: Text
    replace: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        changes = []
        for clip in midi_clips(draft, self.at):
            pads, existing = pad_names(clip.track), await notes_of(clip)
            written = await read_notes(self.notes, clip.meter, pads)
            merged = await crunch(
                partial(_merge, written, existing, *self._cleared(clip)), len(existing) + len(written)
            )
            changes.append(await change_notes(clip, merged, pads))
        return changes

    def _cleared(self, clip: Node) -> tuple[float, float]:
        word = self.replace.strip().lower()
        if word in ("all", "true"):
            return float("-inf"), float("inf")
        return (0, 0) if word in ("", "false") else parse_range(word, clip)


@action(
    "edit_notes",
    "transforms notes in place. Use it rather than rewriting a performance.",
    scopes={Scope.MIDI},
    risk=Risk.PROTECTED,
    reshapes=False,
)
@dataclass(frozen=True)
class EditNotes:
    at: list[str]
    script: Text

    async def plan(self, draft: Draft) -> list[Change]:
        changes, song = [], draft.song
        for clip in midi_clips(draft, self.at):
            pads = pad_names(clip.track)
            start, end = region(clip)
            scale = tuple(song.get("scale_intervals"))
            context = Context(clip.meter, song.get("tempo"), pads, song.get("root_note"), scale, start, end)
            notes = await notes_of(clip)
            try:
                edited = await crunch(partial(transform, notes, self.script, context), 3 * len(notes))
            except MusicError as error:
                raise SetError(f"{title(clip)}: {error}") from error
            await breathe()
            changes.append(await change_notes(clip, edited, pads))
        audio = [track for clip in draft.found if (track := clip.track) and track.role is Role.AUDIO]
        if audio:
            names = listing(map(title, dict.fromkeys(audio)), 6)
            changes[0].warning = f"{changes[0].warning} The audio clips on {names} were left as they are.".strip()
        return changes
