"""Chords in time, and the chart that writes them: "Am7 Dm7 | G7 | Cmaj7 . . A7 | %"."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from ..notes import EPSILON, MusicError, quote
from ..time import Meter, bar_length, beat_length
from .chords import Chord, parse_chord
from .numerals import is_numeral, parse_numeral, roman_numeral
from .scales import Key
from .steps import Steps, at_once

MAX_CHART = 20_000  # characters
_HOLDS = (".", "/")
_NO_CHORD = "N.C."
_FINEST = 0.25  # beats; the formatter rounds to sixteenths
# A hyphen parts chords only before another root or numeral, so that C-7 stays whole.
_WORD_BREAK = re.compile(
    r"\s*(?:->|[→>;]|,(?![^()]{0,20}\)))\s*|\s[-\u2013\u2014]\s|(?<=\S)[-\u2013\u2014](?!flat)(?=[A-Ga-gIViv#♭♯])|\s(?![^()]{0,20}\))"
)


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    chord: Chord
    inferred: bool = field(default=False, compare=False)  # Detection named a chord of which some note is not played.

    @property
    def root(self) -> int:
        return self.chord.root

    @property
    def pitch_classes(self) -> frozenset[int]:
        return self.chord.pitch_classes


def parse_progression_steps(
    text: str, meter: Meter = (4, 4), key: Key | None = None, start: float = 0
) -> Steps[list[Span]]:
    """Chords between bar lines share the bar; with no bar lines each has a bar. Numerals need the key."""
    if len(text) > MAX_CHART:
        raise MusicError(f"A progression may have {MAX_CHART:,} characters. Write it in sections.")
    if re.search(r"\|:|:\|", text):
        raise MusicError("Repeat signs are not read. Write the bars out, or % to repeat one bar.")
    bars: list[list[str]] = []
    text = re.sub(r"(?<=\w)\.\s*$", "", text)  # the full stop of a sentence
    text = re.sub(r"\|[ \t]+(?=\|)", "| . ", text)  # An empty bar holds the chord.
    for section in re.split(r"[|\n]", text) if "|" in text else [text]:
        words = yield from _words(section)
        bars += [words] if "|" in text and words else [[word] for word in words]
    spans: list[Span] = []
    chord = None
    for index, written in enumerate(bars):
        if written == ["%"] and index:
            bars[index] = bars[index - 1]
        edges = [start + index * bar_length(meter) + edge for edge in _edges(len(bars[index]), meter)]
        for word, begin, end in zip(bars[index], edges, edges[1:], strict=False):
            if word not in _HOLDS:
                if chord := _read(word, key):
                    spans.append(Span(begin, end, chord))
            elif chord:
                spans[-1] = replace(spans[-1], end=end)
            yield
    if not spans:
        raise MusicError('There are no chords here. Write some, such as "Am7 Dm7 | G7 | Cmaj7" or "ii V I".')
    return spans


def format_progression_steps(spans: Sequence[Span], meter: Meter = (4, 4), key: Key | None = None) -> Steps[str]:
    """From the bar of the first chord, to the nearest sixteenth. With a key, in Roman numerals."""
    unit = min(_FINEST, beat_length(meter))
    slots = round(bar_length(meter) / unit)
    changes: dict[int, str] = {}
    for span in spans:
        first = round(span.start / unit)
        changes[first] = roman_numeral(span.chord, key) if key else span.chord.symbol
        changes[max(first + 1, round(span.end / unit))] = _NO_CHORD
        yield
    bars = []
    sounding = _NO_CHORD
    for bar in range(min(changes, default=0) // slots, math.ceil(max(changes, default=0) / slots)):
        places = range(bar * slots, (bar + 1) * slots)
        step = math.gcd(slots, *(place for place in places if place in changes))
        if slots // step < meter[0] and meter[0] % (slots // step):
            step = math.gcd(step, slots // meter[0])  # Fewer words would be read as unequal shares of the bar.
        words = [changes.get(place, _HOLDS[0]) for place in places[::step]]
        if words[0] in _HOLDS and sounding == _NO_CHORD:
            words[0] = _NO_CHORD
        sounding = next((word for word in reversed(words) if word not in _HOLDS), sounding)
        bars.append(" ".join(words))
        yield
    return " | ".join(bars) + (" |" if len(bars) == 1 else "")


parse_progression = at_once(parse_progression_steps)
format_progression = at_once(format_progression_steps)


def in_order(spans: Sequence[Span]) -> list[Span]:
    ordered = sorted(spans, key=lambda span: span.start)
    limits = [span.start for span in ordered[1:]] + [math.inf]
    if not all(span.start < span.end < limit + EPSILON for span, limit in zip(ordered, limits, strict=False)):
        raise MusicError("Each chord needs a length, and must end before the next begins.")
    return ordered


def _words(text: str) -> Steps[list[str]]:
    """A word that can only be a quality belongs to the chord before it, as in "A minor" and "C maj7"."""
    words: list[str] = []
    for word in filter(None, _WORD_BREAK.split(text)):
        # After a capital root, b9 is a flat ninth rather than a B ninth.
        flattens = words and re.fullmatch(r"[A-G].*\d b(5|9|13)", f"{words[-1][:40]} {word}")
        if flattens or (words and re.match(r"(?i)[\d(msΔ°ø+]|[#♯♭]\d|add|aug|alt|dim|dom|flat", word)):
            words[-1] += " " + word
        else:
            words.append(word)
        yield
    return words


def _edges(count: int, meter: Meter) -> list[float]:
    """Chords change on beats where they can, the earlier ones taking any spare: three in 4/4 last 2, 1 and 1."""
    if count > meter[0]:
        return [bar_length(meter) * index / count for index in range(count + 1)]
    each, spare = divmod(meter[0], count)
    return [0, *accumulate((each + (index < spare)) * beat_length(meter) for index in range(count))]


def _read(word: str, key: Key | None) -> Chord | None:
    if word.upper().replace(".", "") in ("NC", "REST"):
        return None
    if word == "%":
        raise MusicError("% repeats the bar before it, so it stands alone in a later bar. A dot holds a chord.")
    if not is_numeral(word):
        return parse_chord(word)
    if key is None:
        raise MusicError(f"{quote(word)} is a Roman numeral, which needs a key. Give one, such as A minor.")
    return parse_numeral(word, key)
