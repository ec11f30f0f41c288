"""Adding and deleting clips."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...liveset.clips import pad_names
from ...liveset.names import address, title
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ...music.notes import EPSILON, Note
from ...music.pads import AnyPads
from ...music.time import bar_length, format_length, format_position
from ..action import action
from ..arguments import Text, Values
from ..change import Change, Journal, confirm
from ..clips.drawing import all_marked
from ..clips.importing import add_audio_clip
from ..clips.rearrangement import Rearrangement, require_in_time
from ..clips.shapes import Shape
from ..clips.slots import free_slot
from ..clips.timeline import create_midi_clip, delete_clip
from ..deletion import deleter, destroy
from ..disk import file_at
from ..draft import Draft, Place
from ..notes import change_notes, read_notes
from ..permissions import Risk, Scope
from ..pictures import Mark
from ..properties import set_values
from ..tracks import require_thawed, track_of


def add_midi_clip(draft: Draft, place: Place, length: float) -> list[Change]:
    """The last of the changes creates the clip, empty."""
    owner, time = place.owner, place.time
    if track_of(owner).role is not Role.MIDI:
        raise SetError(f"{address(track_of(owner))} is an audio track, and notes need a MIDI track.")
    require_in_time((time or 0) + length)
    shape, size = Shape.loop(0.0, length), format_length(length, draft.song.meter)
    planned = {"name": "", "is_midi_clip": True, "notes": [], **shape.planned}
    if time is None:
        slot, changes = free_slot(draft, owner)
        clip = draft.create(slot, "clip", **planned)

        async def run(journal: Journal) -> None:
            slot.live.create_clip(length)
            journal.created(clip, slot.live.clip, lambda: delete_clip(clip))
            await _confirm_length(clip, length)

        text, scopes = f"New MIDI clip {address(clip)}", frozenset({Scope.MIDI})
        return [*changes, Change(clip, text, scopes, Risk.PROTECTED, run, after=size, creates=True)]

    async def create() -> None:
        create_midi_clip(clip, owner, time, length)
        await _confirm_length(clip, length)

    edit = Rearrangement(draft.song, draft.step)
    edit.clear(owner, time, time + length)
    clip = edit.add(owner, time, shape, **planned)
    edit.make(clip, create)
    return [edit.change(clip, f"New MIDI clip {address(clip)}", edit.drawing.picture(time, time + length), after=size)]


async def _confirm_length(clip: Node, length: float) -> None:
    await confirm(lambda: abs(clip.live.length - length) < 1e-3, "The clip came out at another length.")


def fitting_length(notes: list[Note], bar: float) -> float:
    """Whole bars. A note that rings a little past the last bar line does not add a bar."""
    end = max((max(note.start + 2 * EPSILON, note.end - bar / 4) for note in notes), default=bar)
    return max(1, math.ceil(end / bar - EPSILON / bar)) * bar


@action(
    "add_clip",
    "at Bass/slot 2, Bass/@9, or Bass (its first free slot). length: bars; by default it fits the notes. "
    "file: audio, by ref (f1, a1.s1) or full path. Further keys, such as name, as for set.",
    scopes={Scope.MIDI, Scope.AUDIO, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    details="In the Arrangement it replaces what lies under it, but audio with no length stops at the next clip.",
)
@dataclass(frozen=True)
class AddClip:
    at: str
    notes: Text = ""
    length: str = ""
    file: str = ""
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        place = draft.place(self.at)
        if not self.file:
            return await self._midi(draft, place)
        if self.notes:
            raise SetError("A clip holds notes or a file, not both.")
        path = await file_at(draft, self.file)
        changes = add_audio_clip(draft, place, path, draft.length(self.length) if self.length else None)
        return changes + await set_values(changes[-1].target, self.values)

    async def _midi(self, draft: Draft, place: Place) -> list[Change]:
        meter = draft.song.meter
        try:
            pads: Mapping[int, str] = pad_names(place.owner.track)
        except NotYet:
            pads = AnyPads()
        notes = await read_notes(self.notes, meter, pads)
        length = draft.length(self.length) if self.length else fitting_length(notes, bar_length(meter))
        if late := [note for note in notes if note.start >= length - EPSILON]:
            raise SetError(
                f"A note at {format_position(late[0].start, meter)} is past the clip's {format_length(length, meter)}. "
                "Note bars count from 1 inside the clip, wherever it lies in the song."
            )
        if place.time and not self.length and notes and notes[0].start >= max(place.time, bar_length(meter)):
            raise SetError("Note bars count from 1 inside the clip, not from the song's start. Or give a length.")
        changes = add_midi_clip(draft, place, length)
        clip = changes[-1].target
        changes += await set_values(clip, self.values)
        return [*changes, await self._fill(clip, notes, pads)] if notes else changes

    async def _fill(self, clip: Node, notes: list[Note], pads: Mapping[int, str]) -> Change:
        change = await change_notes(clip, notes, pads)
        if isinstance(pads, AnyPads):

            async def with_real_pads() -> list[Change]:
                real = pad_names(clip.track)
                return [await change_notes(clip, await read_notes(self.notes, clip.meter, real), real)]

            del clip.planned["notes"]
            change.expand = with_real_pads
        return change


@deleter(Kind.CLIP)
async def _delete(draft: Draft, clip: Node) -> list[Change]:
    if clip.parent and clip.parent.kind is Kind.LANE:
        raise SetError(f"Live's API cannot delete a take such as {title(clip)}. The user can, with the Delete key.")
    require_thawed(clip)
    timeline = await all_marked([clip], Mark.REMOVED)
    change = await destroy(draft, clip, lambda: delete_clip(clip))
    change.timeline = timeline
    return [change]
