"""Chord, bass and arpeggio parts written from a progression."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, pairwise

from ..notes import EPSILON, PITCHES, MusicError, Note
from ..time import Meter
from .beats import SLACK, pulse
from .choices import choose
from .chords import Chord
from .progression import Span, in_order
from .steps import Steps, at_once, check_count
from .voicing import Voicing, voice_chords_steps

BASS_RANGE = range(28, 53)
PARTS = ("chords", "bass", "arpeggio")

# Given a chord, its bass pitch, the next chord's bass pitch and a number of notes, pitches to cycle through.
BassLine = Callable[[Chord, int, int, int], Sequence[int]]


def _fifth(chord: Chord, bass: int) -> int:
    """Under a slash chord the bass alternates with the root instead."""
    other = chord.root if chord.bass != chord.root else chord.root + (chord.interval(5) or 0)
    return bass + (other - bass) % 12


def _walk(chord: Chord, bass: int, target: int, count: int) -> list[int]:
    """The bass note, chord tones that turn back at the edge of the range, then a semitone from the next chord."""
    classes = {(chord.root + semitones) % 12 for degree, semitones in chord.tones if degree <= 7}
    tones = [pitch for pitch in BASS_RANGE if bass < pitch <= bass + 12 and pitch % 12 in classes]
    ladder = cycle([bass, *tones, *tones[-2::-1]])
    line = [next(ladder) for _ in range(max(1, count - 1))]
    approaches = [pitch for pitch in (target - 1, target + 1) if pitch in BASS_RANGE and pitch != line[-1]]
    return [*line, min(approaches or [target], key=lambda pitch: abs(pitch - line[-1]))]


# Each with the beats from note to note when no rhythm is given; None holds one note for the chord.
BASS_LINES: dict[str, tuple[BassLine, float | None]] = {
    "roots": (lambda chord, bass, target, count: [bass], None),
    "root-fifth": (lambda chord, bass, target, count: [bass, _fifth(chord, bass)], 1),
    "octaves": (lambda chord, bass, target, count: [bass, bass + 12], 0.5),
    "walking": (_walk, 1),
}
ARPEGGIOS: dict[str, Callable[[Voicing], Voicing]] = {
    "up": lambda pitches: pitches,
    "down": lambda pitches: pitches[::-1],
    "up-down": lambda pitches: pitches + pitches[-2:0:-1],
    "down-up": lambda pitches: pitches[::-1] + pitches[1:-1],
    "alberti": lambda pitches: (pitches[0], pitches[-1], pitches[len(pitches) // 2], pitches[-1]),
}


def generate_part_steps(
    spans: Sequence[Span],
    part: str = "chords",
    style: str | None = None,
    *,
    meter: Meter = (4, 4),
    onsets: Iterable[float] | None = None,
    rate: float | None = None,
    around: int = 60,
    octaves: int = 1,
    velocity: float = 100,
) -> Steps[list[Note]]:
    """Notes fall on `onsets` (a kick's, say), or every `rate` beats, and last until the next or the chord's end.

    `style` is a name from VOICINGS, BASS_LINES or ARPEGGIOS. `around` centres chords and arpeggios.
    """
    spans = in_order(spans)
    part = choose(part, {name: name for name in PARTS}, "a part")
    if rate is not None and (onsets is not None or not rate > 0):
        raise MusicError("Give a rate above zero or a list of onsets, and not both.")
    if not (1 <= velocity <= 127 and octaves in range(1, 5)):
        raise MusicError("The velocity must be from 1 to 127, and the octaves from 1 to 4.")
    if part == "bass":
        line, beats = choose(style or "roots", BASS_LINES, "a bass style")
        # Half of a dotted beat would cut across the eighths of 6/8.
        usual = beats and (pulse(meter) if beats == 1 else min(0.5, pulse(meter)))
        rhythms = yield from _rhythms(spans, onsets, rate or usual)
        patterns = yield from _bass(spans, line, rhythms)
    elif part == "chords":
        rhythms = yield from _rhythms(spans, onsets, rate)
        voicings = yield from voice_chords_steps([span.chord for span in spans], style or "close", around)
        patterns = [[voicing] for voicing in voicings]
    else:
        order = choose(style or "up", ARPEGGIOS, "an arpeggio style")
        rhythms = yield from _rhythms(spans, onsets, rate or 0.25)
        patterns = []
        for voicing in (yield from voice_chords_steps([span.chord for span in spans], "close", around)):
            spread = {pitch + 12 * octave for octave in range(octaves) for pitch in voicing}
            patterns.append([(pitch,) for pitch in order(tuple(sorted(p for p in spread if p in PITCHES)))])
            yield
    notes: list[Note] = []
    for rhythm, pattern in zip(rhythms, patterns, strict=True):
        for (start, end), pitches in zip(pairwise(rhythm), cycle(pattern)):
            notes += [Note(pitch, start, end - start, velocity) for pitch in pitches]
            check_count(len(notes))
            yield
    return notes


generate_part = at_once(generate_part_steps)


def _rhythms(spans: Sequence[Span], onsets: Iterable[float] | None, rate: float | None) -> Steps[list[list[float]]]:
    """For each chord, the starts of its notes and then the end of the last."""
    if onsets is not None:
        return (yield from _on_onsets(spans, sorted(onsets)))
    rhythms, total = [], 0
    for span in spans:
        step = min(rate or math.inf, span.end - span.start)
        count = math.ceil(min((span.end - span.start) / step, 1e9) - EPSILON)
        check_count(total := total + count)
        rhythms.append([span.start + index * step for index in range(count)] + [span.end])
        yield
    return rhythms


def _on_onsets(spans: Sequence[Span], onsets: Sequence[float]) -> Steps[list[list[float]]]:
    """An onset played a hair before a chord belongs to that chord."""
    check_count(len(onsets))
    rhythms: list[list[float]] = []
    for span in spans:
        inside = onsets[bisect_left(onsets, span.start - SLACK) : bisect_left(onsets, span.end - SLACK)]
        starts = [onset for before, onset in pairwise([-math.inf, *inside]) if onset - before > EPSILON]
        if starts and rhythms:
            rhythms[-1][-1] = min(rhythms[-1][-1], starts[0])
        rhythms.append([*starts, span.end])
        yield
    if spans and all(len(rhythm) == 1 for rhythm in rhythms):
        raise MusicError("None of the onsets falls under a chord. Take them from the same bars as the chords.")
    return rhythms


def _bass(spans: Sequence[Span], line: BassLine, rhythms: Sequence[Sequence[float]]) -> Steps[list[list[Voicing]]]:
    """Bass notes lie in the range's lowest octave, which leaves room for the octave above each."""
    basses = [BASS_RANGE[(span.chord.bass - BASS_RANGE[0]) % 12] for span in spans]
    patterns: list[list[Voicing]] = []
    for span, bass, target, rhythm in zip(spans, basses, basses[1:] + basses[:1], rhythms, strict=True):
        patterns.append([(pitch,) for pitch in line(span.chord, bass, target, len(rhythm) - 1)])
        yield
    return patterns
