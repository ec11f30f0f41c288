"""Changes the sample rate of a stream of blocks."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from .audio import Samples

_MARGIN = 0.05
"""Seconds on either side of a stretch, in which the ringing of its edges dies away."""
_ROLL_OFF = 0.08


def resampled(blocks: Iterable[Samples], rate: int, new_rate: int, channels: int) -> Iterator[Samples]:
    """Stretches that last a whole number of samples at both rates are each cut or widened in frequency."""
    common = math.gcd(rate, new_rate)
    units = math.ceil(_MARGIN * common)
    margin, new_margin = units * rate // common, units * new_rate // common
    size, new_size = 16 * margin, 16 * new_margin
    bins = min(size, new_size) // 2
    fade = np.sin(np.pi / 2 * np.clip(np.linspace(1, 0, bins) / _ROLL_OFF, 0, 1))[:, None] ** 2 * new_size / size

    def convert(stretch: Samples) -> Samples:
        spectrum = np.fft.rfft(stretch, size, axis=0)[:bins] * fade
        return np.fft.irfft(spectrum, new_size, axis=0)[new_margin:-new_margin].astype(np.float32)

    waiting = np.zeros((margin, channels), np.float32)
    for block in blocks:
        waiting = np.concatenate([waiting, block])
        while len(waiting) >= size:
            yield convert(waiting[:size])
            waiting = waiting[size - 2 * margin :]
    while len(waiting) > margin:
        yield convert(waiting)[: round((len(waiting) - margin) * new_rate / rate)]
        waiting = waiting[size - 2 * margin :]
