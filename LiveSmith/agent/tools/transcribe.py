"""The action `transcribe`. It stands here, and not with the other actions, because it needs the helper."""

from dataclasses import dataclass, field
from typing import Literal

from ...edits.action import action
from ...edits.actions.clips import add_midi_clip
from ...edits.actions.devices import add_device
from ...edits.actions.generate import MOST_NAMED, require_free
from ...edits.actions.tracks import add_track
from ...edits.arguments import Values
from ...edits.change import Change
from ...edits.devices.signal import Spot
from ...edits.draft import Draft, Place
from ...edits.notes import change_notes
from ...edits.permissions import Risk, Scope
from ...edits.properties import set_values
from ...edits.tracks import track_of
from ...host.crunch import paced
from ...liveset.names import listing
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ...liveset.parts import split_range
from ...music import harmony
from ...music.notes import Note, parse_pitch
from ..hearing import LONGEST, Tune, fitting_chords, tune_of
from ..sounds import played_by


@action(
    "transcribe",
    "monophonic audio (a clip, or Vox/@9-17) to MIDI, or chords to fit it, on a new track below.",
    scopes={Scope.MIDI, Scope.STRUCTURE, Scope.DEVICES},
    risk=Risk.PROTECTED,
    details="at also takes selected clip, and Vox/@loop for the Arrangement's loop. "
    "to: a MIDI track or empty slot instead; it never overwrites. grid: such as 1/16, to quantise. Chords need "
    f"a warped clip; style and around as for generate; key is inferred if not given. At most {LONGEST} s. "
    "Further keys as for set.",
)
@dataclass(frozen=True)
class Transcribe:
    at: str
    part: Literal["melody", "chords"] = "melody"
    to: str = ""
    instrument: str = ""
    grid: str = ""
    key: str = ""
    style: str = ""
    around: str = "C3"
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        if self.part == "melody" and (self.key or self.style):
            raise SetError('key and style are for chords. Add "part":"chords", or leave them out.')
        name, stretch = split_range(self.at, draft.song)
        source = draft.find(name, Kind.CLIP, Kind.TRACK, Kind.LANE)
        if not source.exists:
            raise NotYet(source)
        sounds = await played_by([source], self.at, stretch)
        step = draft.length(self.grid) if self.grid else 0
        tune = await tune_of(draft.facilities.shop, sounds, self.part == "chords", step)
        notes, about = await self._chords(draft, tune) if self.part == "chords" else (tune.notes, "")
        place, changes = await self._place(draft, tune.clips[0], tune.start)
        require_free(place, tune.length)
        changes += add_midi_clip(draft, place, tune.length)
        clip = changes[-1].target
        changes += await set_values(clip, {"name": f"{tune.clips[0].name} {self.part}".strip()} | self.values)
        written = await change_notes(clip, notes, {})
        written.text += about
        written.uses += tuple(tune.clips)
        return [*changes, written]

    async def _chords(self, draft: Draft, tune: Tune) -> tuple[list[Note], str]:
        spans, key = await fitting_chords(tune, harmony.parse_key(self.key) if self.key else None)
        steps = harmony.generate_part_steps(
            spans, "chords", self.style or None, meter=draft.song.meter, around=parse_pitch(self.around)
        )
        return await paced(steps), f", in {key}: {listing([span.chord.symbol for span in spans], MOST_NAMED)}"

    async def _place(self, draft: Draft, clip: Node, start: float) -> tuple[Place, list[Change]]:
        """Where it plays along with the audio, unless `to` says otherwise."""
        if self.to:
            place, changes = draft.place(self.to), []
        else:
            changes = [add_track(draft, Role.MIDI, f"{track_of(clip).name} {self.part}", track_of(clip))]
            place = Place(changes[0].target)
        if self.instrument:
            changes += await add_device(draft, Spot(track_of(place.owner)), self.instrument, instrument=True)
        if place.owner.kind is not Kind.TRACK or place.time is not None:
            return place, changes
        if scene := clip.parent and clip.parent.scene:
            return (place if place.owner.slot(scene).clip else Place(place.owner.slot(scene))), changes
        return Place(place.owner, start), changes
