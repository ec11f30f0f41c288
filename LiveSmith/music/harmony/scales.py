"""Live's scales, keys, and how a key spells its notes."""

import re
from dataclasses import dataclass

from ..notes import MusicError, quote

# Live's names, in the order of its Scale chooser.
SCALES: dict[str, tuple[int, ...]] = {
    "Major": (0, 2, 4, 5, 7, 9, 11),
    "Minor": (0, 2, 3, 5, 7, 8, 10),
    "Dorian": (0, 2, 3, 5, 7, 9, 10),
    "Mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "Lydian": (0, 2, 4, 6, 7, 9, 11),
    "Phrygian": (0, 1, 3, 5, 7, 8, 10),
    "Locrian": (0, 1, 3, 5, 6, 8, 10),
    "Whole Tone": (0, 2, 4, 6, 8, 10),
    "Half-whole Dim.": (0, 1, 3, 4, 6, 7, 9, 10),
    "Whole-half Dim.": (0, 2, 3, 5, 6, 8, 9, 11),
    "Minor Blues": (0, 3, 5, 6, 7, 10),
    "Minor Pentatonic": (0, 3, 5, 7, 10),
    "Major Pentatonic": (0, 2, 4, 7, 9),
    "Harmonic Minor": (0, 2, 3, 5, 7, 8, 11),
    "Harmonic Major": (0, 2, 4, 5, 7, 8, 11),
    "Dorian #4": (0, 2, 3, 6, 7, 9, 10),
    "Phrygian Dominant": (0, 1, 4, 5, 7, 8, 10),
    "Melodic Minor": (0, 2, 3, 5, 7, 9, 11),
    "Lydian Augmented": (0, 2, 4, 6, 8, 9, 11),
    "Lydian Dominant": (0, 2, 4, 6, 7, 9, 10),
    "Super Locrian": (0, 1, 3, 4, 6, 8, 10),
    "8-Tone Spanish": (0, 1, 3, 4, 5, 6, 8, 10),
    "Bhairav": (0, 1, 4, 5, 7, 8, 11),
    "Hungarian Minor": (0, 2, 3, 6, 7, 8, 11),
    "Hirajoshi": (0, 2, 3, 7, 8),
    "In-Sen": (0, 1, 5, 7, 10),
    "Iwato": (0, 1, 5, 6, 10),
    "Kumoi": (0, 2, 3, 7, 9),
    "Pelog Selisir": (0, 1, 3, 7, 8),
    "Pelog Tembung": (0, 1, 5, 7, 8),
    "Messiaen 3": (0, 2, 3, 4, 6, 7, 8, 10, 11),
    "Messiaen 4": (0, 1, 2, 5, 6, 7, 8, 11),
    "Messiaen 5": (0, 1, 5, 6, 7, 11),
    "Messiaen 6": (0, 2, 4, 5, 6, 8, 10, 11),
    "Messiaen 7": (0, 1, 2, 3, 5, 6, 7, 8, 9, 11),
}
# The modes of the major scale, by the semitones from its tonic to theirs.
DIATONIC_MODES = {"major": 0, "minor": 9, "dorian": 2, "phrygian": 4, "lydian": 5, "mixolydian": 7, "locrian": 11}
NOTE_NAME = r"[A-Ga-g](?:[ -]?(?i:sharp|flat)|##|bb|[#b♯♭])?"

_LIVE_NAMES = {name.lower(): name for name in SCALES}
_FIFTHS = "FCGDAEB"
_ALIASES = {
    "": "major",
    "maj": "major",
    "ionian": "major",
    "m": "minor",
    "min": "minor",
    "aeolian": "minor",
    "naturalminor": "minor",
    "blues": "minor blues",
    "pentatonic": "major pentatonic",
    "altered": "super locrian",
}


@dataclass(frozen=True)
class Key:
    """A tonic from 0 (C) to 11, and one of Live's scale names in lower case."""

    tonic: int
    mode: str = "major"

    @property
    def scale_name(self) -> str:
        """What Live's `scale_name` must be given; it silently ignores any other spelling."""
        return _LIVE_NAMES[self.mode]

    @property
    def intervals(self) -> tuple[int, ...]:
        return SCALES[self.scale_name]

    @property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset((self.tonic + interval) % 12 for interval in self.intervals)

    @property
    def is_minor(self) -> bool:
        return 3 in self.intervals and 4 not in self.intervals

    def spell(self, pitch: int) -> str:
        """The name nearest to the key's own notes on the line of fifths: Bb in F major, A# in B major."""
        major = (self.tonic - DIATONIC_MODES.get(self.mode, 9 if self.is_minor else 0)) % 12
        sharps = (major * 7 + 5) % 12 - 5
        if sharps == 6 and self.is_minor:
            sharps = -6  # Eb minor is commoner than D# minor.
        lowest = sharps - (2 if self.is_minor else 4)  # Minor keys need their raised leading note.
        place = lowest + (pitch * 7 + 1 - lowest) % 12
        # Live has no Cb, E# or double accidentals, so stay between Gb and A#.
        place += 12 if place < -5 else -12 if place > 11 else 0
        return _FIFTHS[place % 7] + ("", "#", "b")[place // 7]

    def __str__(self) -> str:
        return f"{self.spell(self.tonic)} {self.mode}"


def tidy_name(name: str) -> str:
    """A match of NOTE_NAME as a capital with # or b."""
    accidental = name[1:].lower().strip(" -")
    return name[0].upper() + {"sharp": "#", "♯": "#", "flat": "b", "♭": "b"}.get(accidental, accidental)


def pitch_class(name: str) -> int:
    """The number, 0 to 11, of a match of NOTE_NAME."""
    name = tidy_name(name)
    return ((_FIFTHS.index(name[0]) - 1) * 7 + name.count("#") - name.count("b")) % 12


def _squeezed(name: str) -> str:
    return re.sub(r"[\s._-]|scale|mode|inished", "", name.lower().replace("♯", "#"))


_MODES = {_squeezed(mode): mode for mode in _LIVE_NAMES} | _ALIASES


def _mode(text: str) -> str | None:
    return "major" if text.strip() == "M" else _MODES.get(_squeezed(text))


def parse_mode(text: str) -> str:
    """A scale's name as people type it, as a Key's mode."""
    mode = _mode(text)
    if mode is None:
        raise MusicError(f"{quote(text.strip())} is not a scale. Use one of: {', '.join(SCALES)}.")
    return mode


def parse_key(text: str) -> Key:
    """Reads "Am", "F# dorian", "e flat minor" and the like. A bare note is major."""
    text = text.strip()
    match = re.fullmatch(rf"({NOTE_NAME})(.*)", text, re.DOTALL)
    if match is None or _mode(text):
        raise MusicError(f"{quote(text)} is not a key. Give a note and a scale, such as C major, F#m or D dorian.")
    # In "Eblues" the b is no flat, and in "BB minor" the second B is one.
    for name, rest in (match.groups(), (text[0], text[1:]), (text[:2].lower(), text[2:])):
        if (mode := _mode(rest)) and re.fullmatch(NOTE_NAME, name):
            return Key(pitch_class(name), mode)
    return Key(pitch_class(match[1]), parse_mode(match[2]))
