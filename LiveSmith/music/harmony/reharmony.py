"""Other chords for the same tune, by five standard techniques."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..notes import EPSILON
from ..time import Meter
from .beats import pulse
from .choices import choose
from .chords import Chord, spell_chord
from .progression import Span, in_order
from .scales import Key
from .steps import Steps, at_once

_EXAMPLES = 3  # changes named in an explanation
_FLATS = Key(8)  # A substitute falls to its target, so it is written as a flat in any key.
_TRIADS = {(4, 7): "", (3, 7): "m", (3, 6): "dim"}
_SEVENTHS = {(4, 7, 11): "maj7", (4, 7, 10): "7", (3, 7, 10): "m7", (3, 6, 10): "m7b5"}


@dataclass(frozen=True)
class Alternative:
    technique: str
    spans: tuple[Span, ...]
    explanation: str


@dataclass(frozen=True)
class _Place:
    before: Chord | None
    chord: Chord
    after: Chord | None
    key: Key

    @property
    def is_dominant(self) -> bool:
        """A dominant seventh, or a major triad that falls a fifth and is the key's V or foreign to the key."""
        chord = self.chord
        if chord.interval(7):
            return chord.interval(7) == 10 and chord.interval(3, 4) in (4, 5)
        acts_as_one = (chord.root - self.key.tonic) % 12 == 7 or not chord.pitch_classes <= self.key.pitch_classes
        return chord.interval(3) == 4 and acts_as_one and self.leap in (5, None)

    @property
    def leap(self) -> int | None:
        return (self.after.root - self.chord.root) % 12 if self.after else None


def _tritone(place: _Place) -> list[Chord]:
    if not place.is_dominant or place.chord.interval(3) != 4 or place.leap == 11:
        return []
    return [spell_chord(place.chord.root + 6, "7", _FLATS)]


def _two_five(place: _Place) -> list[Chord]:
    two = (place.chord.root + 7) % 12
    if not place.is_dominant or (place.before and place.before.root in (two, place.chord.root)):
        return []
    to_minor = place.after.interval(3) == 3 if place.after and place.leap == 5 else place.key.is_minor
    five = place.chord if place.chord.interval(7) else spell_chord(place.chord.root, "7", place.key)
    return [spell_chord(two, "m7b5" if to_minor else "m7", place.key), five]


def _secondary(place: _Place) -> list[Chord]:
    after = place.after
    if not after or after.root == place.key.tonic or after.interval(5) == 6 or place.leap == 0:
        return []
    return [] if place.is_dominant and place.leap == 5 else [place.chord, spell_chord(after.root + 7, "7", place.key)]


def _passing(place: _Place) -> list[Chord]:
    if not place.after or (place.after.bass - place.chord.bass) % 12 != 2:
        return []
    return [place.chord, spell_chord(place.chord.bass + 1, "dim7", place.key)]


def _borrowed(place: _Place) -> list[Chord]:
    """The tonic stays, and so does a major V, so that the key is still heard."""
    own, other = (Key(place.key.tonic, mode) for mode in ("major", "minor")[:: -1 if place.key.is_minor else 1])
    above = (place.chord.root - own.tonic) % 12
    if above not in own.intervals[1:] or not place.chord.pitch_classes <= own.pitch_classes:
        return []
    degree = own.intervals.index(above)
    if degree not in ((3, 4) if own.is_minor else (1, 3, 5, 6)):
        return []
    root, third, fifth, seventh = (other.intervals[(degree + step) % 7] for step in (0, 2, 4, 6))
    shape = ((third - root) % 12, (fifth - root) % 12)
    quality = _SEVENTHS[(*shape, (seventh - root) % 12)] if place.chord.interval(7) else _TRIADS[shape]
    return [spell_chord(own.tonic + root, quality, place.key)]


TECHNIQUES: dict[str, tuple[Callable[[_Place], list[Chord]], str]] = {
    "tritone substitution": (_tritone, "The dominant a tritone away has the same third and seventh"),
    "ii-V": (_two_five, "A dominant is led in by its own ii chord"),
    "secondary dominants": (_secondary, "A chord is announced by the dominant a fifth above it"),
    "passing diminished": (_passing, "A diminished seventh fills a rising whole step in the bass"),
    "modal interchange": (_borrowed, "A chord is borrowed from the parallel major or minor"),
}


def reharmonise_steps(
    spans: Sequence[Span], key: Key, technique: str | None = None, meter: Meter = (4, 4)
) -> Steps[list[Alternative]]:
    """One alternative for each technique that has somewhere to apply, each as long as the original."""
    spans = in_order(spans)
    names = {name: name for name in TECHNIQUES}
    alternatives = []
    for name in [choose(technique, names, "a technique")] if technique else names:
        rule, reason = TECHNIQUES[name]
        changed: list[Span] = []
        changes: dict[str, None] = {}
        for index, span in enumerate(spans):
            before = spans[index - 1].chord if index else None
            after = spans[index + 1].chord if index + 1 < len(spans) else None
            shared = _share(span, rule(_Place(before, span.chord, after, key)), pulse(meter))
            changed += shared or [span]
            if shared:
                changes[f"{span.chord} becomes {' '.join(str(part.chord) for part in shared)}"] = None
            yield
        if changes:
            more = f", and {len(changes) - _EXAMPLES} more" if len(changes) > _EXAMPLES else ""
            examples = ", ".join(list(changes)[:_EXAMPLES])
            alternatives.append(Alternative(name, tuple(changed), f"{reason}: {examples}{more}."))
    return alternatives


reharmonise = at_once(reharmonise_steps)


def _share(span: Span, chords: Sequence[Chord], beat: float) -> list[Span]:
    """A second chord takes the last half of the span, in whole beats and four at most; a single beat is not split."""
    if len(chords) < 2:
        return [Span(span.start, span.end, chord) for chord in chords]
    cut = span.end - min(4, int((span.end - span.start) / beat / 2 + EPSILON)) * beat
    return [Span(span.start, cut, chords[0]), Span(cut, span.end, chords[1])] if cut < span.end else []
