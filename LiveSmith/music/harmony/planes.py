"""Arithmetic on a value for every pitch class of every beat at once.

A plane is one long integer with a lane of 24 bits for each value, so one addition in Python does the work of a loop
over the whole part. That is what lets a neural network run without numpy.
"""

from collections import defaultdict
from collections.abc import Sequence

from .steps import Steps

_UNIT_BITS = 6
UNIT = 1 << _UNIT_BITS  # what 1.0 is in a plane and in a weight
_LANE = 24
_LANE_BYTES = _LANE // 8
_ROW = 12 * _LANE
_VALUE_BITS = _LANE - 1 - _UNIT_BITS
_LANES_A_STEP = 1_000_000


class Planes:
    """The operations on planes of a given number of beats. Values are never negative, except in what `mix` gives."""

    def __init__(self, beats: int) -> None:
        self._beats = beats
        self._ones = self._repeat(sum(1 << at for at in range(0, _ROW, _LANE)))
        self._all = (1 << _ROW * beats) - 1
        self._signs = self._ones << _LANE - 1
        self._lowest: dict[int, int] = {}
        self._work = 0

    def pack(self, values: bytes) -> int:
        lanes = bytearray(_LANE_BYTES * len(values))
        lanes[::_LANE_BYTES] = values
        return int.from_bytes(lanes, "little")

    def unpack(self, mixed: int) -> bytearray:
        """A mix as unsigned little-endian 16-bit numbers, in sixteenths, with zero at 32,768."""
        lanes = bytearray(((mixed + self._signs) & self._all).to_bytes(self._beats * _ROW // 8, "little"))
        del lanes[::_LANE_BYTES]
        return lanes

    def delay(self, plane: int, beats: int) -> int:
        return (plane << _ROW * beats) & self._all if beats > 0 else plane >> _ROW * -beats

    def above(self, plane: int, semitones: int) -> int:
        """Gives each pitch class the value of the one that far above it."""
        if semitones not in self._lowest:
            self._lowest[semitones] = self._repeat((1 << _LANE * semitones) - 1)
        wrapped = plane & self._lowest[semitones]
        return (plane ^ wrapped) >> _LANE * semitones | wrapped << _LANE * (12 - semitones)

    def mean_of_beat(self, plane: int) -> int:
        for semitones in (6, 3):
            plane += self.above(plane, semitones)
        plane += self.above(plane, 1) + self.above(plane, 2)
        return (plane * round(1024 / 12) + self._ones * 512) >> 10 & self._ones * ((1 << _LANE - 10) - 1)

    def mean_of_part(self, plane: int) -> int:
        # As casting out nines sums a number's digits, this remainder sums the rows.
        totals = plane % ((1 << _ROW) - 1)
        shifts = range(0, _ROW, _LANE)
        return self._repeat(sum(round((totals >> at) % (1 << _LANE) / self._beats) << at for at in shifts))

    def mix(self, weights: Sequence[int], planes: Sequence[int]) -> Steps[int]:
        """The weighted sum; the last weight is a constant. Planes that share a weight share its multiplication."""
        alike = defaultdict(list)
        for weight, plane in zip(weights[:-1], planes, strict=True):
            if weight:
                alike[weight].append(plane)
        total = self._ones * (weights[-1] * UNIT + UNIT // 2)
        for weight, (plane, *others) in alike.items():
            total += weight * sum(others, plane)
            self._work += (len(others) + 3) * (12 * self._beats + 200)
            if self._work > _LANES_A_STEP:
                self._work = 0
                yield
        return total

    def rectify(self, mixed: int) -> int:
        """A mix as a plane, with zero wherever it is negative."""
        lifted = mixed + self._signs
        positive = (lifted & self._signs) >> _UNIT_BITS
        return lifted >> _UNIT_BITS & positive - (positive >> _VALUE_BITS)

    def _repeat(self, row: int) -> int:
        return int.from_bytes(row.to_bytes(_ROW // 8, "little") * self._beats, "little")
