"""The calls that place clips in the Arrangement.

Live's way of pasting over clips may crash, drop a tail or leave a sliver, so nothing here ever lands on another clip.
Room is made beforehand by shortening and moving clips, which can be reversed exactly.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..host.tasks import breathe
from ..liveset.nodes import Node, SetError, alive
from .change import confirm
from .shapes import TOUCH, Shape, extent, reshape, shape_now
from .slots import scratch_slot, track_of

T = TypeVar("T")
IMPORTING = 60.0
"""Seconds for an audio file to become a clip."""


def within(clips: Sequence[T], start: float, end: float, read: Callable[[T, str], float] = getattr) -> list[T]:
    """Those of a row's clips, which are in order, that sound at some time in the range."""
    first = bisect_right(clips, start + TOUCH, key=lambda clip: read(clip, "end_time"))
    last = bisect_left(clips, end - TOUCH, key=lambda clip: read(clip, "start_time"))
    return [clips[index] for index in range(first, last)]


def occupants(row: Any, start: float, end: float) -> list[Any]:
    return within(row.arrangement_clips, start, end)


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


def _duplicate(track: Any, live: Any, start: float) -> Any:
    require_room(track, start, start + extent(live))
    return track.duplicate_clip_to_arrangement(live, start)


def hop(clip: Node, track: Any, start: float) -> None:
    """Live cannot move a clip, so a duplicate takes its place and the node follows."""
    old, view = clip.live, clip.root.live.view
    shown = view.detail_clip == old
    new = _duplicate(track, old, start)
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
        end = start + extent(clip.live)
        if clip.live in occupants(row, start, end):
            hop(clip, row, parking(row, end))
            await breathe()
        hop(clip, row, start)
    await reshape(clip.live, shape)


async def copy_in(source: Node, clip: Node, start: float, shape: Shape) -> None:
    """Make `clip` from one in either view."""
    track = track_of(clip)
    row = track.live
    if source.collection == "arrangement":
        end = start + extent(source.live)
        clip.live = _duplicate(row, source.live, parking(row, end) if occupants(row, start, end) else start)
    elif (whole := shape_now(source)).beats <= shape.beats + TOUCH:
        require_room(row, start, start + whole.beats)
        clip.live = row.duplicate_clip_to_arrangement(source.live, start)
    else:
        # Shortened first, since its envelopes would be printed wherever the whole of it landed.
        with scratch_slot(track) as slot:
            source.live.canonical_parent.duplicate_clip_to(slot)
            if slot.clip.looping:
                slot.clip.looping = False
            slot.clip.loop_end = slot.clip.loop_start + shape.beats / shape.scale
            require_room(row, start, start + shape.beats)
            clip.live = row.duplicate_clip_to_arrangement(slot.clip, start)
    await put(clip, row, start, shape)


def create_midi_clip(clip: Node, row: Node, start: float, length: float) -> None:
    require_room(row.live, start, start + length)
    if hasattr(row.live, "create_midi_clip"):
        clip.live = row.live.create_midi_clip(start, length)
        return
    # Before Live 12.1.10 the only way into the Arrangement is a copy of a Session clip.
    with scratch_slot(row) as slot:
        slot.create_clip(length)
        clip.live = row.live.duplicate_clip_to_arrangement(slot.clip, start)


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
