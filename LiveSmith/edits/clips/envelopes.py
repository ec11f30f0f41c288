"""Writing a clip's envelope: real breakpoints from Live 12.4, and steps before that."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import Live

from ...host.tasks import breathe, next_tick
from ...liveset.envelopes import EDGE, FURTHEST, Point, bend, events, level
from ...liveset.nodes import SetError, alive
from ...liveset.units import readout

STEPS_IN_BEAT = 8
FEWEST_STEPS = 16
MOST_STEPS = 512
MOST_KEPT = 2000
"""Breakpoints of an old envelope that are kept for Revert."""
CHECKED = 128
TOLERANCE = 0.005
"""Of the parameter's range."""
_BATCH = 8


def draws_ramps(envelope: Any) -> bool:
    return hasattr(envelope, "create_event")


def stairs(points: Sequence[Point]) -> list[Point]:
    """Each slope as fine steps, the first and last of which have exactly its end values."""
    result: list[Point] = []
    share = max(2, MOST_STEPS // len(points))
    for (start, low), (end, high) in pairwise(points):
        if start == end:
            continue
        steps = 1 if low == high else min(max(math.ceil((end - start) * STEPS_IN_BEAT), FEWEST_STEPS), share)
        edges = [start + (end - start) * index / steps for index in range(steps)] + [end]
        for index, (left, right) in enumerate(pairwise(edges)):
            value = high if index == steps - 1 else low + (high - low) * index / (steps - 1)
            result += [(left, value), (right, value)]
    return result


async def _create(envelope: Any, points: Sequence[Point]) -> None:
    for index, (time, value) in enumerate(points, 1):
        envelope.create_event(Live.Envelope.EnvelopeEvent(time, value))  # type: ignore[call-arg]
        if index % _BATCH == 0:
            await breathe()


async def draw(envelope: Any, points: Sequence[Point], plays: tuple[float, float]) -> Sequence[Point]:
    """Replace the stretch that the points cover, leave the rest as it sounds now, and return what was drawn."""
    if not draws_ramps(envelope):
        points = stairs(points)
        for index in range(0, len(points), 2):
            (start, value), (end, _) = points[index : index + 2]
            envelope.insert_step(start, end - start, value)
            await breathe()
        return points
    start, end = points[0][0], points[-1][0]
    listed = events(envelope) or []
    outer = [*plays, *(event.time for event in listed[:1] + listed[-1:])]
    before = [(start, envelope.value_at_time(start))] if min(outer) < start else []
    after = [(end, envelope.value_at_time(end + EDGE))] if max(outer) > end else []
    envelope.delete_events_in_range(start, end)
    await _create(envelope, [*before, *points, *after])
    return points


async def verify(clip: Any, parameter: Any, points: Sequence[Point]) -> None:
    """Ask the clip afresh: Live can accept an envelope and keep nothing."""
    await next_tick()
    envelope = clip.automation_envelope(parameter)
    if not alive(envelope):
        raise SetError("The clip has no such envelope afterwards.")
    pieces = [(start, end) for (start, _), (end, _) in pairwise(points) if end > start]
    for start, end in (*pieces[:: 1 + len(pieces) // CHECKED], pieces[-1]):
        for time in (start + (end - start) / 4, end - (end - start) / 4):
            wanted, found = level(points, time), envelope.value_at_time(time)
            if abs(found - wanted) > (parameter.max - parameter.min) * TOLERANCE:
                raise SetError(
                    f"The envelope reads {readout(parameter, found)} where it should read {readout(parameter, wanted)}."
                )
        await breathe()


async def backup(envelope: Any) -> list[Point] | None:
    """The points from which it can be drawn again exactly, if they can be known.

    A breakpoint's raw value can be read only where the envelope arrives at it, or after the last one.
    The far side of a jump is known only if another breakpoint has the same value.
    """
    listed = (events(envelope) or []) if draws_ramps(envelope) else []
    if not 0 < len(listed) <= MOST_KEPT:
        return None
    raw = {listed[-1].value: envelope.value_at_time(min(listed[-1].time + 1, FURTHEST))}
    for index, event in enumerate(listed):
        if bend(event):
            return None
        if index == 0 or listed[index - 1].time != event.time:
            value = envelope.value_at_time(event.time)
            if raw.setdefault(event.value, value) != value:
                return None
        if index % _BATCH == 0:
            await breathe()
    return [(event.time, raw[event.value]) for event in listed] if all(each.value in raw for each in listed) else None


async def restore(envelope: Any, points: Sequence[Point]) -> None:
    envelope.delete_events_in_range(-FURTHEST, FURTHEST)
    await _create(envelope, points)
    if await backup(envelope) != points:
        raise SetError("The envelope did not come back as it was.")
