"""Chords, and the symbols that musicians write for them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ..notes import MusicError, quote
from .scales import NOTE_NAME, Key, pitch_class, tidy_name

_SEMITONES = {1: 0, 2: 2, 3: 4, 4: 5, 5: 7, 6: 9, 7: 10, 9: 14, 11: 17, 13: 21}
_SYMBOL = re.compile(rf"({NOTE_NAME})(.*?)(?:\s*/\s*({NOTE_NAME}))?")
# Applied in order, these bring each way of writing a quality to the one that _QUALITY reads.
_SPELLINGS = (
    (r"\s|,|(?i:dom(inant)?)|(?<=\d)th", ""),
    ("♭|(?i:flat)", "b"),
    ("♯|(?i:sharp)", "#"),
    (r"[øØ]7?$|(?i:half-?dim(inished)?7?)", "m7b5"),
    (r"[øØ](\d+)", r"m\1b5"),
    (r"(?i:dim(inished)?)|^[°ºo](?!mit)", "dim"),
    (r"^(?i:min(or)?|mi)|^[-\u2013\u2212]", "m"),
    (r"[Δ∆△^](?!\d)", "maj7"),
    (r"(?i:maj(or)?|ma(?!dd))|(?<!DI)M(?!I)|[Δ∆△^]", "maj"),
    (r"(?i:aug(mented)?)|^\+", "aug"),
    (r"(?<=\d)(\+|aug)$", "#5"),
    (r"(?<=[\d(])\+", "#"),
    (r"(?<=[\d(])-", "b"),
    (r"^(m?)\((9|11|13|2|4)\)$", r"\1add\2"),
    (r"^(m?)2$", r"\1add2"),
    (r"^(7?)4$", r"\1sus4"),
    (r"6/9", "69"),
    (r"(?i:omit)", "no"),
    (r"[()]|(?<=\d)/(?=[#b\d])|(?<=m)/(?=maj)", ""),
    (r"(?i)^maj(?!\d)", ""),
)
_CHANGE = re.compile(r"(sus|add|no|(?![2-7]))([#b]?)(11|13|[2-79])|sus|alt")
_QUALITY = re.compile(rf"(m(?!aj)|dim|aug|)(maj(?=[679]|1[13])|)(69|11|13|[5679]|)((?:{_CHANGE.pattern})*)")
_MAX_QUALITY_LENGTH = 32


@dataclass(frozen=True)
class Chord:
    """Two chords are equal when they have the same notes in the same roles, however they were written."""

    root: int
    tones: tuple[tuple[int, int], ...]  # (degree, semitones above the root), rising: a minor third is (3, 3).
    bass: int
    quality: str = field(compare=False)
    symbol: str = field(compare=False)

    @property
    def intervals(self) -> tuple[int, ...]:
        return tuple(semitones for _, semitones in self.tones)

    @property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset((self.root + interval) % 12 for interval in self.intervals) | {self.bass}

    @property
    def inversion(self) -> int | None:
        """0 in root position, 1 over the third, 2 over the fifth, 3 over the seventh; None over any other bass."""
        degrees = (degree for degree, semitones in self.tones if (self.root + semitones) % 12 == self.bass)
        return {1: 0, 3: 1, 5: 2, 7: 3}.get(next(degrees, 0))

    def interval(self, *degrees: int) -> int | None:
        """Semitones up to the first of these degrees that the chord has."""
        return next((semitones for wanted in degrees for degree, semitones in self.tones if degree == wanted), None)

    def __str__(self) -> str:
        return self.symbol


def parse_chord(text: str) -> Chord:
    """Reads "Am7", "bbmaj9", "F#ø", "G7(b9,#11)", "C6/9", "D/F#" and the like. M is major and m is minor."""
    match = _SYMBOL.fullmatch(text.strip())
    quality = _read_quality(match[2]) if match and len(match[2]) <= _MAX_QUALITY_LENGTH else None
    if match is None or quality is None:
        raise MusicError(
            f"{quote(text.strip())} is not a chord symbol. Write a root, a quality and perhaps a bass, "
            "such as C, F#m, Bbmaj7, Dm7b5, G7b9, Asus4, Cadd9 or D/F#."
        )
    name, tones = quality
    root, bass = tidy_name(match[1]), tidy_name(match[3] or match[1])
    # Without brackets the flat of C(b5) would join the root.
    written = f"({name})" if name.startswith(("b", "#")) else name
    slash = f"/{bass}" if pitch_class(bass) != pitch_class(root) else ""
    return Chord(pitch_class(root), tones, pitch_class(bass), written, root + written + slash)


def spell_chord(root: int, quality: str, key: Key, bass: int | None = None) -> Chord:
    """The chord on a pitch class, named as the key would name it."""
    # A diminished chord outside the key leads upwards, so it is spelled from the note above: C#dim7, not Dbdim7.
    leading = quality.startswith(("dim", "m7b5")) and root % 12 not in key.pitch_classes
    name = (Key((root + 1) % 12, "minor") if leading else key).spell(root)
    chord = parse_chord(name + quality)
    if bass is None:
        return chord
    # A chord tone is spelled from the chord: E/G# even where the key says Ab.
    own_key = Key(chord.root, "minor" if chord.interval(3) == 3 else "major")
    speller = own_key if bass % 12 in chord.pitch_classes and own_key.spell(root) == name else key
    return parse_chord(f"{name}{quality}/{speller.spell(bass)}")


def close_voicing(chord: Chord, low: int = 60) -> tuple[int, ...]:
    """The chord stacked on its first root at or above `low`, with a slash bass just under that root."""
    root = low + (chord.root - low) % 12
    bass = () if chord.bass == chord.root else (root - (chord.root - chord.bass) % 12,)
    return bass + tuple(root + interval for interval in chord.intervals)


@lru_cache(maxsize=512)
def _read_quality(text: str) -> tuple[str, tuple[tuple[int, int], ...]] | None:
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    match = _QUALITY.fullmatch(text.lower())
    if match is None:
        return None
    triad, major, size, changes = match.group(1, 2, 3, 4)
    tones = _stack(triad, bool(major), size)
    for change in _CHANGE.finditer(changes):
        tones = _changed(tones, change)
    return match[0], tuple(sorted(tones, key=lambda tone: tone[::-1]))


def _stack(triad: str, major: bool, size: str) -> set[tuple[int, int]]:
    third, fifth = {"": (4, 7), "m": (3, 7), "dim": (3, 6), "aug": (4, 8)}[triad]
    semitones = _SEMITONES | {3: third, 5: fifth, 7: 11 if major else 9 if triad == "dim" else 10}
    added = {"6": (6,), "69": (6, 9), "7": (7,), "9": (7, 9), "11": (7, 9, 11), "13": (7, 9, 13)}.get(size, ())
    # Players leave the third out of a dominant eleventh, where it would clash with the eleventh.
    thirdless = not triad and (size == "5" or (size == "11" and not major))
    return {(degree, semitones[degree]) for degree in (1, 5, *added, *(() if thirdless else (3,)))}


def _changed(tones: set[tuple[int, int]], change: re.Match[str]) -> set[tuple[int, int]]:
    if change[0] == "alt":
        return {tone for tone in tones if tone[0] in (1, 3)} | {(7, 10), (9, 13), (9, 15), (13, 20)}
    verb, accidental, degree = ("sus", "", 4) if change[0] == "sus" else (change[1], change[2], int(change[3]))
    if verb == "no":
        return {tone for tone in tones if tone[0] != degree}
    if verb == "sus":
        tones = {tone for tone in tones if tone[0] != 3}
        if degree not in (2, 4):  # Csus7 and Csus9 are C7sus4 and C9sus4.
            tones |= {(4, 5), (7, 10)}
    elif accidental and not verb:
        tones = tones - {(degree, _SEMITONES[degree])}
    return tones | {(degree, _SEMITONES[degree] + {"": 0, "#": 1, "b": -1}[accidental])}
