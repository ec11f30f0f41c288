"""What a transform knows of its clip, and how it takes its arguments from the words after its name."""

import re
from dataclasses import dataclass

from ..notes import NUMBER, MusicError, quote
from ..pads import Pads
from ..time import Meter, parse_length

SIGNED = rf"[-+]?{NUMBER}"
LENGTH = rf"(?:{NUMBER}(?:/[0-9]{{1,3}})? ?(?:ms|beats?|bars?)|[0-9]{{1,3}}/[0-9]{{1,3}}(?:th)?(?: ?triplets?|[td.])?)"

_FILLER = re.compile(r"\b(?:by|to|of|at|in|the|with|and|amount|strength|grid|timing|time|notes?)\b|[,=]")


@dataclass(frozen=True)
class Context:
    """`root` and `scale` are the Set's; `start` and `end` are the clip's range, or None to go by its notes."""

    meter: Meter = (4, 4)
    tempo: float = 120
    pads: Pads | None = None
    root: int = 0
    scale: tuple[int, ...] = (0, 2, 4, 5, 7, 9, 11)
    start: float | None = None
    end: float | None = None

    def length(self, text: str) -> float:
        if text.endswith("ms"):
            if "/" in text:
                raise MusicError(f"{quote(text)} is not a time. Write one such as 10ms.")
            return float(text[:-2]) / 60_000 * self.tempo
        return parse_length(text, self.meter)


class Arguments:
    """Each argument is found by its shape, so that order does not matter, and none is ever ignored."""

    def __init__(self, text: str, context: Context) -> None:
        self._text = text
        self.context = context

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.search(rf"(?<![^\s,=])(?:{pattern})(?![^\s,])", self._text, re.IGNORECASE)
        if match:
            self._text = f"{self._text[: match.start()]} {self._text[match.end() :]}"
        return match

    def need(self, pattern: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise MusicError("An argument is missing or has no unit.")

    def refuse(self, pattern: str, advice: str) -> None:
        """For a word that is filler elsewhere, and would change the meaning here."""
        if self.take(pattern):
            raise MusicError(advice)

    def either_way(self) -> None:
        self._text = re.sub(r"±|\+/?-", " ", self._text)

    def length(self, default: float | None = None, label: str = "") -> float:
        pattern = rf"{label}({LENGTH})"
        match = self.need(pattern) if default is None else self.take(pattern)
        return self.context.length(match[1].lower()) if match else default or 0

    def grid(self) -> float:
        grid = self.length(0.25)
        if grid < 1 / 64:
            raise MusicError("The finest grid is 1/256.")
        return grid

    def number(self, pattern: str, low: float, high: float, default: float | None = None) -> float:
        match = self.need(pattern) if default is None else self.take(pattern)
        value = float(match[1]) if match else default or 0
        if not low <= value <= high:
            raise MusicError(f"{value:g} is outside {low:g} to {high:g}.")
        return value

    def percent(self, low: float, high: float, default: float | None = None) -> float:
        return self.number(rf"({NUMBER}) ?%", low, high, default) / 100

    def rest(self) -> str:
        text, self._text = " ".join(self._text.split()), ""
        return text

    def finish(self) -> None:
        if left := _FILLER.sub("", self.rest().lower()).strip():
            raise MusicError(f"{quote(left)} is not understood.")
