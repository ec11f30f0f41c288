"""The chords that a part plays or implies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..notes import EPSILON, Note
from ..time import Meter, bar_length
from .beats import NO_PITCH, Beat, cut_into_beats
from .blocks import MOSTLY, Heard, block_chords, broken_chords, name_evenly_held
from .chords import parse_chord, spell_chord
from .decoding import decode
from .progression import Span
from .scales import Key
from .spelled import Name, name_chord, prepare
from .steps import Steps, at_once, audible


def detect_chords_steps(notes: Iterable[Note], meter: Meter = (4, 4), key: Key | None = None) -> Steps[list[Span]]:
    """Spans in order, with a gap for a bar or more of silence. The key only chooses between sharps and flats."""
    bar = bar_length(meter)
    sounding = yield from audible(notes)
    if len({note.pitch % 12 for note in sounding}) < 2:
        return []
    yield from prepare()
    heard = (yield from block_chords(sounding)) or (yield from broken_chords(sounding, meter))
    heard = heard or (yield from _implied_chords(sounding, meter))
    key = key or (yield from _signature(heard))
    spans: list[Span] = []
    for found in heard:
        chord = spell_chord(*found.name, key, found.bass)
        span = Span(found.start, found.end, chord, not chord.pitch_classes <= found.played)
        if spans and span.start - spans[-1].end < bar - EPSILON:
            last = spans.pop()
            if last.chord == chord:
                span = Span(last.start, span.end, chord, last.inferred and span.inferred)
            else:
                spans.append(replace(last, end=span.start))
        spans.append(span)
        yield
    return spans


detect_chords = at_once(detect_chords_steps)


def _implied_chords(notes: Sequence[Note], meter: Meter) -> Steps[list[Heard]]:
    """The model names only ten qualities. Where the part spells out nearly all its chords, its own spelling stands."""
    beats = yield from cut_into_beats(notes, meter)
    names = yield from decode(beats, meter)
    heard: list[Heard] = []
    readings: tuple[list[Name | None], ...] = ([], [])
    for name, run in _runs(beats, names, bar_length(meter)):
        held = dict.fromkeys(range(12), 0.0)
        for beat in run:
            for pitch_class, tone in beat.tones.items():
                held[pitch_class] += tone.held
            yield
        held = {pitch_class: time for pitch_class, time in held.items() if time}
        bass = _bass(run)
        is_chord_tone = (bass - name[0]) % 12 in parse_chord("C" + name[1]).pitch_classes
        heard.append(Heard(run[0].start, run[-1].end, name, bass if is_chord_tone else name[0], frozenset(held)))
        sustained = frozenset(pitch_class for pitch_class, time in held.items() if time >= 0.8 * len(run))
        readings[0].append(name_chord(sustained | {bass}, bass) if len(sustained) >= 3 else None)
        readings[1].append(name_evenly_held(held, bass))
    while beats:  # Freed all at once, a long part's beats would hold Live's thread for 10 ms.
        del beats[-500:]
        yield
    for reading in readings:
        if sum(map(bool, reading)) >= MOSTLY * len(reading):
            return [
                replace(found, name=name) if name and name[0] == found.name[0] else found
                for found, name in zip(heard, reading, strict=True)
            ]
    return heard


def _runs(beats: Sequence[Beat], names: Sequence[Name], bar: float) -> Iterator[tuple[Name, list[Beat]]]:
    """Beats that share a chord. A chord begins on a beat that sounds, and outlasts a rest of less than a bar."""
    run: list[Beat] = []
    current = names[0]
    for beat, name in zip(beats, names, strict=True):
        if beat.tones:
            if run and (name != current or beat.start - run[-1].end >= bar - EPSILON):
                yield current, run
                run = []
            run.append(beat)
            current = name
    yield current, run


def _bass(run: Sequence[Beat]) -> int:
    """The note that the bass opens on; in a lone broken chord, which may run downwards, the lowest."""
    lowest = min(beat.bass for beat in run)
    accompanied = any(tone.inner for beat in run[:8] for tone in beat.tones.values())
    opening = run[0].bass if accompanied else NO_PITCH
    return (opening if opening - lowest < 12 else lowest) % 12


def _signature(heard: Sequence[Heard]) -> Steps[Key]:
    counts: Counter[int] = Counter()
    for found in heard:
        counts.update(found.played)
        yield
    # Along the circle of fifths, so that a tie goes to the key with the fewest accidentals.
    keys = (Key(sharps * 7 % 12) for sharps in sorted(range(-5, 7), key=abs))
    return max(keys, key=lambda key: sum(counts[pitch_class] for pitch_class in key.pitch_classes))
