"""Writes a sound as a WAV file at `to`, for sending or uploading. It carries none of the source's tags.

Optional: `bits` (16, 24, or 32 for floats), `rate` (the highest wanted), `mono`, and `most_bytes`.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile

from ..audio import Audio, Samples
from ..resampling import resampled
from . import JobError, Json, Progress

_SUBTYPES = {16: "PCM_16", 24: "PCM_24", 32: "FLOAT"}
_HEADER = 128
_LARGEST = 2**31


def run(arguments: Json, progress: Progress) -> Json:
    target, bits = Path(arguments["to"]), arguments.get("bits", 16)
    with Audio.of(arguments) as audio:
        rate = min(arguments.get("rate") or audio.rate, audio.rate)
        channels = 1 if arguments.get("mono") else audio.channels
        most = (min(arguments.get("most_bytes") or _LARGEST, _LARGEST) - _HEADER) / (rate * channels * bits / 8)
        if audio.seconds > most:
            raise JobError(f"{audio.name} lasts {audio.seconds:.1f} s, and at most {most:.1f} s fit. Choose a part.")
        blocks: Iterable[Samples] = audio.blocks(progress=progress)
        if channels != audio.channels:
            blocks = (block.mean(axis=1, keepdims=True) for block in blocks)
        if rate != audio.rate:
            blocks = resampled(blocks, audio.rate, rate, channels)
        peak, frames = 0.0, 0
        try:
            with soundfile.SoundFile(target, "w", rate, channels, _SUBTYPES[bits], format="WAV") as file:
                for block in blocks:
                    file.write(block)
                    peak, frames = max(peak, float(np.abs(block).max(initial=0))), frames + len(block)
            if peak < 2.0 ** -min(bits, 24):
                raise JobError(f"{audio.name} is silent, so it was not used.")
        except BaseException as error:
            target.unlink(missing_ok=True)
            # soundfile asserts that all of a block was written.
            if isinstance(error, soundfile.SoundFileError | AssertionError):
                raise JobError("The audio could not be written. The disk may be full.") from None
            raise
    return {"seconds": frames / rate, "rate": rate, "channels": channels, "size": target.stat().st_size, "peak": peak}
