"""Pitch and level every 10 ms, by Boersma's window-corrected autocorrelation and a best path through its peaks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Series = NDArray[np.floating]

FRAME = 0.01
WINDOWS = {12000: (384, 110, 2200), 4000: (320, 38, 125)}
"""By sample rate: samples, and the lowest and highest Hz. A window holds three periods, and a short one keeps quick
notes apart. The long one needs only low harmonics."""
DEEP = 38
CANDIDATES = 4
UPSAMPLING = 2
BATCH = 500
"""Frames that are in memory at once."""
VOICED = 0.57
"""How periodic a frame must be."""
QUIETEST = -38
"""dB under the loud passages. Below that lie reverb and spill."""
OCTAVE_COST, JUMP_COST, VOICING_COST = 0.05, 0.7, 0.2


@dataclass(frozen=True)
class Contour:
    pitch: Series
    """MIDI numbers, and NaN where there is none."""
    level: Series
    brightness: Series
    """The level above 1 kHz, which a sung consonant lowers more than the whole."""
    clarity: Series


def trace(samples: Mapping[int, Samples], progress: Callable[[float], None]) -> Contour:
    """From the same whole frames of sound, at each rate of `WINDOWS`."""
    found = []
    for index, (rate, window) in enumerate(WINDOWS.items()):
        progress(index / (len(WINDOWS) + 1))
        found.append(_listen(samples[rate], rate, *window))
    pitches, clarities = (np.hstack([each[index] for each in found]) for index in (0, 1))
    level = found[0][2][:, 0]
    faint = np.clip((np.percentile(level, 95) + QUIETEST - level) / 6, 0, 2) + 2 * (level < -90)
    scores = clarities + OCTAVE_COST * (pitches - 60) / 12
    choice = _best_path(pitches, np.column_stack([scores, VOICED + faint]))
    pitch = np.column_stack([pitches, np.full(len(level), np.nan)])[np.arange(len(level)), choice]
    # The short window holds too few periods of a deep note, whose level would seem to pulse.
    steadied = sliding_window_view(np.pad(found[0][2], ((1, 2), (0, 0)), mode="edge"), 4, axis=0).max(axis=2)
    level, brightness = np.where((pitch < DEEP)[:, None], steadied, found[0][2]).T
    return Contour(pitch, level, brightness, clarities.max(axis=1))


def _listen(samples: Samples, rate: int, size: int, lowest: int, highest: int) -> tuple[Series, Series, Series]:
    """For each frame: its candidates' pitches and clarities, and its two levels."""
    frames = sliding_window_view(np.pad(samples, size // 2), size)[:: round(rate * FRAME)]
    window = np.hanning(size).astype(np.float32)
    length, lag_rate = size * 3 // 2, rate * UPSAMPLING
    hertz = np.fft.rfftfreq(length, 1 / rate)
    # Rumble and hiss carry no pitch.
    band = (1 / (1 + (hertz / (rate / 4)) ** 4) * (hertz > lowest * 0.6)).astype(np.float32)
    first, last = int(lag_rate / highest), int(lag_rate / lowest) + 2
    # So few lags are wanted that a product is quicker than the inverse transform.
    cosines = np.cos(2 * np.pi * np.outer(hertz, np.arange(last)) / lag_rate).astype(np.float32)
    cosines[0] /= 2
    taper = np.abs(np.fft.rfft(window, length)) ** 2 @ cosines
    parts = []
    for start in range(0, len(frames), BATCH):
        batch = frames[start : start + BATCH]
        power = np.abs(np.fft.rfft((batch - batch.mean(axis=1, keepdims=True)) * window, length)) ** 2 * band
        correlation = power @ cosines
        correlation *= taper[0] / taper / (correlation[:, :1] + 1e-20)
        periods, clarities = _peaks(correlation, first)
        energy = np.column_stack([power.sum(axis=1), power[:, hertz > 1000].sum(axis=1)])
        parts.append((69 + 12 * np.log2(lag_rate / periods / 440), clarities, 10 * np.log10(energy / size**2 + 1e-14)))
    pitches, clarities, levels = map(np.vstack, zip(*parts, strict=True))
    return pitches, clarities, levels


def _peaks(correlation: Series, first: int) -> tuple[Series, Series]:
    before, at, after = correlation[:, first - 1 : -2], correlation[:, first:-1], correlation[:, first + 1 :]
    is_peak = (at > before) & (at >= after)
    shift = np.where(is_peak, (after - before) / (2 * np.maximum(2 * at - before - after, 1e-9)), 0)
    height = np.where(is_peak, at + shift * (after - before) / 4, -1)
    # A swell can lift a late peak above 1, which is no better than its mirror image.
    height = np.minimum(height, 2 - height)
    period = np.arange(first, first + at.shape[1]) + shift
    best = np.argpartition(OCTAVE_COST * np.log2(period) - height, CANDIDATES, axis=1)[:, :CANDIDATES]
    return np.take_along_axis(period, best, 1), np.take_along_axis(height, best, 1)


def _best_path(pitches: Series, scores: Series) -> NDArray[np.intp]:
    """The last column of `scores` stands for no pitch."""
    count, width = scores.shape
    costs = np.full((count, width, width), VOICING_COST, np.float32)
    costs[:, -1, -1] = 0
    costs[1:, :-1, :-1] = np.minimum(np.abs(pitches[1:, :, None] - pitches[:-1, None, :]), 12) * JUMP_COST / 12
    totals = np.zeros((count, width))
    totals[0] = scores[0]
    for frame in range(1, count):
        totals[frame] = (totals[frame - 1] - costs[frame]).max(axis=1) + scores[frame]
    path = np.full(count, totals[-1].argmax())
    for frame in range(count - 1, 0, -1):
        path[frame - 1] = (totals[frame - 1] - costs[frame, path[frame]]).argmax()
    return path
