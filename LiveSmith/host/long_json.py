"""JSON that may run to megabytes, written and read between breaths, since `json` itself cannot pause."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from .tasks import breathe

SLICE = 32 * 1024
"""Characters that `json` is given at once, and that pass between two breaths."""
_VALUE = 128
"""One value costs about as much as so many characters."""
_ASCII = json.JSONEncoder()
_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_RUN = re.compile(r'(?:[^"\\]{1,64}|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.){1,512}')
"""Part of a string, which ends inside neither an escape nor a surrogate pair."""


async def dump(value: Any, encoder: json.JSONEncoder = _ASCII, scrub: Callable[[str], str] | None = None) -> bytes:
    return b"".join(await dump_pieces(value, encoder, scrub))


async def dump_pieces(
    value: Any, encoder: json.JSONEncoder = _ASCII, scrub: Callable[[str], str] | None = None, size: int = 8 * SLICE
) -> list[bytes]:
    """An iterator becomes an array, made an item at a time. `scrub` is applied to every string, keys included."""
    pieces: list[bytes] = []
    pending, spent = bytearray(), 0
    for text in _fragments(value, encoder, scrub):
        # Half a surrogate pair, which a cut emoji leaves, is refused by providers even when escaped.
        pending += text.encode("utf-8", "replace")
        while len(pending) > size:
            pieces.append(bytes(pending[:size]))
            del pending[:size]
        if (spent := spent + len(text) + _VALUE) > SLICE:
            spent = 0
            await breathe()
    return [*pieces, bytes(pending)]


def _fragments(value: Any, encoder: json.JSONEncoder, scrub: Callable[[str], str] | None) -> Iterator[str]:
    if _room_after(value, SLICE, scrub) >= 0:
        yield encoder.encode(value)
    elif isinstance(value, str):
        value = scrub(value) if scrub else value
        yield '"'
        for start in range(0, len(value), SLICE):
            yield encoder.encode(value[start : start + SLICE])[1:-1]
        yield '"'
    else:
        is_object = isinstance(value, dict)
        yield "{" if is_object else "["
        for index, each in enumerate(value):
            if index:
                yield encoder.item_separator
            if is_object:
                yield from _fragments(each if isinstance(each, str) else encoder.encode(each), encoder, scrub)
                yield encoder.key_separator
            yield from _fragments(value[each] if is_object else each, encoder, scrub)
        yield "}" if is_object else "]"


def _room_after(value: Any, room: int, scrub: Callable[[str], str] | None) -> int:
    """Below zero if `json` cannot be given it whole."""
    if isinstance(value, str):
        return -1 if len(value) > room or (scrub and scrub(value) != value) else room - len(value)
    if isinstance(value, (dict, list, tuple)):
        room -= _VALUE * len(value)
        for each in (*value, *value.values()) if room >= 0 and isinstance(value, dict) else value:
            if room < 0:
                break
            room = _room_after(each, room, scrub)
        return room
    return -1 if hasattr(value, "__next__") else room


async def load_object(data: bytes | str) -> dict[str, Any] | None:
    """None if it is not JSON, or holds anything else."""
    try:
        value = await load(data)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


async def load(data: bytes | str) -> Any:
    """As `json.loads`, but that too deep a nesting is a ValueError like any other fault."""
    try:
        if len(data) <= SLICE:
            return json.loads(data)
        reader = _Reader(data if isinstance(data, str) else data.decode(json.detect_encoding(data), "surrogatepass"))
        await breathe()
        value = await reader.value()
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None
    if reader.next():
        raise ValueError("There is more after the JSON.")
    return value


class _Reader:
    """Gives `json` each value that fits in a slice, and takes the others apart."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = self._spent = 0

    def next(self) -> str:
        """The character ahead, past any space."""
        self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
        return self._text[self._at : self._at + 1]

    def _takes(self, sign: str) -> bool:
        found = self.next() == sign
        self._at += found
        return found

    def _expect(self, sign: str) -> None:
        if not self._takes(sign):
            raise ValueError(f"The JSON lacks {sign} at character {self._at}.")

    async def value(self) -> Any:
        if self._spent > SLICE:
            self._spent = 0
            await breathe()
        opening = self.next()
        try:
            value, length = _DECODER.raw_decode(self._text[self._at : self._at + SLICE])
        except ValueError:
            if opening not in ('"', "[", "{"):
                raise
            self._at, self._spent = self._at + 1, self._spent + SLICE
            return await {'"': self._string, "[": self._array, "{": self._object}[opening]()
        self._at, self._spent = self._at + length, self._spent + length + _VALUE
        return value

    async def _string(self) -> str:
        parts = []
        while run := _RUN.match(self._text, self._at):
            parts.append(json.loads(f'"{run[0]}"'))
            self._at = run.end()
            await breathe()
        self._expect('"')
        return "".join(parts)

    async def _array(self) -> list[Any]:
        items: list[Any] = []
        while not self._takes("]"):
            if items:
                self._expect(",")
            items.append(await self.value())
        return items

    async def _object(self) -> dict[str, Any]:
        members: dict[str, Any] = {}
        while not self._takes("}"):
            if members:
                self._expect(",")
            if not isinstance(key := await self.value(), str):
                raise ValueError(f"The JSON lacks a key before character {self._at}.")
            self._expect(":")
            members[key] = await self.value()
        return members
