"""Rich Text, less hidden and deleted text. striprtf's own reader keeps both, and cannot pause."""

import codecs
import re
from dataclasses import dataclass, replace

from .._vendor.striprtf.striprtf import charset_map, destinations, specialchars
from .formats import Unreadable
from .writing import Steps, Text

DEEPEST = 1000
_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|[\r\n]{1,4096}|([^\\{}\r\n]{1,4096})|\\",
    re.DOTALL,
)


@dataclass
class _Group:
    passed: bool = False
    hidden: bool = False
    deleted: bool = False
    in_fonts: bool = False
    closing: str = ""
    font: int = 0
    stand_ins: int = 1
    """Characters that follow each \\u, for readers that do not know it."""


class _Reader:
    def __init__(self, out: Text) -> None:
        self._out = out
        self.groups = [_Group()]
        self._encoding = "cp1252"
        self._fonts: dict[int, str] = {}
        self._default_font = 0
        self._bytes = bytearray()
        self._owed = 0
        self._high = 0
        self._in_row = False

    @property
    def _shown(self) -> bool:
        group = self.groups[-1]
        return not (group.passed or group.hidden or group.deleted)

    def add(self, data: bytes) -> None:
        owed, self._owed = self._owed, max(0, self._owed - len(data))
        if self._shown:
            self._bytes += data[owed:]
            if len(self._bytes) > 65_536:
                self.flush()

    def flush(self) -> None:
        """Bytes gather until here, because a character may take two."""
        if self._bytes:
            self._out.write(self._bytes.decode(self._fonts.get(self.groups[-1].font, self._encoding), "replace"))
            self._bytes.clear()

    def brace(self, opens: bool) -> None:
        self.flush()
        self._owed = 0
        if not opens:
            self._out.write(self.groups.pop().closing)
        elif len(self.groups) > DEEPEST:
            raise Unreadable("The file is nested too deeply to be a document.")
        else:
            self.groups.append(replace(self.groups[-1], closing=""))

    def word(self, word: str, number: int | None) -> None:
        self.flush()
        group = self.groups[-1]
        self._owed = 0
        if word == "footnote" and len(self.groups) > 1:
            group.passed = self.groups[-2].passed
            if self._shown:
                self._out.write(" [")
                group.closing = "]"
        elif word == "*" or word in destinations:
            group.passed, group.in_fonts = True, group.in_fonts or word == "fonttbl"
        elif word == "v":
            group.hidden = number != 0
        elif word == "deleted":
            group.deleted = number != 0
        elif word == "plain":
            group.hidden, group.deleted, group.font = False, False, self._default_font
        elif number is None:
            if self._shown:
                self._sign(word)
        elif word == "u":
            self._owed = group.stand_ins
            self._unit(number & 0xFFFF)
        elif word == "uc":
            group.stand_ins = max(0, number)
        elif word == "f":
            group.font = number
        elif word == "deff":
            group.font = self._default_font = number
        elif word == "ansicpg" and _is_known(f"cp{number}"):
            self._encoding = f"cp{number}"
        elif word == "fcharset" and group.in_fonts and _is_known(charset_map.get(number, "?")):
            self._fonts[group.font] = charset_map[number]

    def _unit(self, unit: int) -> None:
        high, self._high = self._high, unit if 0xD800 <= unit < 0xDC00 else 0
        if self._shown and not self._high:
            units = (high, unit) if high else (unit,)
            self._out.write(b"".join(each.to_bytes(2) for each in units).decode("utf-16-be", "replace"))

    def _sign(self, word: str) -> None:
        if word == "intbl" and not self._in_row:
            self._in_row = True
            self._out.begin_row()
        elif word == "row" and self._in_row:
            self._in_row = False
            self._out.end_row()
        elif word in ("cell", "nestcell"):
            self._out.end_cell()
        elif word in ("par", "sect", "page", "row", "\n", "\r"):
            self._out.end_line()
        elif word != "-":
            self._out.write(specialchars.get(word, ""))


def _is_known(encoding: str) -> bool:
    try:
        return bool(codecs.lookup(encoding))
    except LookupError:
        return False


def read(data: bytes, out: Text) -> Steps:
    reader, position, count = _Reader(out), data.index(b"{") + 1, 0
    while reader.groups and (token := _TOKEN.match(data, position)):
        position = token.end()
        word, number, code, symbol, brace, plain = token.groups()
        if word == b"bin":
            position += max(0, int(number or 0))
        elif symbol in (b"\\", b"{", b"}"):
            reader.add(symbol)
        elif word or symbol:
            reader.word((word or symbol).decode("latin-1"), int(number) if number else None)
        elif brace:
            reader.brace(brace == b"{")
        elif code or plain:
            reader.add(plain or bytes([int(code, 16)]))
        count += 1 + len(token[0]) // 256
        if count > 200:
            count = 0
            yield
    if reader.groups:
        raise ValueError("it ends too soon")
