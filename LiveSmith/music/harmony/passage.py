"""The notes that sound in a stretch of the Arrangement, with each clip's markers and loop unrolled."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..notes import EPSILON, MusicError, Note
from .steps import Steps, at_once, audible, batches, check_count, in_time_order


@dataclass(frozen=True)
class PlacedClip:
    """The fields are Live's own. With looping off, Live keeps the clip's start and end in loop_start and loop_end."""

    notes: Sequence[Note]
    start_time: float
    end_time: float
    looping: bool
    loop_start: float
    loop_end: float
    start_marker: float


def unroll_steps(clips: Iterable[PlacedClip], start: float, end: float) -> Steps[list[Note]]:
    """Unmuted notes in Arrangement time, cut at every edge that they cross. Leave muted clips out of `clips`."""
    check_range(start, end)
    sounding: list[Note] = []
    for clip in clips:
        low, high = max(start, clip.start_time), min(end, clip.end_time)
        if low >= high:
            continue
        notes = yield from audible(clip.notes)
        opening = clip.start_marker if clip.looping else clip.loop_start
        shift = clip.start_time - opening
        sounding += yield from _cut(notes, shift, low, min(high, clip.loop_end + shift))
        check_count(len(sounding))
        period = clip.loop_end - clip.loop_start
        if not clip.looping or period <= EPSILON:
            continue
        body = yield from _cut(notes, 0, clip.loop_start, clip.loop_end)
        turn = max(1, math.floor((low - shift - clip.loop_start) / period))
        while body and clip.loop_start + shift + turn * period < high:
            sounding += yield from _cut(body, shift + turn * period, low, high)
            check_count(len(sounding))
            turn += 1
    return (yield from in_time_order(sounding))


unroll = at_once(unroll_steps)


def check_range(start: float, end: float) -> None:
    if not -math.inf < start < end < math.inf:
        raise MusicError("The range must end after it starts.")


def _cut(notes: Sequence[Note], shift: float, low: float, high: float) -> Steps[list[Note]]:
    kept = []
    for batch in batches(notes):
        for note in batch:
            start, end = max(low, note.start + shift), min(high, note.end + shift)
            if end - start > EPSILON:
                kept.append(replace(note, start=start, duration=end - start, id=None))
        yield
    return kept
