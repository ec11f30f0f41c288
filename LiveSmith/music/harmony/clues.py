"""What a run of beats shows about its chord, as the clues and cues that the fitted weights score."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from ..time import Meter, bar_length
from .beats import NO_PITCH, Beat, Tone
from .steps import Steps

LONGEST_RUN = 4  # beats; a longer chord is several runs with one name

# Each measure of a pitch class is cut into levels at these edges, and each level is a clue with weights of its own.
_HELD = (0.12, 0.25, 0.4, 0.6, 0.85)
_INNER = (0.01, 0.15, 0.35, 0.7)
_HEIGHT = (1, 6, 13, 20, 28)
_COMMON = (0.004, 0.02, 0.06, 0.13)
_REGISTERS = (43, 50, 57)
_LOW = (0.01, 0.08, 0.2)
_LEVELS = {"held": 12, "inner": 5, "height": 6, "entry": 5, "strikes": 4, "voice": 7, "leap": 4, "length": LONGEST_RUN}
_LEVELS |= {"common": 5, "low": 4}
CLUES = tuple(f"{name} {level}" for name, count in _LEVELS.items() for level in range(count))
_FIRST = {name: CLUES.index(f"{name} 0") for name in _LEVELS}


def run_clues(beats: Sequence[Beat], first: int) -> Iterator[list[int]]:
    """For the runs of 1, 2, ... beats from `first`, their clues, each as clue * 12 + pitch class."""
    held, inner, height, entry, strikes, _, leap, length_clue, *_ = _FIRST.values()
    tones: dict[int, Tone] = {}
    bass = NO_PITCH
    voices = _outer_voices(beats, first)
    for length, beat in enumerate(beats[first : first + LONGEST_RUN], 1):
        for pitch_class, new in beat.tones.items():
            if tone := tones.get(pitch_class):
                tone.held += new.held
                tone.inner += new.inner
                tone.strikes += new.strikes
                if new.lowest < tone.lowest:
                    tone.lowest = new.lowest
            else:
                entered = new.entry if length == 1 else 3 if length == 2 else 4
                tones[pitch_class] = Tone(new.held, new.inner, new.lowest, new.strikes, entered)
        if length > 1 and beat.attack < bass + 5 and beat.attack != NO_PITCH:
            voices.append((leap + length % 2 + 2 * (beat.attack < bass)) * 12 + beat.attack % 12)
        bass = min(bass, beat.bass)
        clues = [(length_clue + length - 1) * 12, *voices]
        for pitch_class, tone in tones.items():
            clues += (
                (held + bisect(_HELD, tone.held / length) + (6 if length > 2 else 0)) * 12 + pitch_class,
                (inner + bisect(_INNER, tone.inner / length)) * 12 + pitch_class,
                (height + bisect(_HEIGHT, tone.lowest - bass)) * 12 + pitch_class,
                (entry + tone.entry) * 12 + pitch_class,
                (strikes + (tone.strikes if tone.strikes < 3 else 3)) * 12 + pitch_class,
            )
        yield clues


def _outer_voices(beats: Sequence[Beat], first: int) -> list[int]:
    """The lowest note of a run's first beat, its attack by register, the bass before it, and the top note."""
    beat = beats[first]
    pitches = {0: beat.bass, 1 + bisect(_REGISTERS, beat.attack): beat.attack, 6: beat.top}
    if first:
        pitches[5] = min(earlier.bass for earlier in beats[max(0, first - 2) : first])
    return [(_FIRST["voice"] + clue) * 12 + pitch % 12 for clue, pitch in pitches.items() if pitch != NO_PITCH]


def context_clues(beats: Sequence[Beat], first: int) -> list[int]:
    """How common each pitch class is round a beat, overall and in the bass, which stands in for the local key."""
    held = [0.0] * 12
    for beat in beats[max(0, first - 16) : first + 32]:
        for pitch_class, tone in beat.tones.items():
            held[pitch_class] += tone.held
    total = sum(held) or 1
    basses = [beat.bass % 12 for beat in beats[max(0, first - 32) : first + 48] if beat.tones]
    levels = [_FIRST["common"] + bisect(_COMMON, time / total) for time in held]
    levels += [_FIRST["low"] + bisect(_LOW, basses.count(index) / (len(basses) or 1)) for index in range(12)]
    return [level * 12 + index % 12 for index, level in enumerate(levels)]


def change_cues(beats: Sequence[Beat], meter: Meter) -> Steps[list[tuple[float, ...]]]:
    """For each beat, signs that a chord starts on it. Accents a bar apart reveal bar lines that the ruler misses."""
    unit = beats[0].end - beats[0].start
    per_bar = round(bar_length(meter) / unit)
    accents = [beat.accent**0.5 for beat in beats]
    cues: list[tuple[float, ...]] = []
    for index, beat in enumerate(beats):
        before = beats[max(0, index - 1)]
        after = beats[min(len(beats) - 1, index + 1)]
        usual = _mean(accents, index, 1, 8) + 0.1
        place = round(beat.start / unit) % per_bar
        cues.append(
            (
                accents[index] / usual,
                accents[index - 1] / usual if index else 0,
                after.accent**0.5 / usual,
                _mean(accents, index, per_bar, 3) / usual,
                _mean(accents, index, 2, 3) / usual,
                _mean(accents, index, 4, 6) / usual,
                place == 0,
                place * 2 == per_bar,
                beat.attack == NO_PITCH,
                beat.attack == beat.bass,
                beat.attack < before.bass,
                beat.attack < after.bass,
                beat.bass % 12 == before.bass % 12,
                beat.bass > before.bass + 6,
                beat.tied == 0,
                min(beat.tied, 4) / 4,
                len(beat.tones.keys() - before.tones.keys()) / 3,
                len(before.tones.keys() - beat.tones.keys()) / 3,
            )
        )
        if index % 50 == 0:
            yield
    return cues


def _mean(values: Sequence[float], centre: int, stride: int, reach: int) -> float:
    chosen = values[max(centre % stride, centre - stride * reach) : centre + stride * reach + 1 : stride]
    return sum(chosen) / len(chosen)
