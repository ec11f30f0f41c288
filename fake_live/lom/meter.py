"""Musical time: signatures, launch grids, and the ways in which Live spells a position."""

from dataclasses import dataclass

from .errors import require, within
from .node import Node
from .values import provides

LAST_BEAT = 1576800.0
TEMPOS = (20.0, 999.0)
EPSILON = 1e-9

# By Song.Quantization. The first four after "none" are in bars, the rest in beats.
_LAUNCH_GRIDS = (0, 8, 4, 2, 1, 2, 4 / 3, 1, 2 / 3, 1 / 2, 1 / 3, 1 / 4, 1 / 6, 1 / 8)
# By Song.RecordingQuantization, in beats.
_NOTE_GRIDS = ((), (1,), (1 / 2,), (1 / 3,), (1 / 2, 1 / 3), (1 / 4,), (1 / 6,), (1 / 4, 1 / 6), (1 / 8,))


def valid_meter(numerator: int, denominator: int) -> tuple[int, int]:
    require(1 <= numerator <= 99 and denominator in (1, 2, 4, 8, 16), "Invalid time signature")
    return numerator, denominator


class Metered(Node):
    signature_numerator: int = 4
    signature_denominator: int = 4

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(value, int) and name.startswith("signature_"):
            valid_meter(*((value, 4) if name == "signature_numerator" else (4, value)))
        super().__setattr__(name, value)

    @property
    def bar(self) -> float:
        return self.signature_numerator * 4 / self.signature_denominator

    def launch_grid(self, quantization: int) -> float:
        within(quantization, 0, len(_LAUNCH_GRIDS) - 1, "Invalid quantization.")
        return _LAUNCH_GRIDS[quantization] * (self.bar if quantization <= 4 else 1)

    def spell(self, beats: float, origin: int) -> "BeatTime":
        """Positions count from 1 and lengths from 0."""
        bars, ticks = divmod(round(beats * 240), round(self.bar * 240))
        beat, ticks = divmod(ticks, 960 // self.signature_denominator)
        return BeatTime(*(part + origin for part in (bars, beat, *divmod(ticks, 60))))


def note_grids(quantization: int) -> tuple[float, ...]:
    return _NOTE_GRIDS[within(quantization, 1, len(_NOTE_GRIDS) - 1, "Invalid quantization.")]


@provides("Song.BeatTime")
@dataclass(slots=True)
class BeatTime:
    bars: int = 0
    beats: int = 0
    sub_division: int = 0
    ticks: int = 0

    def __str__(self) -> str:
        return f"{self.bars:03}.{self.beats:02}.{self.sub_division:02}.{self.ticks:03}"


@provides("Song.SmptTime")
@dataclass(slots=True)
class SmptTime:
    hours: int = 0
    minutes: int = 0
    seconds: int = 0
    frames: int = 0
