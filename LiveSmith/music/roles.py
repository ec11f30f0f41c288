"""What part a track plays, from its name, its instrument, its clips' names and its notes, in that order of trust."""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise

from .notes import Note

SEPARATOR = " - "
SHORT = 3
"""Words up to which a name that says its part reads at a glance."""
BASS_TOP = 48
CHORD_SPREAD = 1 / 8


class Category(Enum):
    """A label and a colour. Of two that one name suggests the earlier wins: a lead vocal, a bass guitar."""

    VOCAL = "Vocal", "pink"
    BASS = "Bass", "purple"
    DRUMS = "Drums", "red"
    GUITAR = "Guitar", "brown"
    KEYS = "Keys", "yellow"
    WINDS = "Winds", "orange"
    STRINGS = "Strings", "green"
    PAD = "Pad", "teal"
    LEAD = "Lead", "cyan"
    CHORDS = "Chords", "lime"
    FX = "FX", "grey"
    SYNTH = "Synth", "blue"
    SAMPLE = "Sample", "magenta"

    def __init__(self, label: str, color: str) -> None:
        self.label, self.color = label, color


def _vocabulary(words: dict[Category, str]) -> dict[str, Category]:
    return {word: category for category, text in words.items() for word in text.split()}


_NAMES = _vocabulary(
    {
        Category.VOCAL: "vocal vox voc voice choir bv adlib acapella rap",
        Category.BASS: "bass bassline subbass reese",
        Category.DRUMS: "drum kick snare hat hihat hh clap rim tom crash ride cymbal perc percussion shaker conga "
        "bongo tambourine cowbell",
        Category.GUITAR: "guitar gtr banjo ukulele",
        Category.KEYS: "keys piano rhodes wurli wurlitzer organ clav clavinet harpsichord",
        Category.WINDS: "winds brass horn trumpet trombone tuba sax saxophone flute clarinet oboe",
        Category.STRINGS: "string violin viola cello harp",
        Category.PAD: "pad drone",
        Category.LEAD: "lead melody",
        Category.CHORDS: "chord stab",
        Category.FX: "fx sfx riser sweep impact noise crackle foley ambience",
        Category.SYNTH: "synth arp pluck",
        Category.SAMPLE: "sample",
    }
)
# Too loose for a clip's name, which is often a file's or a section's.
_HINTS = _vocabulary({Category.BASS: "sub", Category.DRUMS: "beat kit top bd sd"})
# These say what makes the sound, so the notes know better.
_SYNTHS = _vocabulary(
    {
        Category.SYNTH: "analog drift meld operator wavetable serum vital diva massive sylenth pigments juno jupiter "
        "moog prophet buchla minifreak microfreak modular"
    }
)
_UNNAMED = ("midi", "audio", "group")


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return re.findall(r"[^\W\d_]+", re.sub(r"bass[ _-]?drum", "kick", spaced))


def _said(name: str, vocabulary: dict[str, Category] = _NAMES) -> Category | None:
    words = _words(name) + _words(name.lower()) * (vocabulary is _SYNTHS)  # MiniFreak is one word.
    found = {vocabulary.get(word) or vocabulary.get(word.removesuffix("s")) for word in words}
    return next((category for category in Category if category in found), None)


def _commonest(categories: Sequence[Category | None]) -> Category | None:
    """If more than half agree."""
    return next((each for each in Category if 2 * categories.count(each) > len(categories)), None)


def from_name(name: str) -> Category | None:
    """A label that tidying has put in front decides, which is why a second run agrees with the first."""
    labelled = (category for category in Category if name.startswith(category.label + SEPARATOR))
    return next(labelled, None) or _said(name) or (None if _said(name, _SYNTHS) else _said(name, _HINTS))


def classify(
    name: str, instrument: str = "", pads: Sequence[str] = (), clips: Sequence[str] = (), notes: Sequence[Note] = ()
) -> Category | None:
    """None where there is nothing to go by. `notes` are those of one clip."""
    sliced = bool(pads) and all(_words(pad) == ["slice"] for pad in pads)
    return (
        from_name(name)
        or (Category.DRUMS if pads and not sliced else None)
        or _said(instrument)
        or _commonest([_said(clip) for clip in clips if clip])
        or (Category.SAMPLE if sliced else None)
        or _from_notes(notes)
        or _said(f"{name} {instrument}", _SYNTHS)
    )


def classify_group(name: str, members: Sequence[Category | None]) -> Category | None:
    return from_name(name) or _commonest(members)


def _from_notes(notes: Sequence[Note]) -> Category | None:
    sounding = sorted((note for note in notes if not note.mute), key=lambda note: note.start)
    if len({note.pitch for note in sounding}) < 2:
        return None  # One repeated note triggers a sample, which could be anything.
    hits = 1 + sum(after.start - before.start > CHORD_SPREAD for before, after in pairwise(sounding))
    if len(sounding) >= 2.5 * hits:
        return Category.CHORDS
    if len(sounding) >= 1.25 * hits:
        return None
    low = sum(note.pitch < BASS_TOP for note in sounding)
    return Category.BASS if 2 * low > len(sounding) else Category.LEAD


def tidy_name(name: str, category: Category) -> str | None:
    """The name with its part in front, or None if it needs nothing. Only Live's own placeholder is ever replaced."""
    if name.casefold() in _UNNAMED:
        return category.label
    short = len(re.findall(r"[^\W_]+", name)) <= SHORT
    if name.startswith(category.label + SEPARATOR) or (short and from_name(name) is category):
        return None
    return f"{category.label}{SEPARATOR}{name}"
