"""The notes of one voice or instrument, from its sound."""

from collections.abc import Callable

import numpy as np

from .contour import FRAME, WINDOWS, Samples, trace
from .notes import Heard, cut_into_notes

_CHUNK = 14
"""Seconds that are resampled at once, with one more on each side for the transform's edges."""


def transcribe(samples: Samples, rate: int, progress: Callable[[float], None] = lambda _: None) -> list[Heard]:
    """`samples` are one channel."""
    padded = np.pad(samples, (rate, rate + -len(samples) % rate))
    chunks: dict[int, list[np.ndarray]] = {to: [] for to in WINDOWS}
    for start in range(0, len(samples), _CHUNK * rate):
        progress(start / len(samples) / 3)
        chunk = padded[start : start + (_CHUNK + 2) * rate]
        spectrum = np.fft.rfft(chunk.astype(float))
        for to, made in chunks.items():
            made.append(np.fft.irfft(spectrum, len(chunk) // rate * to)[to:-to] * (to / rate))
    frames = max(1, int(len(samples) / rate / FRAME))
    resampled = {
        to: np.concatenate(made, dtype=np.float32)[: frames * round(to * FRAME)] for to, made in chunks.items()
    }
    return cut_into_notes(trace(resampled, lambda share: progress((1 + 2 * share) / 3)))
