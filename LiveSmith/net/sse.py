"""Server-sent events: bytes in, each event's data out, and no socket anywhere."""

from __future__ import annotations

from codecs import BOM_UTF8

from .call import Fault, NetError

LARGEST_EVENT = 4 * 1024 * 1024


class EventStream:
    """Names, ids and comments are dropped: every protocol here repeats an event's name in its data."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []
        self._size = 0
        self._after_return = False

    def feed(self, piece: bytes) -> list[str]:
        if self._after_return:
            piece = piece.removeprefix(b"\n")
        self._after_return = piece.endswith(b"\r")
        events = []
        for part in piece.splitlines(keepends=True):
            self._line += part
            if self._size + len(self._line) > LARGEST_EVENT:
                raise NetError(Fault.OVERSIZED, f"{LARGEST_EVENT >> 20} MB in one event")
            if part.endswith((b"\n", b"\r")):
                line = bytes(self._line).rstrip(b"\r\n").removeprefix(BOM_UTF8)
                self._line.clear()
                if line.startswith(b"data:"):
                    self._data.append(line[5:].removeprefix(b" "))
                    self._size += len(line)
                elif not line:
                    events += self.flush()
        return events

    def flush(self) -> list[str]:
        """The event whose lines are complete. Some servers leave out the blank line after their last."""
        data, self._data, self._size = b"\n".join(self._data), [], 0
        return [data.decode("utf-8", "replace")] if data.strip() else []
