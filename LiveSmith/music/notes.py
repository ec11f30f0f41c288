"""A MIDI note as Live stores it, with Live's note names and its rule for notes that collide."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

TICKS = 960  # to a beat: the resolution of everything written as text
EPSILON = 1e-5  # beats; Live reads triplets and tenths back rounded
MAX_NOTES = 50_000  # that one text or transform may make
PITCHES = range(128)
PITCH_RANGE = "notes run from C-2 to G8, and C3 is middle C"
PITCH_NAME = r"[a-g][#b]{0,2}-?[0-9]{1,2}"
NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{1,20})?|\.[0-9]{1,20})"

_NAMES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
_PITCH = re.compile(r"([a-g])([#b]{0,2})(-?[0-9]{1,2})", re.IGNORECASE)
_TYPED = str.maketrans(
    {"♯": "#", "♭": "b", "\N{MULTIPLICATION SIGN}": "*", "·": ".", "•": "."}
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("`♮\u200b\ufe0f\ufeff", "")
)
_ASIDE = re.compile(r"//.*|(?<!\S)#(?!\S).*|^\s*+#.*|^\s*+(?:```|~~~)[A-Za-z]*\s*+$")


class MusicError(ValueError):
    """A fault in what was asked for; the message says how to repair it."""


@dataclass(frozen=True, slots=True)
class Note:
    """Times are in quarter notes from the clip's 1|1, whatever the meter."""

    pitch: int
    start: float
    duration: float
    velocity: float = 100
    mute: bool = False
    probability: float = 1.0
    velocity_deviation: float = 0
    release_velocity: float = 64
    id: int | None = field(default=None, compare=False)

    @property
    def end(self) -> float:
        return self.start + self.duration


def pitch_name(pitch: int) -> str:
    return f"{_NAMES[pitch % 12]}{pitch // 12 - 2}"


def parse_pitch(text: str | int) -> int:
    """A note name in any case, with sharps or flats, or a MIDI number."""
    word = as_typed(str(text)).strip()
    if match := _PITCH.fullmatch(word):
        letter, signs, octave = match.groups()
        shift = sum(1 if sign == "#" else -1 for sign in signs)
        pitch = _NAMES.index(letter.upper()) + shift + (int(octave) + 2) * 12
    elif re.fullmatch(r"[0-9]{1,3}", word):
        pitch = int(word)
    else:
        raise MusicError(f"{quote(word)} is not a note. Write a name with its octave, such as C3, F#2 or Bb-1.")
    if pitch not in PITCHES:
        raise MusicError(f"{quote(word)} is out of range: {PITCH_RANGE}.")
    return pitch


def as_typed(text: str) -> str:
    """Typographic signs as the keys that they stand for, without Markdown's backticks."""
    return unicodedata.normalize("NFKC", text).translate(_TYPED)


def statements(text: str) -> Iterator[tuple[int, str]]:
    """What lies between line ends and semicolons, with its line's number. Comments and code fences are left out."""
    for number, line in enumerate(text.lstrip("\ufeff").replace("\\n", "\n").splitlines(), 1):
        for part in as_typed(_ASIDE.sub("", line)).split(";"):
            if statement := " ".join(part.split()):
                yield number, statement


def quote(text: object) -> str:
    """What the caller wrote, short enough for an error message."""
    word = str(text)
    return f'"{word}"' if len(word) <= 40 else f'"{word[:37]}..."'


def settle(notes: Iterable[Note]) -> list[Note]:
    """What Live keeps of these notes, ordered by start and pitch.

    Of two at one pitch and start the later in the list wins, and a note ends where the next of its pitch begins.
    """
    kept: list[Note] = []
    rank = -1
    for index, note in sorted(enumerate(notes), key=lambda pair: (pair[1].pitch, pair[1].start)):
        if kept and (last := kept[-1]).pitch == note.pitch:
            if note.start - last.start < EPSILON:
                if index > rank:
                    kept[-1], rank = note, index
                continue
            if last.end > note.start + EPSILON:
                kept[-1] = replace(last, duration=note.start - last.start)
        kept.append(note)
        rank = index
    return sorted(kept, key=lambda note: (note.start, note.pitch))
