"""What MIDI and audio clips share: loop and markers, extent in the Arrangement, launching and envelopes."""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from .colours import Coloured
from .envelopes import Envelope
from .errors import require
from .meter import LAST_BEAT, Metered
from .node import Node, ranges, without

if TYPE_CHECKING:
    from .track import Track

Span = tuple[float, float]


def track_of(node: Node) -> Track:
    owner: Any = node
    while owner.live != "Track.Track":
        owner = owner.parent
    return owner  # type: ignore[no-any-return]


def _ordered(start: float, end: float, message: str) -> Span:
    require(-LAST_BEAT <= start < end <= LAST_BEAT, message)
    return start, end


class ClipView(Node):
    live = "Clip.Clip.View"
    transient = ("grid_quantization", "grid_is_triplet", "envelope_shown", "envelope_parameter")
    limits = ranges(grid_quantization=(0, 9))
    grid_quantization: int = 8
    grid_is_triplet: bool = False
    envelope_shown: bool = False
    envelope_parameter: Node | None = None

    def show_envelope(self) -> None:
        self.envelope_shown = True

    def hide_envelope(self) -> None:
        self.envelope_shown = False

    def select_envelope_parameter(self, parameter: Node) -> None:
        self.envelope_parameter = parameter

    def show_loop(self) -> None:
        """Zoom cannot be read, so there is nothing to keep."""


