"""Placing clips in the Arrangement."""

from typing import Any

from ..liveset.clips import span
from ..liveset.names import title
from ..liveset.nodes import Node, SetError
from ..music.notes import EPSILON


def overlapping(owner: Node, start: float, end: float) -> list[Node]:
    clips = owner.children("arrangement")
    return [clip for clip in clips if span(clip)[0] < end - EPSILON and span(clip)[1] > start + EPSILON]


def require_room(owner: Node, start: float, end: float) -> int:
    """Where a clip over this range would come among the owner's."""
    if found := overlapping(owner, start, end):
        raise SetError(f"{title(found[0])} is in the way. Choose a free range, or delete that clip first.")
    return sum(span(clip)[0] < start for clip in owner.children("arrangement"))


def create_midi_clip(owner: Any, start: float, length: float) -> Any:
    """On a track or take lane, where there is room."""
    if any(
        clip.start_time < start + length - EPSILON and clip.end_time > start + EPSILON
        for clip in owner.arrangement_clips
    ):
        raise SetError("Another clip has come to lie there.")
    if hasattr(owner, "create_midi_clip"):
        return owner.create_midi_clip(start, length)
    # Before Live 12.1.10 the only way into the Arrangement is a copy of a Session clip.
    song = owner.canonical_parent
    rows = len(song.scenes)
    if all(slot.has_clip for slot in owner.clip_slots):
        song.create_scene(-1)
    slot = next(slot for slot in owner.clip_slots if not slot.has_clip)
    try:
        slot.create_clip(length)
        return owner.duplicate_clip_to_arrangement(slot.clip, start)
    finally:
        if len(song.scenes) > rows:
            song.delete_scene(rows)
        elif slot.has_clip:
            slot.delete_clip()
