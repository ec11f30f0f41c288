"""The marks that follow a note (length, velocity, chance, mute), read and written."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ..notes import NUMBER, TICKS, MusicError, quote
from ..time import MAX_BARS

Marks = Mapping[str, float]

WHOLE = 4 * TICKS
STEP = WHOLE // 16  # a lane's step, and the length of its hits, unless it says otherwise
ACCENTS = {"X": 127, "o": 50}
SEVENTHS = range(108, 120)  # C7 to B7, whose names are far more often meant as chords

_EXACT = re.compile(r"\.[0-9]{7}")

_MARK = re.compile(
    rf"/(?P<value>[0-9]{{1,3}})(?P<kind>t|\.{{0,2}})(?![0-9])|:(?P<beats>{NUMBER})(?!/)"
    rf"|v(?P<velocity>{NUMBER})(?:-(?P<reach>-?{NUMBER}))?|p(?P<chance>{NUMBER}%?)|off(?P<release>{NUMBER})|muted?",
    re.IGNORECASE,
)
_KINDS = {"": 1, ".": 3 / 2, "t": 2 / 3, "..": 7 / 4}
# Rarer values turn up only by chance in played notes, where they would read as meant.
_VALUES = {
    round(WHOLE / value * _KINDS[kind]): f"/{value}{kind}"
    for kind, values in {"": (1, 2, 4, 8, 16, 32), ".": (1, 2, 4, 8), "t": (2, 4, 8, 16)}.items()
    for value in values
}


@lru_cache(maxsize=4096)
def parse_marks(text: str, beat: int) -> Marks:
    """Lengths come back in ticks, of which `beat` make one beat of the meter."""
    marks: dict[str, float] = {}
    at, kinds = 0, set()
    while at < len(text):
        match = _MARK.match(text, at)
        if not match:
            raise MusicError(
                f"{quote(text[at:])} is not a mark. Write a note value (/8, /8., /8t) or beats (:1.5), "
                "then any of v90, v80-110, p50%, mute. There are no ties: give a note its whole length."
            )
        if (kind := text[at].lower()) in kinds:
            raise MusicError(f"{quote(text)} has two marks of one kind. Keep one; there are no ties.")
        kinds.add(kind)
        marks.update(_mark(match, beat))
        at = match.end()
    return marks


def _mark(match: re.Match[str], beat: int) -> Marks:
    if match["value"]:
        step = WHOLE / _within(match["value"], 1, 256, "A note value") * _KINDS[match["kind"].lower()]
        return {"length": step, "step": step}
    if match["beats"]:
        beats = _within(match["beats"], 0.51 / beat, MAX_BARS, "A length in beats")
        return {"length": as_written(beats * beat, match["beats"])}
    if match["velocity"]:
        if re.fullmatch(r"1\.0+", match["velocity"]):
            raise MusicError("Velocity is not a fraction. Write v127 for the loudest, or v1.")
        velocity = _within(match["velocity"], 1, 127, "Velocity")
        reach = _within(match["reach"] or str(velocity), velocity - 127, velocity + 127, "The end of this range")
        return {"velocity": velocity, "deviation": reach - velocity}
    if chance := match["chance"]:
        if chance == "1":
            raise MusicError("Write p100% or p1%.")
        is_fraction = not chance.endswith("%") and float(chance) <= 1
        return {"probability": float(chance) if is_fraction else _within(chance.rstrip("%"), 0, 100, "Chance") / 100}
    if match["release"]:
        return {"release": _within(match["release"], 0, 127, "Release velocity")}
    return {"mute": True}


def as_written(ticks: float, number: str) -> float:
    """A short decimal stands for the nearest tick, as .333 does for a triplet. One of seven places or more is exact."""
    return round(ticks, 8) if _EXACT.search(number) else round(ticks)


def _within(text: str, low: float, high: float, what: str) -> float:
    value = float(text)
    if not low <= value <= high:
        raise MusicError(f"{what} runs from {low:.3g} to {high:g}.")
    return int(value) if value.is_integer() else value


@lru_cache(maxsize=8192)
def decimal(ticks: int, beat: int) -> str:
    """The fewest digits of a beat that read back as this tick."""
    texts = (f"{ticks / beat:.{places}f}" for places in range(5))
    return next(text for text in texts if abs(float(text) * beat - ticks) < 0.499).lstrip("0")


def length_mark(ticks: int, beat: int) -> str:
    return _VALUES.get(ticks) or f":{decimal(ticks, beat)}"
