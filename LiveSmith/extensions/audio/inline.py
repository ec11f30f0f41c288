"""Takes base64 out of a JSON file that is too large to parse whole. It runs on a worker."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

PIECE = 128 * 1024
LARGEST_REST = 2 * 1024 * 1024
MOST_FILES = 64
_OPENING = re.compile(rb'"data"\s{0,20}:\s{0,20}"')
_LONGEST_OPENING = 48
_LONGEST_ESCAPE = len(r"\u003d")


def lift(source: Path, stem: Path, park: Callable[[], None]) -> object:
    """The document, with each "data" replaced by a number N and decoded into the file `stem`.N. Raises ValueError."""
    rest, held, count = bytearray(), b"", 0
    with source.open("rb") as file:

        def read() -> bytes:
            park()
            return file.read(PIECE)

        pieces = iter(read, b"")
        for piece in pieces:
            held += piece
            while match := _OPENING.search(held):
                if (count := count + 1) > MOST_FILES:
                    raise ValueError("too many files")
                rest += held[: match.end()] + str(count).encode()
                held = _decode(held[match.end() :], pieces, stem.with_suffix(f".{count}"))
            rest += held[:-_LONGEST_OPENING]
            held = held[-_LONGEST_OPENING:]
            if len(rest) > LARGEST_REST:
                raise ValueError("too large")
    return json.loads(rest + held)


def _decode(held: bytes, pieces: Iterator[bytes], target: Path) -> bytes:
    """Returns what has been read from the closing quote on."""
    digits = b""
    with target.open("wb") as file:
        while True:
            end = held.find(b'"')
            cut = end if end >= 0 else held.rfind(b"\\", -_LONGEST_ESCAPE)
            text, held = (held, b"") if cut < 0 else (held[:cut], held[cut:])
            if b"\\" in text:
                text = json.loads(b'"' + text + b'"').encode()
            digits += text.translate(None, b"\r\n=")
            whole = len(digits) if end >= 0 else len(digits) // 4 * 4
            file.write(base64.urlsafe_b64decode(digits[:whole] + b"=="))
            digits = digits[whole:]
            if end >= 0:
                return held
            if not (piece := next(pieces, b"")):
                raise ValueError("cut short")
            held += piece
