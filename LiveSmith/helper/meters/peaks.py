"""The highest sample, and the highest point of the wave between samples."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..audio import Samples

FINE_RATE = 192_000
"""BS.1770 looks at the wave at least this often."""
_TAPS = 32
_ROW = 32
_SPAN = _ROW + _TAPS - 1
_KAISER = 9


class Peaks:
    def __init__(self, rate: int, channels: int) -> None:
        self.sample = self.true = 0.0
        factor = math.ceil(FINE_RATE / rate)
        times = (np.arange(_ROW)[:, None] + np.arange(1, factor) / factor).ravel() + _TAPS / 2 - 1
        distance = np.arange(_SPAN)[:, None] - times
        inside = np.maximum(1 - (2 * distance / _TAPS) ** 2, 0)
        window = np.where(inside > 0, np.i0(_KAISER * np.sqrt(inside)) / np.i0(_KAISER), 0)
        self._between = (np.sinc(distance) * window).astype(np.float32)
        self._most_gain = float(np.abs(self._between).sum(axis=0).max(initial=0))
        # No silence is put before the start or after the end: a cut through a wave would ring above the wave itself.
        self._tail = np.empty((channels, 0), np.float32)

    def feed(self, block: Samples) -> None:
        joined = np.concatenate([self._tail, np.ascontiguousarray(block.T)], axis=1)
        self._tail = joined[:, -_SPAN:]
        for samples in joined:
            peak = _height(samples)
            self.sample, self.true = max(self.sample, peak), max(self.true, peak)
            if len(samples) >= _SPAN and peak * self._most_gain > self.true:
                windows = sliding_window_view(samples, _SPAN)
                rows = np.concatenate([windows[::_ROW], windows[-1:]])
                self.true = max(self.true, _height(rows @ self._between))


def _height(samples: Samples) -> float:
    return float(max(samples.max(), -samples.min()))