class Clip(Coloured, Metered):
    live = "Clip.Clip"
    transient: ClassVar[tuple[str, ...]] = ("view",)
    limits = ranges(launch_mode=(0, 3), launch_quantization=(0, 14), velocity_amount=(0, 1))
    is_midi_clip = is_audio_clip = is_overdubbing = will_record_on_start = False

    name: str = ""
    muted: bool = False
    looped: bool = True
    brace: Span = (0.0, 4.0)
    marks: Span = (0.0, 4.0)
    """The start and end markers, which are the clip's bounds while looping is off."""
    stray_end: float | None = None
    """An end marker written while looping was off: it reads back, and bounds nothing."""
    span: Span = (0.0, 0.0)
    """The extent in the Arrangement."""
    launch_mode: int = 0
    launch_quantization: int = 0
    legato: bool = False
    velocity_amount: float = 0.0
    groove: Node | None = None
    envelopes: tuple[Envelope, ...] = ()
    hidden_envelopes: Any = None
    """Modulation and MIDI controllers, which no call can read."""

    def __setattr__(self, name: str, value: object) -> None:
        require(name != "groove" or value is not None or self.world.building, "A clip's groove cannot be set to None")
        super().__setattr__(name, value)

    @cached_property
    def view(self) -> ClipView:
        return ClipView(self)

    @property
    def track(self) -> Track:
        return track_of(self)

    @property
    def is_session_clip(self) -> bool:
        return bool(self.parent.live == "ClipSlot.ClipSlot")

    @property
    def is_arrangement_clip(self) -> bool:
        return not self.is_session_clip

    @property
    def is_take_lane_clip(self) -> bool:
        return bool(self.parent.live == "TakeLane.TakeLane")

    @property
    def has_groove(self) -> bool:
        return self.groove is not None

    def copy(self, parent: Node, **changes: Any) -> Self:
        """Envelopes belong to one track's parameters, so a copy on another track has none."""
        if track_of(parent) is not self.track:
            changes["envelopes"] = ()
        return super().copy(parent, **changes)

    # Loop and markers

    @property
    def beats_per_unit(self) -> float:
        """Loops and markers are in beats, except on unwarped audio."""
        return 1.0

    @property
    def bounds(self) -> Span:
        return self.brace if self.looped else self.marks

    @property
    def length(self) -> float:
        return self.bounds[1] - self.bounds[0]

    @property
    def looping(self) -> bool:
        return self.looped

    @looping.setter
    def looping(self, on: bool) -> None:
        self.set_looping(on)

    def set_looping(self, on: bool) -> None:
        if on != self.looped:
            self.looped = on
            if not on:
                self.set_bounds(self.marks)

    def set_bounds(self, bounds: Span) -> None:
        if self.looped:
            self.brace = bounds
            return
        self.marks, self.stray_end = bounds, None
        if self.is_arrangement_clip:
            start = self.span[0]
            following = (clip.span[0] for clip in self.parent.arrangement_clips if clip.span[0] > start)
            self.resize((start, min(start + self.length * self.beats_per_unit, min(following, default=inf))))

    def resize(self, span: Span) -> None:
        self.span = span

    @property
    def loop_start(self) -> float:
        return self.bounds[0]

    @loop_start.setter
    def loop_start(self, time: float) -> None:
        self.set_bounds(_ordered(time, self.bounds[1], "Cannot set LoopStart behind LoopEnd"))

    @property
    def loop_end(self) -> float:
        return self.bounds[1]

    @loop_end.setter
    def loop_end(self, time: float) -> None:
        self.set_bounds(_ordered(self.bounds[0], time, "Cannot set LoopEnd before LoopStart"))

    @property
    def position(self) -> float:
        return self.bounds[0]

    @position.setter
    def position(self, time: float) -> None:
        self.set_bounds(_ordered(time, time + self.length, "Invalid position"))

    @property
    def start_marker(self) -> float:
        return self.marks[0]

    @start_marker.setter
    def start_marker(self, time: float) -> None:
        if self.looped:
            self.marks = _ordered(time, self.marks[1], "Cannot set StartMarker behind EndMarker")

    @property
    def end_marker(self) -> float:
        return self.marks[1] if self.stray_end is None else self.stray_end

    @end_marker.setter
    def end_marker(self, time: float) -> None:
        marks = _ordered(self.marks[0], time, "Cannot set EndMarker before StartMarker")
        if self.looped:
            self.marks = marks
        self.stray_end = None if marks == self.marks else time

    @property
    def start_time(self) -> float:
        if self.is_arrangement_clip:
            return self.span[0]
        return self.track.player.started if self.is_playing else 0.0

    @property
    def end_time(self) -> float:
        return self.span[1] if self.is_arrangement_clip else self.bounds[1]

    def after(self, beats: float) -> float:
        """Where in its content the clip is, this long after it starts."""
        time, (start, end) = self.marks[0] + beats / self.beats_per_unit, self.brace
        return start + (time - start) % (end - start) if self.looped and time >= end else time

    def trim(self, start: float, end: float) -> None:
        """Narrow the extent in the Arrangement, leaving what remains where it sounds."""
        first = self.after(start - self.span[0])
        if self.looped:
            self.marks = (first, self.marks[1] if first < self.marks[1] else self.brace[1])
        else:
            self.marks = (first, self.after(end - self.span[0]))
        self.span = (start, end)

    # Launching

    @property
    def is_playing(self) -> bool:
        return self.is_session_clip and self.track.player.slot is self.parent

    @is_playing.setter
    def is_playing(self, on: bool) -> None:
        (self.fire if on else self.stop)()

    @property
    def is_triggered(self) -> bool:
        return self.is_session_clip and self.parent.is_triggered

    @property
    def is_recording(self) -> bool:
        return self.is_playing and self.track.player.take is not None

    @property
    def playing_status(self) -> tuple[bool, bool]:
        return self.is_playing, self.is_triggered

    @property
    def playing_position(self) -> float:
        played = self.track.player.played if self.is_playing else 0.0
        return played if self.is_recording else self.after(played)

    def fire(self) -> None:
        if self.is_session_clip:
            self.parent.fire()

    def stop(self) -> None:
        if self.is_playing or self.is_triggered:
            self.parent.stop()

    # Envelopes

    @property
    def automation_envelopes(self) -> tuple[Envelope, ...]:
        return tuple(envelope for envelope in self.envelopes if not envelope.parameter.dead)

    @property
    def has_envelopes(self) -> bool:
        return bool(self.automation_envelopes or self.hidden_envelopes)

    def _envelope(self, parameter: Node) -> Envelope | None:
        return next((envelope for envelope in self.envelopes if envelope.parameter is parameter), None)

    def automation_envelope(self, parameter: Node) -> Envelope | None:
        return self._envelope(parameter) if self.is_session_clip else None

    def create_automation_envelope(self, parameter: Node) -> Envelope:
        require(
            self.is_session_clip and track_of(parameter) is self.track,
            "Not a session clip or parameter belongs to another track",
        )
        require(self._envelope(parameter) is None, "There is already an envelope for the parameter")
        self.envelopes += (Envelope(self, parameter=parameter),)
        return self.envelopes[-1]

    def clear_envelope(self, parameter: Node) -> None:
        if envelope := self._envelope(parameter):
            self.envelopes = without(self.envelopes, envelope)

    def clear_all_envelopes(self) -> None:
        self.envelopes, self.hidden_envelopes = (), None


def refuse(cls: type[Clip], names: str, message: str) -> None:
    """The other kind of clip has these members too, and raises when one is used."""

    def raises(*_: object) -> NoReturn:
        raise RuntimeError(message)

    for name in names.split():
        setattr(cls, name, property(raises, raises))
