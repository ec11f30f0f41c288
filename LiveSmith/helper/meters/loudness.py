"""Loudness by ITU-R BS.1770, and loudness range by EBU Tech 3342."""

import numpy as np
from numpy.typing import NDArray

from ..audio import Samples
from .weighting import ROW, Weighting

Levels = NDArray[np.float64]

STEP = 0.1
MOMENTARY, SHORT_TERM = 4, 30
"""In steps."""
GATE = -70.0
_SURROUND = 1.41
_WEIGHTS = {
    4: (1, 1, _SURROUND, _SURROUND),
    5: (1, 1, 1, _SURROUND, _SURROUND),
    6: (1, 1, 1, 0, _SURROUND, _SURROUND),
    8: (1, 1, 1, 0, *[_SURROUND] * 4),
}


class Loudness:
    def __init__(self, rate: int, channels: int) -> None:
        self._step = round(rate * STEP)
        self.block_size = self._step * ROW
        """Of every block but the last."""
        self._channels = [(Weighting(rate), weight) for weight in _WEIGHTS.get(channels, (1,) * channels)]
        self._powers: list[Levels] = []

    def feed(self, block: Samples) -> None:
        steps = len(block) // self._step
        power = np.zeros(steps)
        for samples, (weighting, weight) in zip(block.T, self._channels, strict=True):
            weighted = weighting.apply(samples)[: steps * self._step].reshape(steps, self._step)
            power += weight / self._step * np.vecdot(weighted, weighted)
        self._powers.append(power)

    def levels(self, window: int) -> Levels:
        """LUFS of each whole window, a step apart."""
        powers = np.concatenate(self._powers)
        if len(powers) < window:
            return np.empty(0)
        means = np.convolve(powers, np.ones(window) / window, "valid")
        levels: Levels = -0.691 + 10 * np.log10(np.maximum(means, 1e-20))
        return levels

    def integrated(self) -> float | None:
        """None if it is too short or too quiet to have one."""
        gated = _gated(self.levels(MOMENTARY), 10)
        return _mean(gated) if len(gated) else None

    def range(self) -> float:
        """0 for less than 3 s, as other meters have it."""
        gated = _gated(self.levels(SHORT_TERM), 20)
        return float(np.ptp(np.percentile(gated, (10, 95), method="nearest"))) if len(gated) else 0.0


def _mean(levels: Levels) -> float:
    return float(10 * np.log10(np.mean(10 ** (levels / 10))))


def _gated(levels: Levels, depth: float) -> Levels:
    audible = levels[levels > GATE]
    return audible[audible > _mean(audible) - depth] if len(audible) else audible
