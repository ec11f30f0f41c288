"""Server-sent events: bytes in, each event's data out, and no socket anywhere."""

from __future__ import annotations

from codecs import BOM_UTF8

from .call import Fault, NetError

LARGEST_EVENT = 4 * 1024 * 1024


class EventStream:
    """Names and comments are dropped: every protocol here repeats an event's name in its data."""

    def __init__(self, largest: int = LARGEST_EVENT) -> None:
        self.last_id = ""
        self.retry = 1.0
        """Seconds to wait before the stream is resumed."""
        self._largest = largest
        self._id = ""
        self._line = bytearray()
        self._data: list[str] = []
        self._size = 0
        self._after_return = False

    def feed(self, piece: bytes) -> list[str]:
        if self._after_return:
            piece = piece.removeprefix(b"\n")
        self._after_return = piece.endswith(b"\r")
        events = []
        for part in piece.splitlines(keepends=True):
            self._line += part
            if self._size + len(self._line) > self._largest:
                raise NetError(Fault.OVERSIZED, f"{self._largest >> 20} MB in one event")
            if part.endswith((b"\n", b"\r")):
                # It is trimmed in place, since a line can run to megabytes.
                line, self._line = self._line, bytearray()
                del line[-2 if line.endswith(b"\r\n") else -1 :]
                del line[: len(BOM_UTF8) * line.startswith(BOM_UTF8)]
                if line.startswith(b"data:"):
                    self._size += len(line)
                    del line[: 5 + line.startswith(b" ", 5)]
                    self._data.append(line.decode("utf-8", "replace"))
                elif line.startswith(b"id:"):
                    self._id = line[3:].strip().decode("utf-8", "replace")
                elif line.startswith(b"retry:") and line[6:].strip().isdigit() and len(line) < 16:
                    self.retry = int(line[6:]) / 1000
                elif not line:
                    events += self.flush()
        return events

    def resumed(self) -> EventStream:
        """For the next response. An event that was cut short is dropped, and will be sent again."""
        stream = EventStream(self._largest)
        stream.last_id, stream.retry = self.last_id, self.retry
        return stream

    def flush(self) -> list[str]:
        """The event whose lines are complete. Some servers leave out the blank line after their last."""
        self.last_id = self._id or self.last_id
        data, self._data, self._size = "\n".join(self._data), [], 0
        return [data] if data and not data.isspace() else []
