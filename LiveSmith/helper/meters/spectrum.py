"""How the power is shared between frequencies, and how alike left and right are at each."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..audio import Samples
from .loudness import Levels

THIRD_OCTAVE_EDGES = 1000 * 2 ** ((np.arange(31) - 16.5) / 3)
"""Round the bands from 25 Hz to 20 kHz. Each three of them are an octave, from 31 Hz to 16 kHz."""
_RESOLUTION = 6
"""Hz."""


class Spectrum:
    """Sine windows that overlap by half weigh every sample alike, so the bands add up to the whole power."""

    def __init__(self, rate: int, channels: int) -> None:
        self._size = size = 1 << math.ceil(math.log2(rate / _RESOLUTION))
        self._window = np.sin(np.pi * (np.arange(size) + 0.5) / size).astype(np.float32)
        self._tops = (np.arange(size // 2 + 1) + 0.5) * rate / size
        self._tail = np.zeros((channels, size // 2), np.float32)
        self._energy = np.zeros((channels, size // 2 + 1))
        self._shared = np.zeros(size // 2 + 1)
        self._sides = np.r_[1, np.full(size // 2 - 1, 2), 1] / size
        self.frames = 0

    def feed(self, block: Samples) -> None:
        self.frames += len(block)
        self._take(np.ascontiguousarray(block.T))

    def finish(self) -> None:
        self._take(np.zeros((len(self._tail), self._size), np.float32))

    def _take(self, samples: Samples) -> None:
        self._tail = joined = np.concatenate([self._tail, samples], axis=1)
        if joined.shape[1] < self._size:
            return
        windows = sliding_window_view(joined, self._size, axis=1)[:, :: self._size // 2]
        self._tail = joined[:, windows.shape[1] * self._size // 2 :]
        parts = np.fft.rfft(windows * self._window).view(np.float32)
        self._energy += self._products(parts, parts)
        if len(parts) == 2:
            self._shared += self._products(parts[0], parts[1])

    def _products(self, one: Samples, other: Samples) -> Levels:
        """Real and imaginary parts alternate along the last axis, and windows along the one before."""
        summed = np.einsum("...wp,...wp->...p", one, other)
        products: Levels = (summed[..., ::2] + summed[..., 1::2]) * self._sides
        return products

    def powers(self) -> Levels:
        """The mean square of each channel."""
        powers: Levels = self._energy.sum(axis=1) / self.frames
        return powers

    def bands(self) -> Levels:
        """The mean square in each third of an octave, averaged over the channels."""
        below = np.cumsum(self._energy.mean(axis=0)) / self.frames
        bands: Levels = np.diff(np.interp(THIRD_OCTAVE_EDGES, self._tops, below))
        return bands

    def correlation(self, up_to: float = math.inf) -> float | None:
        """None unless there are two channels, and both have something to speak of there."""
        if len(self._energy) != 2:
            return None
        chosen = self._tops <= up_to
        left, right = self._energy[:, chosen].sum(axis=1)
        if min(left, right) <= 1e-5 * self._energy.sum():
            return None
        return float(self._shared[chosen].sum() / math.sqrt(left * right))
