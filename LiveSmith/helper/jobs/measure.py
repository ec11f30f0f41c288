"""Levels, loudness, stereo image and spectrum, in one pass. A figure that the audio cannot have is None."""

import math

import numpy as np

from ..audio import Audio
from ..meters.loudness import GATE, MOMENTARY, SHORT_TERM, STEP, Loudness
from ..meters.peaks import Peaks
from ..meters.spectrum import Spectrum
from . import JobError, Json, Progress

BASS = 120
"""Hz."""
CURVE_POINTS = 160
SHORTEST_SHORT_TERM_CURVE = 20
"""Seconds. A shorter sound is plotted by its momentary loudness."""
FLOOR = -120.0


def run(arguments: Json, progress: Progress) -> Json:
    with Audio.of(arguments) as audio:
        shape = audio.rate, audio.channels
        loudness, peaks, spectrum = Loudness(*shape), Peaks(*shape), Spectrum(*shape)
        for block in audio.blocks(loudness.block_size, progress):
            for meter in loudness, peaks, spectrum:
                meter.feed(block)
    if _decibels(peaks.sample**2) <= FLOOR:
        raise JobError(f"{audio.name} is silent, so there is nothing to measure.")
    spectrum.finish()
    seconds, bands = spectrum.frames / audio.rate, spectrum.bands()
    momentary, short_term = loudness.levels(MOMENTARY), loudness.levels(SHORT_TERM)
    return {
        "lufs": _rounded(loudness.integrated()),
        "true_peak_db": _decibels(peaks.true**2),
        "lra": _rounded(loudness.range()),
        "peak_db": _decibels(peaks.sample**2),
        "rms_db": _decibels(spectrum.powers().mean()),
        "channel_rms_db": [_decibels(power) for power in spectrum.powers()],
        "max_momentary_lufs": _rounded(momentary.max()) if len(momentary) else None,
        "max_short_term_lufs": _rounded(short_term.max()) if len(short_term) else None,
        "loudest_at": _rounded(short_term.argmax() * STEP) if len(short_term) else None,
        "correlation": _rounded(spectrum.correlation()),
        "bass_correlation": _rounded(spectrum.correlation(BASS)),
        "seconds": round(seconds, 3),
        "rate": audio.rate,
        "channels": audio.channels,
        "octaves_db": [_decibels(power) for power in bands.reshape(-1, 3).sum(axis=1)],
        "third_octaves_db": [_decibels(power) for power in bands],
        "curve": _curve(loudness, SHORT_TERM if seconds >= SHORTEST_SHORT_TERM_CURVE else MOMENTARY),
    }


def _curve(loudness: Loudness, window: int) -> Json:
    """The highest LUFS in each of equal stretches, whose windows have their middles from `start` to `end`."""
    levels, start = loudness.levels(window), window * STEP / 2
    firsts = np.linspace(0, len(levels), min(len(levels), CURVE_POINTS), endpoint=False).astype(int)
    return {
        "start": round(start, 2),
        "end": round(start + (len(levels) - 1) * STEP, 2),
        "lufs": np.maximum.reduceat(levels, firsts).clip(GATE).round(1).tolist(),
    }


def _decibels(power: float) -> float:
    return round(max(10 * math.log10(power), FLOOR), 2) + 0.0 if power > 0 else FLOOR


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 2) + 0.0
