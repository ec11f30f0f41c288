"""Melodies whose truth is known, joined from recorded single notes."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile

from tests.shared_data import shared

RATE = 44100
SETTLED = 0.45
STEPS = (-12, -7, -5, -3, -2, -2, -1, 1, 2, 2, 3, 4, 7, 12)


@dataclass(frozen=True)
class Manner:
    glide: float = 0.0
    """The share of notes that slide in from the one before."""
    vibrato: float = 0.0
    """Semitones either way, at most."""
    repeats: float = 0.1
    noise: float = 60.0
    """dB under the melody."""
    astray: float = 0.0
    """Semitones by which each note may miss, and the whole may drift."""
    quickest: float = 0.18
    settled: bool = False
    """Notes are cut from after their attack. The singer is up to a tone off during it, so a short note needs this."""
    room: float = 0.0
    """Reverb, as a share of the sound."""


MANNERS = {
    "plain": Manner(),
    "glides": Manner(glide=0.6),
    "vibrato": Manner(vibrato=0.7),
    "repeated": Manner(repeats=0.5),
    "noise": Manner(noise=10),
    "quick": Manner(quickest=0.1),
    "all": Manner(glide=0.4, vibrato=0.5, repeats=0.25, noise=20),
    "astray": Manner(glide=0.5, vibrato=0.5, repeats=0.25, noise=25, astray=0.3, room=0.25),
}


@cache
def recorded(instrument):
    notes = {}
    for path in shared("notes").glob(f"{instrument}-*.flac"):
        sound = soundfile.read(path)[0]
        sound /= np.sqrt(np.mean(sound**2))
        notes[int(path.stem.split("-")[1])] = sound[np.argmax(np.abs(sound) > 0.2) :]
    return notes


def melody(instrument, manner, seed, count=30):
    """The sound, and each note's start and pitch."""
    random, notes = np.random.default_rng(seed), recorded(instrument)
    low, high = min(notes), max(notes)
    pitch, time, drift, truth = int(random.integers(low, high)), 0.2, 0.0, []
    sound = np.zeros(RATE * (count + 2))
    for _ in range(count):
        before = pitch
        if random.random() > manner.repeats:
            pitch += int(random.choice([step for step in STEPS if low <= pitch + step <= high]))
        length = manner.quickest * random.choice([1, 1, 1.5, 2, 3, 4])
        length = min(length, 0.9)
        source = min(notes, key=lambda each: abs(each - pitch))
        clock = np.arange(int((length + 0.01) * RATE)) / RATE
        drift = np.clip(drift + random.normal(0, manner.astray / 5), -manner.astray / 2, manner.astray / 2)
        bend = pitch - source + drift + random.uniform(-1, 1) * manner.astray + 0 * clock
        depth = manner.vibrato * random.uniform(0.4, 1) * np.clip(clock / 0.2, 0, 1)
        bend += depth * np.sin(2 * np.pi * random.uniform(4.8, 6.5) * clock)
        slides = pitch != before and random.random() < manner.glide
        if slides:
            bend += (before - pitch) * np.clip(1 - clock / random.uniform(0.03, 0.09), 0, 1)
        # A slide has no attack of its own.
        position = np.cumsum(2 ** (bend / 12)) + (slides or manner.settled) * SETTLED * RATE
        note = np.interp(position, np.arange(len(notes[source])), notes[source], right=0)
        attack = 0.03 if manner.glide and pitch == before else 0.01
        note *= np.clip(np.minimum(clock / attack, (clock[-1] - clock) / (0.01 if manner.glide else 0.03)), 0, 1)
        sound[int(time * RATE) :][: len(note)] += note * 10 ** random.uniform(-0.3, 0)
        truth.append((time, pitch))
        time += length + random.choice([0, 0, 0, 0.05, 0.2])
    sound = sound[: int((time + 0.3) * RATE)]
    if manner.room:
        tail = random.normal(size=RATE // 2) * np.exp(-np.arange(RATE // 2) / RATE * 14)
        size = 1 << (len(sound) + len(tail)).bit_length()
        wet = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(tail / np.linalg.norm(tail), size))
        sound += manner.room * wet[: len(sound)]
    sound += random.normal(size=len(sound)) * sound.std() * 10 ** (-manner.noise / 20)
    return (0.8 * sound / np.abs(sound).max()).astype(np.float32), truth


def note_f(found, truth):
    """A note counts once, if it starts within 50 ms and has the right semitone."""
    left = list(truth)
    for start, pitch in found:
        if match := next((each for each in left if each[1] == pitch and abs(each[0] - start) <= 0.05), None):
            left.remove(match)
    return 2 * (len(truth) - len(left)) / (len(found) + len(truth))


def tones(pitches, rate=RATE, seconds=0.4, harmonics=(1, 0.5, 0.3)):
    phase = np.cumsum(np.repeat(440 * 2 ** ((np.array(pitches) - 69) / 12), int(seconds * rate))) * 2 * np.pi / rate
    return sum(0.3 * gain * np.sin(phase * number) for number, gain in enumerate(harmonics, 1)).astype(np.float32)
