"""Copying and moving clips between slots, tracks and the Arrangement."""

from dataclasses import replace
from functools import partial

from ...liveset.clips import in_seconds, notes_of, pad_names, span
from ...liveset.fingerprint import fingerprint
from ...liveset.names import address, title
from ...liveset.nodes import Kind, Node, Role, SetError, alive
from ...liveset.takes import is_take
from ...music.time import format_length
from ..change import Change, Journal, confirm
from ..clips.importing import import_again, unmeasured_change
from ..clips.rearrangement import Rearrangement
from ..clips.shapes import TOUCH, UNMEASURED, Shape, shape_of, sized, unmeasured, unwarped
from ..clips.slots import free_slot, has_envelopes, likeness, realise, require_empty
from ..clips.timeline import delete_clip, discard, row_of
from ..deletion import delete
from ..draft import Draft, Place
from ..notes import change_notes
from ..permissions import Risk, scope_of
from ..properties import set_values
from ..relocation import COPIERS, MOVERS, Destination, relocates
from ..tracks import require_thawed, track_of
from .clip_properties import change_shape
from .clips import add_midi_clip

REBUILT = "Live cannot copy a clip this way, so it is rebuilt from its notes, without per-note expression or envelopes."


def _destination(draft: Draft, source: Node, to: str) -> Place:
    track = track_of(source)
    if to.strip().startswith("@"):
        to = f"{address(track)}/{to.strip()}"
    if to:
        place = draft.place(to)
    else:
        require_thawed(track)
        if source.collection == "arrangement":
            _require_shape(source)
        place = Place(row_of(source), span(source)[1]) if source.collection == "arrangement" else Place(track)
    if track_of(place.owner).role is not track.role:
        kind = "a MIDI" if track.role is Role.MIDI else "an audio"
        raise SetError(f"{title(source)} is {kind} clip, and needs {kind} track.")
    return place


def _require_shape(clip: Node) -> None:
    if UNMEASURED in clip.planned:
        raise unmeasured(clip)


def _looped_to(shape: Shape, beats: float) -> Shape:
    """A clip that plays once is looped to fill a greater length."""
    short = not shape.looping and beats > shape.beats + TOUCH
    return (Shape.loop(shape.start, shape.end) if short else shape).part(0, beats)


def _filling(source: Node, beats: float | None) -> Shape:
    shape = shape_of(source)
    if beats and in_seconds(source) and beats > shape.beats + TOUCH:
        raise SetError(f"{title(source)} is unwarped, so it cannot loop to fill that. Set its warp to true first.")
    return _looped_to(shape, beats or shape.beats)


def _fitting(source: Node, fill: bool, shape: Shape, room: float) -> Shape:
    """For audio that was still to be imported when the plan was made. If it came unwarped, it plays once."""
    if not fill or unwarped(source.live):
        return shape.part(0, min(room, shape.beats))
    return _looped_to(shape, room)


@relocates(COPIERS, Kind.CLIP)
async def _copy(draft: Draft, source: Node, destination: Destination) -> list[Change]:
    place = _destination(draft, source, destination.to)
    beats = draft.length(destination.length) if destination.length else None
    if place.time is None and source.collection == "clip":
        changes = _copy_to_slot(draft, source, place.owner, None if destination.to else source.parent)
        return changes + await set_values(changes[-1].target, {"length": destination.length} if beats else {})
    if place.time is None or is_take(source) or is_take(place.owner):
        return await rebuild(draft, source, place, _filling(source, beats), beats)
    edit, name = Rearrangement(draft.song, draft.step), title(source)
    if UNMEASURED in source.planned:
        copy = edit.copy_unmeasured(source, place.owner, place.time, beats, partial(_fitting, source, bool(beats)))
        return [unmeasured_change(edit, copy, f"Copy {name}", address(copy))]
    shape = _filling(source, beats)
    start, end = place.time, place.time + shape.beats
    edit.clear(place.owner, start, end)
    copy = edit.copy(source, place.owner, start, shape)
    after = f"{address(copy)}, {format_length(shape.beats, draft.song.meter)}"
    return [edit.change(copy, f"Copy {name}", edit.drawing.picture(start, end), after=after)]


