"""The notes of one voice or instrument, from its sound."""

from collections.abc import Callable

import numpy as np

from .contour import RATE, Samples, trace
from .notes import Heard, cut_into_notes

_CHUNK = 14
"""Seconds that are resampled at once, with one more on each side for the transform's edges."""


def transcribe(samples: Samples, rate: int, progress: Callable[[float], None] = lambda _: None) -> list[Heard]:
    """`samples` are one channel."""
    padded = np.pad(samples, (rate, rate + -len(samples) % rate))
    chunks = []
    for start in range(0, len(samples), _CHUNK * rate):
        progress(start / len(samples) / 3)
        chunk = padded[start : start + (_CHUNK + 2) * rate]
        chunks.append(np.fft.irfft(np.fft.rfft(chunk), len(chunk) // rate * RATE)[RATE:-RATE] * (RATE / rate))
    resampled = np.concatenate(chunks, dtype=np.float32)[: max(1, len(samples) * RATE // rate)]
    return cut_into_notes(trace(resampled, lambda share: progress((1 + 2 * share) / 3)))
