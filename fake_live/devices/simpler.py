"""Simpler and its sample."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..lom import Node, f32
from ..lom.audio_files import read_audio
from ..lom.errors import require, within
from .device import Device
from .presets import SampleFile

SLICING = 2
SAMPLE_REPLACED = "sample replaced"
_REGIONS, _MANUAL = 2, 3


class Sample(Node):
    live = "Sample.Sample"
    limits: ClassVar = {"gain": (0, 1), "warp_mode": (0, 6), "slicing_style": (0, 3), "slicing_region_count": (2, 64)}
    file_path: str
    length: int
    sample_rate: float
    start_marker: int = 0
    end_marker: int
    gain: float = f32(0.4)
    warping: bool = False
    warp_mode: int = 0
    slicing_style: int = 0
    slicing_region_count: int = 8
    manual_slices: tuple[int, ...] = ()

    def __init__(self, simpler: Simpler, file: SampleFile) -> None:
        state = {"end_marker": max(file.frames - 1, 0), **file.properties}
        super().__init__(simpler, file_path=file.path, length=file.frames, sample_rate=file.rate, **state)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "start_marker":
            within(value, 0, self.end_marker - 1, "Invalid start marker")
        if name == "end_marker":
            within(value, self.start_marker + 1, self.length - 1, "Invalid end marker")
        super().__setattr__(name, value)

    @property
    def slices(self) -> tuple[int, ...]:
        if self.parent.playback_mode != SLICING:
            return ()
        if self.slicing_style == _MANUAL:
            return self.manual_slices
        if self.slicing_style != _REGIONS:
            raise self.world.missing("Slicing by transient or by beat")
        span, count = self.end_marker + 1 - self.start_marker, self.slicing_region_count
        return tuple(self.start_marker + span * index // count for index in range(count))

    def insert_slice(self, time: int) -> None:
        self.manual_slices = tuple(sorted({*self.manual_slices, within(time, 0, self.length, "Invalid slice time")}))

    def remove_slice(self, time: int) -> None:
        self.manual_slices = tuple(other for other in self.manual_slices if other != time)

    def clear_slices(self) -> None:
        self.manual_slices = ()


class Simpler(Device):
    live = "SimplerDevice.SimplerDevice"
    class_names = ("OriginalSimpler",)
    limits: ClassVar = {"playback_mode": (0, 2), "slicing_playback_mode": (0, 2)}
    sample: Sample | None = None
    multi_sample_mode: bool = False
    playback_mode: int = 0
    slicing_playback_mode: int = 0
    retrigger: bool = False
    pad_slicing: bool = False
    pitch_bend_range: int = 5
    note_pitch_bend_range: int = 48

    def contents(self) -> dict[str, Any]:
        return {"sample": self.preset.sample and Sample(self, self.preset.sample)}

    def load(self, file: SampleFile) -> None:
        if self.name in (self.class_display_name, self.sample and Path(self.sample.file_path).stem):
            self.name = Path(file.path).stem
        self.sample, self.multi_sample_mode = Sample(self, file), False

    def replace_sample(self, path: str) -> None:
        self.load(SampleFile(*read_audio(path)))
        self.world.this_callback[SAMPLE_REPLACED] += 1

    def _edit_audio(self, *_: float) -> None:
        require(self.sample, "Simpler has no sample loaded.")
        raise self.world.missing("Editing a Simpler's audio")

    crop = reverse = guess_playback_length = warp_as = warp_double = warp_half = _edit_audio