def _copy_to_slot(draft: Draft, source: Node, owner: Node, below: Node | None) -> list[Change]:
    slot, changes = free_slot(draft, owner, below)
    copy = draft.create(slot, "clip", **likeness(source))

    async def run(journal: Journal) -> None:
        journal.undo(lambda: discard(copy), lambda: fingerprint(copy))
        realise(copy, await _duplicate(source, slot))

    scopes, text = frozenset({scope_of(copy)}), f"Copy {title(source)}"
    warning = _envelope_warning(source, slot)
    made = Change(
        copy, text, scopes, Risk.PROTECTED, run, after=address(copy), warning=warning, creates=True, uses=(source,)
    )
    return [*changes, made]


def _envelope_warning(source: Node, slot: Node) -> str:
    crosses = has_envelopes(source) and source.track is not slot.track
    return "Its envelopes for this track's devices do not come along." if crosses else ""


async def _duplicate(clip: Node, slot: Node) -> object:
    require_empty(slot)
    clip.live.canonical_parent.duplicate_clip_to(slot.live)
    await confirm(lambda: slot.live.has_clip, "Live made no copy.")
    return slot.live.clip


async def rebuild(draft: Draft, source: Node, place: Place, shape: Shape, beats: float | None = None) -> list[Change]:
    """Live's API copies nothing out of the Arrangement, and nothing into or out of a take lane."""
    if track_of(source).role is not Role.MIDI:
        _require_shape(source)
        return await import_again(draft, source, place, shape)
    # Pads only label the preview, and those of a new track's kit cannot be read yet.
    notes, pads = await notes_of(source), pad_names(source.track if place.owner.is_new else place.owner.track)
    changes = add_midi_clip(draft, place, shape.beats)
    made = changes[-1]
    copy, made.warning = made.target, REBUILT
    made.uses += (source,)
    shape = sized(copy, shape, beats) if beats else shape
    changes += [] if shape == shape_of(copy) else [change_shape(copy, "loop", shape)]
    looks = {"name": source.name} | ({"color": f"{source.get('color'):06x}"} if source.exists else {})
    changes += await set_values(copy, {key: value for key, value in looks.items() if value})
    return [*changes, await change_notes(copy, [replace(note, id=None) for note in notes], pads)]


@relocates(MOVERS, Kind.CLIP)
async def _move(draft: Draft, clip: Node, destination: Destination) -> list[Change]:
    if is_take(clip):
        raise SetError(f"Live's API cannot move a take such as {title(clip)}. Copy it, or the user can drag it.")
    place = _destination(draft, clip, destination.to)
    require_thawed(clip)
    same_view = (place.time is None) == (clip.collection == "clip") and not is_take(place.owner)
    if not same_view or (clip.is_new and place.owner is not row_of(clip)):
        copies = await _copy(draft, clip, destination)
        return copies + await delete(draft, clip)
    if place.time is None:
        return [] if place.owner is clip.parent else _move_to_slot(draft, clip, place.owner)
    _require_shape(clip)
    if place.owner is row_of(clip) and abs(place.time - span(clip)[0]) <= TOUCH:
        return []
    edit, text, (first, last) = Rearrangement(draft.song, draft.step), f"Move {title(clip)}", span(clip)
    moved = edit.move(clip, place.owner, place.time, shape_of(clip))
    picture = edit.drawing.picture(min(first, place.time), max(last, span(moved)[1]))
    return [edit.change(draft.song, text, picture, after=address(moved), warning="Track automation stays behind.")]


def _move_to_slot(draft: Draft, clip: Node, owner: Node) -> list[Change]:
    origin, text = row_of(clip), f"Move {title(clip)}"
    slot, changes = free_slot(draft, owner)
    warning = _envelope_warning(clip, slot)
    draft.remove(clip)
    moved = slot.sketch("clip", **clip.planned)
    moved.live, moved.moved_by = clip.live, draft.step

    async def carry(to: Node) -> None:
        if not alive(moved.live):
            return  # Whatever deleted it has reported the loss.
        new = await _duplicate(moved, to)
        try:
            delete_clip(moved)
        except RuntimeError:
            to.live.delete_clip()
            raise
        clip.live = moved.live = new

    async def run(journal: Journal) -> None:
        realise(moved, clip.live)
        await carry(slot)
        journal.undo(lambda: carry(origin), lambda: (slot.live.clip, origin.live.has_clip))
        if warning:
            journal.lost("moved a clip with envelopes to another track")

    scopes = frozenset({scope_of(clip)})
    return [
        *changes,
        Change(
            clip,
            text,
            scopes,
            Risk.PROTECTED,
            run,
            after=address(moved),
            warning=warning,
            irreversible=bool(warning),
            uses=(moved,),
        ),
    ]
