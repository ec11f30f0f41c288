"""Reads the automation of Session clips, the only automation that a script can see."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from ..host.tasks import breathe
from ..music.time import format_position
from .clips import BATCH, extent, in_seconds
from .names import address, listing
from .nodes import Kind, Node, Role, Vanished, alive
from .units import readout

Point = tuple[float, float]
"""A beat and a raw value. Straight lines join points, so a jump is two at one beat."""

EDGE = 1e-4
"""Beats. Exactly on a jump Live gives the value before it, so the one after is read this much later."""
FURTHEST = 1_576_800.0
MOST_SAMPLES = 256
MOST_SHOWN = 24
ROUGHLY = 0.02
"""Of a parameter's range: what a description may leave out."""


async def parameters_within(owner: Node, test: Callable[[Any], object]) -> AsyncIterator[Node]:
    """Those of a track, device or parameter, at any depth, whose object in Live passes the test."""
    for node in (owner, *owner.descend()):
        if not node.exists:
            continue
        found = [node] if node.kind is Kind.PARAMETER else []
        if node.kind is Kind.DEVICE and any(map(test, node.live.parameters)):
            found = node.children("parameters")
        elif node.kind in (Kind.TRACK, Kind.CHAIN):
            found = _mixer_controls(node)
        for parameter in found:
            if test(parameter.live):
                yield parameter
        await breathe()


def _mixer_controls(owner: Node) -> list[Node]:
    own = ["chain_activator" if owner.kind is Kind.CHAIN else "track_activator"]
    if owner.kind is Kind.TRACK and owner.role is Role.MAIN:
        own = ["song_tempo", "crossfader"]
    controls = [owner.fader(name) for name in ("volume", "pan", *own)]
    controls += [owner.send(target) for target in owner.send_targets if target.exists]
    return [control for control in controls if control.exists and alive(control.live)]


def _may_have_any(clip: Node) -> bool:
    return clip.collection == "clip" and clip.live.has_envelopes


async def envelopes(clip: Node) -> list[tuple[Node, Any]]:
    """Each with its parameter. Asking every parameter of the track is the way that 12.1 has too."""
    if not _may_have_any(clip):
        return []
    track = clip.track or Node(Kind.TRACK, clip.root, "tracks", clip.live.canonical_parent.canonical_parent)
    automated = parameters_within(track, lambda live: alive(clip.live.automation_envelope(live)))
    return [(parameter, clip.live.automation_envelope(parameter.live)) async for parameter in automated]


def events(envelope: Any) -> list[Any] | None:
    """Its breakpoints, which Live lists from 12.2. Their values are in the engine's units, not the parameter's."""
    return list(envelope.events_in_range(-FURTHEST, FURTHEST)) if hasattr(envelope, "events_in_range") else None


def bend(event: Any) -> tuple[float, ...]:
    """How the line that leaves it is curved; nothing if it is straight."""
    shape = event.control_coefficients
    return () if (shape.x1, shape.x2) == (shape.y1, shape.y2) else (shape.x1, shape.y1, shape.x2, shape.y2)


def _leaving(envelope: Any, time: float) -> float:
    """Traced back along the slope, or a fade from silence would seem to start at -70 dB."""
    return float(round(2 * envelope.value_at_time(time + EDGE) - envelope.value_at_time(time + 2 * EDGE), 6))


async def trace(envelope: Any, start: float, end: float) -> list[Point]:
    """Its course, read at its breakpoints where those tell all, and otherwise on a grid of sixteenths or coarser."""
    if not alive(envelope):
        raise Vanished
    listed = events(envelope)
    times = {event.time for event in listed or () if start < event.time < end}
    if listed is None or len(times) > MOST_SAMPLES or any(map(bend, listed)):
        gap = 0.25 * (1 + (end - start) * 4 // (MOST_SAMPLES + 1))
        times = {start + gap * index for index in range(1, int((end - start - EDGE) / gap) + 1)}
    points = [(start, _leaving(envelope, start))]
    for index, time in enumerate(sorted(times), 1):
        points += [(time, envelope.value_at_time(time)), (time, _leaving(envelope, time))]
        if index % BATCH == 0:
            await breathe()
    return [*points, (end, envelope.value_at_time(end))]


async def contents(envelope: Any, clip: Node) -> object:
    """In a form to compare."""
    if not alive(envelope):
        return None
    if (listed := events(envelope)) is None:
        return await trace(envelope, *extent(clip))
    found = []
    for index, event in enumerate(listed, 1):
        found.append((event.time, event.value, bend(event)))
        if index % BATCH == 0:
            await breathe()
    return found


async def all_contents(clip: Node) -> list[object]:
    if not _may_have_any(clip):
        return []
    listed = getattr(clip.live, "automation_envelopes", None)
    found = [envelope for _, envelope in await envelopes(clip)] if listed is None else list(listed)
    return [await contents(envelope, clip) for envelope in found]


def level(points: Sequence[Point], time: float) -> float:
    """On a jump, the value after it."""
    index = bisect_right(points, time, key=lambda point: point[0])
    return _between(points[max(index - 1, 0)], points[min(index, len(points) - 1)], time)


def _between(left: Point, right: Point, time: float) -> float:
    return right[1] if left[0] == right[0] else left[1] + (right[1] - left[1]) * (time - left[0]) / (right[0] - left[0])


def simplified(points: Sequence[Point], tolerance: float, most: int) -> list[Point]:
    """The points that matter most: the one furthest from the line so far is added until the line is close enough."""

    def furthest(first: int, last: int) -> tuple[float, int, int, int]:
        errors = (
            (abs(points[index][1] - _between(points[first], points[last], points[index][0])), index)
            for index in range(first + 1, last)
        )
        return *max(errors, default=(0.0, first)), first, last

    stretches = [furthest(0, len(points) - 1)]
    while len(stretches) < most - 1 and (worst := max(stretches))[0] > tolerance:
        stretches.remove(worst)
        stretches += [furthest(worst[2], worst[1]), furthest(worst[1], worst[3])]
    return [points[index] for index in sorted(stretch[2] for stretch in stretches)] + [points[-1]]


def spelled(points: Sequence[Point], parameter: Node, clip: Node, most: int = MOST_SHOWN) -> str:
    """In the form that `automate` takes."""
    live = parameter.live
    shown = simplified(points, (live.max - live.min) * ROUGHLY, MOST_SHOWN)
    words = [
        f"{readout(live, min(max(value, live.min), live.max))} @{format_position(time, clip.meter).removesuffix('|1')}"
        for time, value in shown
    ]
    return listing(dict.fromkeys(words), most) + (" (in outline)" if len(shown) == MOST_SHOWN else "")


def short_address(parameter: Node) -> str:
    """From its track on."""
    return address(parameter).removeprefix(f"{address(parameter.track or parameter)}/")


async def envelope_lines(clip: Node, bars: tuple[float, float] | None = None) -> list[str]:
    if not clip.live.has_envelopes:
        return []
    lines = []
    for parameter, envelope in await envelopes(clip):
        if in_seconds(clip):
            course = "does not play while the clip is unwarped"
        else:
            course = spelled(await trace(envelope, *(bars or extent(clip))), parameter, clip)
        lines.append(f"Envelope {short_address(parameter)}: {course}")
        await breathe()
    return lines or ["Its envelopes cannot be read: they are modulation, MIDI controllers, or in the Arrangement."]
