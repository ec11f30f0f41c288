"""Adding and deleting clips."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...liveset.clips import pad_names
from ...liveset.names import address, title
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ...music.notation import parse_notes
from ...music.notes import EPSILON, Note
from ...music.pads import AnyPads
from ...music.time import bar_length, format_length, format_position
from ..action import action
from ..arguments import Text, Values
from ..change import Change, Journal, confirm
from ..deletion import deleter, destroy
from ..draft import LAST_BEAT, Draft, Place
from ..notes import change_notes
from ..permissions import Risk, Scope
from ..properties import set_values
from ..slots import free_slot
from ..timeline import create_midi_clip, require_room


def delete_clip(clip: Node) -> None:
    holder = next(node for node in clip.lineage if node is not clip)
    if holder.kind is Kind.SLOT:
        holder.live.delete_clip()
    else:
        holder.live.delete_clip(clip.live)


def add_midi_clip(draft: Draft, place: Place, length: float) -> list[Change]:
    """The last of the changes creates the clip, empty."""
    owner, time = place.owner, place.time
    if owner.track and owner.track.role is not Role.MIDI:
        raise SetError(f"{address(owner.track)} is an audio track, and notes need a MIDI track.")
    if (time or 0) + length > LAST_BEAT:
        raise SetError("That is beyond the end of Live's timeline.")
    loop = {"looping": True, "loop_start": 0.0, "start_marker": 0.0, "loop_end": length}
    planned = {"name": "", "is_midi_clip": True, "notes": [], **loop}
    changes: list[Change] = []
    if time is None:
        owner, changes = free_slot(draft, owner)
        clip = draft.create(owner, "clip", **planned)
    else:
        index = require_room(owner, time, time + length)
        clip = draft.create(owner, "arrangement", index, start_time=time, end_time=time + length, **planned)

    async def run(journal: Journal) -> None:
        if time is None:
            owner.live.create_clip(length)
        live = owner.live.clip if time is None else create_midi_clip(owner.live, time, length)
        if owner.kind is Kind.LANE:
            clip.live = live
            journal.lost("added a clip to a take lane")
        else:
            journal.created(clip, live, lambda: delete_clip(clip))
        await confirm(lambda: abs(live.length - length) < 1e-3, "The clip came out at another length.")

    size, in_lane = format_length(length, clip.meter), owner.kind is Kind.LANE
    text, scopes = f"New MIDI clip {address(clip)}", frozenset({Scope.MIDI})
    return [*changes, Change(clip, text, scopes, Risk.PROTECTED, run, after=size, creates=True, irreversible=in_lane)]


def fitting_length(notes: list[Note], bar: float) -> float:
    """Whole bars. A note that rings a little past the last bar line does not add a bar."""
    end = max((max(note.start + 2 * EPSILON, note.end - bar / 4) for note in notes), default=bar)
    return max(1, math.ceil(end / bar - EPSILON / bar)) * bar


@action(
    "add_clip",
    "a MIDI clip at Bass/slot 2, Bass/@9, or Bass (its first free slot). length: bars; by default it fits the notes.",
    scopes={Scope.MIDI, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
)
@dataclass(frozen=True)
class AddClip:
    at: str
    notes: Text = ""
    length: str = ""
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        place, meter = draft.place(self.at), draft.song.meter
        try:
            pads: Mapping[int, str] = pad_names(place.owner.track)
        except NotYet:
            pads = AnyPads()
        notes = parse_notes(self.notes, meter, pads)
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
                return [await change_notes(clip, parse_notes(self.notes, clip.meter, real), real)]

            del clip.planned["notes"]
            change.expand = with_real_pads
        return change


@deleter(Kind.CLIP)
async def _delete(draft: Draft, clip: Node) -> list[Change]:
    if clip.parent and clip.parent.kind is Kind.LANE:
        raise SetError(f"Live's API cannot delete a take such as {title(clip)}. The user can, with the Delete key.")
    return [await destroy(draft, clip, lambda: delete_clip(clip))]
