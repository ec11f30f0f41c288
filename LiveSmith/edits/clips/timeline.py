"""The calls that place clips in the Arrangement.

Live's way of pasting over clips may crash, drop a tail or leave a sliver, so nothing here ever lands on another clip.
Room is made beforehand by shortening and moving clips, which can be reversed exactly.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...host.tasks import breathe
from ...liveset.nodes import Kind, Node, SetError, alive
from ..change import confirm
from ..tracks import track_of
from .shapes import FASTEST, TOUCH, Shape, extent, reach, reshape, unwarped
from .slots import scratch_slot

T = TypeVar("T")
IMPORTING = 60.0
"""Seconds for an audio file to become a clip."""


def _within(clips: Sequence[T], start: float, end: float, read: Callable[[T, str], float] = getattr) -> list[T]:
    """Those of a row's clips, which are in order, that sound at some time in the range."""
    first = bisect_right(clips, start + TOUCH, key=lambda clip: read(clip, "end_time"))
    last = bisect_left(clips, end - TOUCH, key=lambda clip: read(clip, "start_time"))
    return [clips[index] for index in range(first, last)]


def overlapping(row: Node, start: float, end: float) -> list[Node]:
    """As the plan so far would leave the row."""
    return _within(row.children("arrangement"), start, end, Node.get)


def row_of(clip: Node) -> Node:
    """The track, take lane or slot that holds a clip."""
    return next(node for node in clip.lineage if node is not clip)


def occupants(row: Any, start: float, end: float) -> list[Any]:
    """In Live, at this moment."""
    return _within(row.arrangement_clips, start, end)


def require_room(row: Any, start: float, end: float) -> None:
    if occupants(row, start, end):
        raise SetError("Another clip has come to lie there.")


def parking(row: Any, beyond: float) -> float:
    """A time after all of the row's clips, where one can wait."""
    clips = row.arrangement_clips
    return float(math.ceil(max(beyond, clips[len(clips) - 1].end_time if len(clips) else 0)) + 1)


def delete_clip(clip: Node) -> None:
    if clip.collection == "clip":
        clip.live.canonical_parent.delete_clip()
    else:
        clip.live.canonical_parent.delete_clip(clip.live)


def discard(clip: Node) -> None:
    """Delete a clip that the plan made, if it got that far."""
    if clip.exists and alive(clip.live):
        delete_clip(clip)


def duplicate(clip: Node, track: Any, start: float) -> Any:
    """Every duplicate into the Arrangement is made here, because one that lands on another clip can crash Live."""
    require_room(track, start, start + reach(clip))
    return track.duplicate_clip_to_arrangement(clip.live, start)


def landing(row: Any, start: float, beats: float) -> float:
    """Where a new clip can arrive: in its place if this much is free there, and else beyond all others."""
    return parking(row, start) if occupants(row, start, start + beats) else start


def hop(clip: Node, track: Any, start: float) -> None:
    """Live cannot move a clip, so a duplicate takes its place and the node follows."""
    old, view = clip.live, clip.root.live.view
    shown = view.detail_clip == old
    new = duplicate(clip, track, start)
    try:
        delete_clip(clip)
    except RuntimeError:
        track.delete_clip(new)
        raise
    clip.live = new
    if shown:
        view.detail_clip = new


async def put(clip: Node, row: Any, start: float, shape: Shape) -> None:
    """Bring a clip from wherever and however it is to this place and shape. Only it may lie there now."""
    if abs(clip.live.start_time - start) > TOUCH or clip.live not in occupants(row, start, start + 1):
        if shape.beats < extent(clip.live):
            await reshape(clip.live, shape)
        if unwarped(clip.live) and any(each != clip.live for each in occupants(row, start, start + reach(clip))):
            # It travels so short that it fits at any tempo, and grows once it is there.
            await reshape(clip.live, shape.part(0, shape.beats * min(1, shape.scale * 60 / FASTEST)))
        end = start + reach(clip)
        if clip.live in occupants(row, start, end):
            hop(clip, row, parking(row, end))
            await breathe()
        hop(clip, row, start)
    await reshape(clip.live, shape)


async def copy_in(source: Node, clip: Node, start: float, shape: Shape) -> None:
    """Make `clip` from one in either view."""
    track = track_of(clip)
    row = track.live
    if source.collection == "arrangement" or unwarped(source.live):
        clip.live = duplicate(source, row, landing(row, start, reach(source)))
    elif reach(source) <= shape.beats + TOUCH:
        clip.live = duplicate(source, row, start)
    else:
        # Shortened first, since its envelopes would be printed wherever the whole of it landed.
        with scratch_slot(track) as slot:
            source.live.canonical_parent.duplicate_clip_to(slot)
            if slot.clip.looping:
                slot.clip.looping = False
            slot.clip.loop_end = slot.clip.loop_start + shape.beats / shape.scale
            clip.live = duplicate(_held(track, slot), row, start)
    await put(clip, row, start, shape)


def _held(track: Node, slot: Any) -> Node:
    return Node(Kind.CLIP, track, "clip", slot.clip)


def create_midi_clip(clip: Node, row: Node, start: float, length: float) -> None:
    require_room(row.live, start, start + length)
    if hasattr(row.live, "create_midi_clip"):
        clip.live = row.live.create_midi_clip(start, length)
        return
    # Before Live 12.1.10 the only way into the Arrangement is a copy of a Session clip.
    with scratch_slot(row) as slot:
        slot.create_clip(length)
        clip.live = duplicate(_held(row, slot), row.live, start)


async def import_audio(clip: Node, call: Callable[[], object], find: Callable[[], Any]) -> None:
    """The call is made once, and its clip looked for: before Live 12.2 it returns nothing, and it may be slow."""
    try:
        call()
        await confirm(lambda: alive(find()), "Live made no clip of the file. Look before trying again.", IMPORTING)
    finally:
        if alive(live := find()):
            clip.live = live


async def import_at(clip: Node, row: Any, path: str, start: float) -> None:
    def find() -> Any:
        return next((live for live in occupants(row, start, start + 1) if abs(live.start_time - start) < 1e-6), None)

    await import_audio(clip, lambda: row.create_audio_clip(path, start), find)
