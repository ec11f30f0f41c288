"""A Session clip's automation of one parameter."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import astuple, dataclass, field
from typing import Any

from .errors import require, within
from .meter import LAST_BEAT
from .node import Node, inserted
from .values import f32, provides

Point = tuple[float, float]


@provides("Envelope.EnvelopeEventControlCoefficients")
@dataclass(slots=True)
class EnvelopeEventControlCoefficients:
    x1: float = 0.5
    y1: float = 0.5
    x2: float = 0.5
    y2: float = 0.5


@provides("Envelope.EnvelopeEvent")
@dataclass(slots=True)
class EnvelopeEvent:
    time: float
    value: float
    control_coefficients: EnvelopeEventControlCoefficients = field(default_factory=EnvelopeEventControlCoefficients)


class Envelope(Node):
    live = "Envelope.Envelope"
    parameter: Any
    points: tuple[Point, ...] = ()
    """(beat, raw value), in order. A step is two points at one time."""
    curves: dict[float, tuple[float, ...]] = {}  # noqa: RUF012  (replaced, never changed in place)
    """By the time of the point that a curve leaves."""

    def value_at_time(self, time: float) -> float:
        return self._value(time, bisect_left(self.points, time, key=lambda point: point[0]))

    def _after(self, time: float) -> int:
        return bisect_right(self.points, time, key=lambda point: point[0])

    def _value(self, time: float, index: int) -> float:
        if not self.points:
            return float(self.parameter.value)
        (start, low), (end, high) = self.points[max(index - 1, 0)], self.points[min(index, len(self.points) - 1)]
        if start in self.curves and start < time < end:
            raise self.world.missing("Envelope.value_at_time inside a curve")
        return high if start == end else f32(low + (high - low) * (time - start) / (end - start))

    def _raw(self, value: float) -> float:
        return within(f32(value), f32(self.parameter.min), f32(self.parameter.max), "Invalid value")

    def insert_step(self, start: float, length: float, value: float) -> None:
        end, value = start + length, self._raw(value)
        _check_range(start, end)
        before, after = self.value_at_time(start), self._value(end, self._after(end))
        self.delete_events_in_range(start, end)
        step = ((start, before), (start, value), (end, value), (end, after))
        self.points = inserted(self.points, self._after(start), *step)

    def create_event(self, event: EnvelopeEvent) -> None:
        """A curve needs its far end to exist already."""
        _check_range(event.time, event.time)
        index, value = self._after(event.time), self._raw(event.value)
        if index < len(self.points) and event.control_coefficients != EnvelopeEventControlCoefficients():
            self.curves = {**self.curves, event.time: astuple(event.control_coefficients)}
        self.points = inserted(self.points, index, (float(event.time), value))

    def events_in_range(self, start: float, end: float) -> list[EnvelopeEvent]:
        _check_range(start, end)
        return [
            EnvelopeEvent(
                time, self.parameter.event_value(value), EnvelopeEventControlCoefficients(*self.curves.get(time, ()))
            )
            for time, value in self.points
            if start <= time <= end
        ]

    def delete_events_in_range(self, start: float, end: float) -> None:
        _check_range(start, end)
        self.points = tuple(point for point in self.points if not start <= point[0] <= end)
        self.curves = {time: curve for time, curve in self.curves.items() if not start <= time <= end}

    def repeat(self, start: float, end: float) -> None:
        self.points = (
            *(point for point in self.points if point[0] <= end),
            *((time + end - start, value) for time, value in self.points if time >= start),
        )


def _check_range(start: float, end: float) -> None:
    require(-LAST_BEAT <= start <= end <= LAST_BEAT, "Range out of bounds.")
