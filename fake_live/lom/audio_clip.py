"""An audio clip: its file, gain and pitch, and the warp markers that tie its seconds to beats."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise
from math import log10
from pathlib import Path
from typing import Any, Self

from .arguments import checked
from .audio_files import AudioFile
from .clip import Clip, Span, refuse
from .errors import require
from .meter import EPSILON
from .midi_clip import MidiClip
from .node import Node, ranged
from .values import provides

Markers = tuple[tuple[float, float], ...]
_SECONDS, _BEATS = 0, 1


@provides("Clip.WarpMarker")
class WarpMarker:
    __slots__ = ("_times",)

    def __init__(self, sample_time: float, beat_time: float) -> None:
        self._times = checked("WarpMarker.__init__", "float float", sample_time, beat_time)

    sample_time = property(lambda marker: marker._times[_SECONDS])
    beat_time = property(lambda marker: marker._times[_BEATS])


class AudioClip(Clip):
    is_audio_clip = True
    available_warp_modes = (0, 1, 2, 3, 4, 6)

    file: AudioFile
    warped: bool = True
    markers: Markers = ()
    """(seconds, beat), in order."""
    level: float = 0.4000000059604645
    coarse: int = 0
    fine: float = 0.0
    mode: int = 0
    ram_mode: bool = False

    gain = ranged("level", 0, 1, "Gain is out of range")
    pitch_coarse = ranged("coarse", -48, 48, "Pitch is out of range")
    pitch_fine = ranged("fine", -500, 500, "Pitch is out of range")
    file_path = property(lambda clip: clip.file.path)
    sample_length = property(lambda clip: clip.file.frames)
    sample_rate = property(lambda clip: clip.file.rate)

    @classmethod
    def of(cls, parent: Node, file: AudioFile, *, warped: bool, **state: Any) -> Self:
        beats = file.seconds * parent.world.set.tempo / 60
        whole = (0.0, beats if warped else file.seconds)
        markers = ((0.0, 0.0), (file.seconds, beats))
        defaults = {"name": Path(file.path).stem, "looped": warped, "brace": whole, "marks": whole}
        return cls(parent, file=file, warped=warped, markers=markers, **defaults | state)

    @property
    def gain_display_string(self) -> str:
        """Measured from 0.03 up. Below that the curve is only known to steepen, and to end at 0.0001."""
        if self.level < 1e-4:
            return "-inf dB"
        over = max(self.level, 0.03) - 0.4
        decibels = 40 * over if over >= 0 else 42 * over - 200 * over**2 + 10 * log10(min(self.level / 0.03, 1))
        return f"{round(decibels, 1) + 0.0:.1f} dB"

    @property
    def warp_mode(self) -> int:
        return self.mode

    @warp_mode.setter
    def warp_mode(self, mode: int) -> None:
        require(mode in self.available_warp_modes, "Invalid warp mode")
        self.mode = mode

    @property
    def warping(self) -> bool:
        return self.warped

    @warping.setter
    def warping(self, on: bool) -> None:
        if on != self.warped:
            self.settle(**self._rewarped(on))

    def _rewarped(self, on: bool) -> dict[str, Any]:
        source = _SECONDS if on else _BEATS
        brace, marks = (tuple(self._convert(time, source) for time in span) for span in (self.brace, self.marks))
        return {"warped": on, "looped": False, "brace": brace, "marks": marks, "stray_end": None}

    def undone(self, name: str) -> None:
        if name == "warped":
            self.renew()

    @property
    def beats_per_unit(self) -> float:
        return 1.0 if self.warped else self.world.set.tempo / 60

    def set_looping(self, on: bool) -> None:
        if on and not self.warped:
            for name, value in self._rewarped(on).items():
                setattr(self, name, value)
        super().set_looping(on)

    def set_bounds(self, bounds: Span) -> None:
        if not self.warped:
            require(bounds[0] < self.file.seconds, "Cannot set LoopStart behind LoopEnd")
            bounds = (bounds[0], min(bounds[1], self.file.seconds))
        super().set_bounds(bounds)

    def resize(self, span: Span) -> None:
        if self.warped:
            self.span = span
        else:
            self.settle(span=span)

    def _grid(self) -> Markers:
        """Two markers at least, so that there is a slope."""
        if len(self.markers) > 1:
            return self.markers
        seconds, beat = self.markers[0] if self.markers else (0.0, 0.0)
        return (seconds, beat), (seconds + 60 / self.world.set.tempo, beat + 1)

    def _convert(self, time: float, source: int) -> float:
        markers, target = self._grid(), 1 - source
        index = min(max(bisect_right(markers, time, key=lambda marker: marker[source]), 1), len(markers) - 1)
        left, right = markers[index - 1], markers[index]
        return left[target] + (time - left[source]) * (right[target] - left[target]) / (right[source] - left[source])

    def _require_warped(self) -> None:
        require(self.warped, "Sample is not warped")

    def beat_to_sample_time(self, beat: float) -> float:
        self._require_warped()
        return self._convert(beat, _BEATS) * self.file.rate

    def sample_to_beat_time(self, frame: float) -> float:
        self._require_warped()
        return self._convert(frame / self.file.rate, _SECONDS)

    def seconds_to_sample_time(self, seconds: float) -> float:
        require(not self.warped, "Sample is warped")
        return seconds * self.file.rate

    @property
    def warp_markers(self) -> list[WarpMarker]:
        return [WarpMarker(*marker) for marker in self._grid()]

    def _set_markers(self, markers: Markers) -> None:
        for (start, first), (end, last) in pairwise(markers):
            require(start < end and 5 <= 60 * (last - first) / (end - start) <= 999, "Segment length out of range")
        self.markers = markers

    def _marker_at(self, beat: float) -> tuple[float, float]:
        self._require_warped()
        found = [marker for marker in self._grid() if abs(marker[_BEATS] - beat) < EPSILON]
        require(found, "The specified warp marker doesn't exist")
        return found[0]

    def add_warp_marker(self, marker: WarpMarker) -> None:
        self._require_warped()
        require(0 <= marker.sample_time <= self.file.seconds, "Warp marker sample time is out of range")
        self._set_markers(tuple(sorted((*self._grid(), (marker.sample_time, marker.beat_time)))))

    def move_warp_marker(self, beat: float, distance: float) -> None:
        moved = self._marker_at(beat)
        self._set_markers(tuple((one[0], one[1] + distance) if one == moved else one for one in self._grid()))

    def remove_warp_marker(self, beat: float) -> None:
        removed = self._marker_at(beat)
        self._set_markers(tuple(marker for marker in self._grid() if marker != removed))


refuse(
    AudioClip,
    " ".join(name for name in vars(MidiClip) if "_notes" in name) + " duplicate_loop duplicate_region quantize_pitch",
    "Only available for MIDI clips",
)
