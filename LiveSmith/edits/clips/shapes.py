"""Which part of its content a clip plays and for how long, and the order of writes by which Live accepts that."""

from dataclasses import dataclass, replace
from typing import Any, Self

from ...host.tasks import next_tick
from ...liveset.clips import in_seconds, region, span
from ...liveset.names import title
from ...liveset.nodes import Node, NotYet, SetError, read_set

TOUCH = 1e-9
"""Beats by which two times may differ through rounding alone."""
SLIVER = 0.002
"""No clip is left shorter than this: below half of it, Live makes clips that cannot be deleted."""
UNMEASURED = "unmeasured"
"""Planned on a clip whose markers and extent only Live can work out, until the step that causes that has run.

In the Arrangement its planned `end_time` is then the furthest that it may reach.
"""
OPEN_ENDED = "open_ended"
"""Planned on an unmeasured clip that was given no length, and so ends at the next clip."""
FASTEST = 999
"""Live's highest tempo."""


@dataclass(frozen=True)
class Shape:
    """Times are the clip's own: beats, or seconds for unwarped audio."""

    looping: bool
    start: float
    end: float
    """`start` and `end` are the loop, or with looping off the clip's bounds."""
    marker: float
    end_marker: float
    beats: float
    """Its extent in the Arrangement, or the length of a Session clip's first pass."""
    scale: float = 1.0
    """Beats for each unit of the clip's own time."""

    @classmethod
    def loop(cls, start: float, end: float) -> Self:
        return cls(True, start, end, start, end, end - start)

    def part(self, offset: float, beats: float) -> Self:
        """The clip that sounds as this one does, or would go on to, from `offset` beats in."""
        if abs(offset) <= TOUCH and abs(beats - self.beats) <= TOUCH:
            return self
        first = self.marker + offset / self.scale
        if not self.looping:
            last = first + beats / self.scale
            return replace(self, start=first, end=last, marker=first, end_marker=last, beats=beats)
        if first >= self.end - TOUCH:
            phase = (first - self.start) % (self.end - self.start)
            first = self.start + (phase if TOUCH < phase < self.end - self.start - TOUCH else 0)
        return self.starting_at(first, beats)

    def starting_at(self, marker: float, beats: float) -> Self:
        """For a looped clip. Live keeps the end marker after the start marker, though nothing heeds it."""
        end_marker = self.end_marker if marker < self.end_marker else self.end
        return replace(self, marker=marker, end_marker=end_marker, beats=beats)

    def repeats_every(self, beats: float, offset: float) -> bool:
        """Whether, from `offset` beats in, it sounds the same again after this long."""
        passes = beats / (self.end - self.start)
        return self.looping and self.marker + offset >= self.start and abs(passes - round(passes)) < TOUCH

    @property
    def planned(self) -> dict[str, Any]:
        return {
            "looping": self.looping,
            "loop_start": self.start,
            "loop_end": self.end,
            "start_marker": self.marker,
            "end_marker": self.end_marker,
        }


def shape_of(clip: Node) -> Shape:
    """As the plan so far would leave it."""
    if UNMEASURED in clip.planned:
        raise NotYet(clip)
    looping, (start, end) = clip.get("looping"), region(clip)
    marker = clip.get("start_marker") if looping else start
    scale = clip.root.get("tempo") / 60 if in_seconds(clip) else 1.0
    beats = (end - min(start, marker)) * scale
    if clip.collection == "arrangement":
        first, last = span(clip)
        beats = last - first
        if in_seconds(clip) and _tempo_varies(clip.root.live):
            scale = beats / (end - start)
    return Shape(looping, start, end, marker, clip.get("end_marker"), beats, scale)


def unmeasured(clip: Node) -> SetError:
    """For a step that would have no true preview."""
    return SetError(
        f"Only Live can tell how long {title(clip)} will be, once it is imported or warped. "
        "Apply the steps before this one first, and send the rest as a second plan."
    )


def shape_now(clip: Node) -> Shape:
    return shape_of(Node(clip.kind, read_set(clip.root.live), clip.collection, clip.live))


def sized(clip: Node, shape: Shape, beats: float) -> Shape:
    """A looped Session clip is as long as its loop. In the Arrangement the loop stays, and plays more or less often."""
    if clip.collection == "arrangement" or not shape.looping:
        return shape.part(0, beats)
    end = shape.start + beats
    return replace(shape, end=end, marker=shape.marker if shape.marker < end else shape.start, end_marker=end)


def forget_shape(clip: Node) -> None:
    """From here on Live is asked, not the plan."""
    for key in (UNMEASURED, OPEN_ENDED, "warping", "end_time", *Shape.loop(0, 1).planned):
        clip.planned.pop(key, None)


def _tempo_varies(song: Any) -> bool:
    return bool(song.master_track.mixer_device.song_tempo.automation_state)


def unwarped(live: Any) -> bool:
    return not live.is_midi_clip and not live.warping


def extent(live: Any) -> float:
    return float(live.end_time - live.start_time)


def reach(clip: Node) -> float:
    """The most beats that a duplicate could cover. Unwarped audio covers more of them where the tempo is higher."""
    live, song = clip.live, clip.root.live
    beats = extent(live) if live.is_arrangement_clip else shape_now(clip).beats
    if not unwarped(live):
        return beats
    most = float(live.loop_end - live.loop_start) * (FASTEST if _tempo_varies(song) else song.tempo) / 60
    return beats if most < beats + SLIVER else most


async def reshape(live: Any, shape: Shape) -> None:
    """Nothing is overwritten: Live stops a clip's growth at the next one, and that is then an error."""
    if live.looping != shape.looping:
        live.looping = shape.looping
    wrote = _write_pair(live, ("loop_start", shape.start), ("loop_end", shape.end))
    timed = live.is_arrangement_clip and not unwarped(live)
    if shape.looping:
        _write_pair(live, ("start_marker", shape.marker), ("end_marker", shape.end_marker))
        if timed and abs(extent(live) - shape.beats) > TOUCH:
            # The extent follows the clip's bounds only while looping is off. The loop comes back with it.
            live.looping = False
            live.loop_end = live.loop_start + shape.beats
            live.looping = True
            _write_pair(live, ("start_marker", shape.marker), ("end_marker", shape.end_marker))
    else:
        if timed and abs(extent(live) - shape.beats) > TOUCH:
            live.loop_end = shape.start + shape.beats
        if abs(live.end_marker - shape.end_marker) > TOUCH:
            live.end_marker = shape.end_marker
    if wrote and unwarped(live):
        await next_tick()  # Only then does its extent follow.
    misses = (extent(live) - shape.beats,) if timed else (live.loop_start - shape.start, live.loop_end - shape.end)
    if live.looping != shape.looping or any(abs(miss) > SLIVER for miss in misses):
        raise SetError("Live would not give the clip that length. Another clip, or the end of its file, is in the way.")


def _write_pair(live: Any, low: tuple[str, float], high: tuple[str, float]) -> bool:
    """In the order in which the start never passes the end. Says whether anything was written."""
    order = (high, low) if low[1] >= getattr(live, high[0]) else (low, high)
    writes = [(name, value) for name, value in order if abs(getattr(live, name) - value) > TOUCH]
    for name, value in writes:
        setattr(live, name, value)
    return bool(writes)
