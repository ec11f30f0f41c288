"""Roman numerals, counted along the key's own scale: in A minor, F is VI and G is VII."""

import re

from ..notes import MusicError, quote
from .chords import Chord, parse_chord, spell_chord
from .scales import SCALES, Key

_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
_DEGREE = r"([b#]?)(VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_NUMERAL = re.compile(rf"{_DEGREE}(.*?)(?:/{_DEGREE})?(?:/([b#]?)([1-7]))?")
_FIGURES = {"63": ("", 3), "64": ("", 5), "65": ("7", 3), "43": ("7", 5), "42": ("7", 7)}
_MARKS = {"m7b5": "ø7", "dim": "°", "aug": "+", "m6": "add6", "6": "add6"}
_MAJOR = SCALES["Major"]


def roman_numeral(chord: Chord, key: Key) -> str:
    """Such as "ii7", "bVII" or "vii°". The number after a slash is the bass's degree in the key: G/B in C is "V/7"."""
    minor = chord.interval(3) == 3
    mark = _MARKS.get(chord.quality) or chord.quality.replace("dim", "°").replace("aug", "+")
    if minor and chord.quality.startswith("m") and not chord.quality.startswith("maj"):
        mark = mark.removeprefix("m")
    accidental, degree = _name(chord.root, key, diminished=minor and chord.interval(5) == 6)
    numeral = _NUMERALS[degree].lower() if minor else _NUMERALS[degree]
    if chord.bass == chord.root:
        return accidental + numeral + mark
    bass_accidental, bass_degree = _name(chord.bass, key, diminished=False, sharp=(chord.bass - chord.root) % 12 == 4)
    return f"{accidental}{numeral}{mark}/{bass_accidental}{bass_degree + 1}"


def is_numeral(text: str) -> bool:
    return re.match(_DEGREE, _ascii(text)) is not None


def parse_numeral(text: str, key: Key) -> Chord:
    """Reads what `roman_numeral` writes, secondary chords ("V7/ii") and figured bass ("V65")."""
    match = _NUMERAL.fullmatch(re.sub(r"(?<=[IViv])([46])/([2-5])$", r"\1\2", _ascii(text)))
    if match is None:
        raise _not_a_numeral(text)
    accidental, numeral, mark, target_accidental, target, bass_accidental, bass_degree = match.groups()
    if mark == "6":
        raise MusicError(f"{quote(text)} could be two chords. Write {numeral}63 to invert it, or {numeral}add6.")
    mark, bass_tone = _FIGURES.get(mark, (mark, None))
    try:
        shape = parse_chord("C " + mark)
        if numeral.islower() and shape.interval(3) == 4:
            shape = parse_chord("Cm" + shape.quality.removeprefix("(").removesuffix(")"))
    except MusicError:
        raise _not_a_numeral(text) from None
    local = key
    if target:
        tonic = _pitch(target_accidental, _NUMERALS.index(target.upper()), key)
        local = Key(tonic, "minor" if target.islower() else "major")
    diminished = shape.interval(3) == 3 and shape.interval(5) == 6
    root = _pitch(accidental, _NUMERALS.index(numeral.upper()), local, diminished)
    bass = _pitch(bass_accidental, int(bass_degree) - 1, key) if bass_degree else None
    if bass_tone:
        bass = root + (shape.interval(bass_tone) or 0)
    return spell_chord(root, shape.quality.replace("add6", "6"), key, bass)


def _not_a_numeral(text: str) -> MusicError:
    return MusicError(f"{quote(text)} is not a Roman numeral. Write one such as I, vi7, bVII, vii°, V7/ii or I/3.")


def _ascii(text: str) -> str:
    return text.strip().replace("♭", "b").replace("♯", "#")


def _pitch(accidental: str, degree: int, key: Key, diminished: bool = False) -> int:
    own = (key.intervals if len(key.intervals) == 7 else SCALES["Minor" if key.is_minor else "Major"])[degree]
    shift = {"": 0, "b": -1, "#": 1}[accidental]
    if own - _MAJOR[degree] == shift:
        shift = 0  # Many write bVII in minor for the same chord as VII.
    elif diminished and degree == 6 and not accidental:
        own = 11  # vii° stands on the leading note in every mode.
    return (key.tonic + own + shift) % 12


def _name(pitch_class: int, key: Key, diminished: bool, sharp: bool = False) -> tuple[str, int]:
    accidentals = ("", "#", "b") if diminished or sharp else ("", "b", "#")
    names = [(accidental, degree) for accidental in accidentals for degree in range(7)]
    fitting = (name for name in names if _pitch(*name, key, diminished) == pitch_class)
    return min(fitting, key=lambda name: name in (("b", 0), ("b", 3), ("#", 2)))
