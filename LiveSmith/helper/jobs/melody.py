"""The notes of a monophonic recording, in seconds and MIDI numbers."""

import numpy as np

from ..audio import Audio
from ..melody import transcribe
from . import JobError, Json, Progress

LONGEST = 300
"""Seconds."""
SILENCE = 1e-4
DB_PER_VELOCITY = 0.4


def run(arguments: Json, progress: Progress) -> list[Json]:
    with Audio.of(arguments) as audio:
        blocks = []
        for block in audio.blocks(audio.rate, lambda share: progress(share / 4)):
            blocks.append(block.mean(axis=1))
            # An MP3 may only estimate its length, so the seconds are counted too.
            if len(blocks) > LONGEST or audio.seconds > LONGEST * 2:
                raise JobError(f"A melody can be taken from {LONGEST} seconds at most. Choose a part of {audio.name}.")
    samples = np.concatenate(blocks)
    if np.abs(samples).max() < SILENCE:
        raise JobError(f"{audio.name} is silent there.")
    notes = transcribe(samples, audio.rate, lambda share: progress((1 + 3 * share) / 4))
    loudest = max((note.level for note in notes), default=0)
    return [
        {"start": note.start, "end": note.end, "pitch": note.pitch}
        | (
            {"velocity": max(30, round(110 - (loudest - note.level) / DB_PER_VELOCITY))}
            if arguments.get("velocity")
            else {}
        )
        for note in notes
    ]
