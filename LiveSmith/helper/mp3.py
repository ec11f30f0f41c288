"""An MP3 need not state its length. The decoder then guesses it from the first frame, and reads no further."""

import io
import os
from pathlib import Path
from typing import Any, BinaryIO

_KILOBITS = (
    (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
    (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
)
"""For MPEG-2 and for MPEG-1."""
_RATES = (44100, 48000, 32000, 0)
_RATE_DIVISORS = (4, 0, 2, 1)
_DECODER_DELAY = 529
_SEARCH = 1 << 16


def states_length(file: BinaryIO) -> bool:
    file.seek(_first_frame(file))
    frame = file.read(64)
    return b"Xing" in frame or b"Info" in frame


def _first_frame(file: BinaryIO) -> int:
    file.seek(0)
    head, start = file.read(10), 0
    if head[:3] == b"ID3":
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
    return _next_frame(file, start)


def _next_frame(file: BinaryIO, start: int) -> int:
    """Where two frames follow each other, since any bytes may look like one. The file's end if there is none near."""
    file.seek(start)
    piece = file.read(_SEARCH)
    at = piece.find(0xFF)
    while at >= 0:
        if (size := _size(piece[at : at + 4])) and _size(piece[at + size : at + size + 4]):
            return start + at
        at = piece.find(0xFF, at + 1)
    return file.seek(0, os.SEEK_END)


def _size(header: bytes) -> int:
    """Of the Layer III frame that starts so, or 0 if none does."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version, rate = header[1] >> 3 & 3, _RATES[header[2] >> 2 & 3]
    bits = 1000 * _KILOBITS[version == 3][header[2] >> 4] * _RATE_DIVISORS[version]
    return (144 if version == 3 else 72) * bits // rate + (header[2] >> 1 & 1) if bits and rate else 0


def with_length(path: Path) -> io.RawIOBase | None:
    """The file, behind a Xing frame that gives the number of its frames. None if they cannot be counted."""
    with path.open("rb") as file:
        place = start = _first_frame(file)
        file.seek(start)
        first, count = file.read(4), 0
        while file.seek(place) >= 0 and (header := file.read(4)):
            size = _size(header)
            place, count = place + size if size else _next_frame(file, place), count + bool(size)
    if not count:
        return None
    header = bytes([0xFF, first[1] | 1, 0xE0 | first[2] & 0x0C, first[3]])  # No checksum, and the highest bit rate.
    mono, mpeg1 = first[3] >> 6 == 3, first[1] >> 3 & 3 == 3
    side_information = bytes(((17, 9), (32, 17))[mpeg1][mono])
    # The decoder drops its own delay from a file with a length. One silent frame is added for it to drop instead.
    dropped = ((1152 if mpeg1 else 576) - _DECODER_DELAY) << 12 | _DECODER_DELAY
    tag = b"Xing" + (1).to_bytes(4) + (count + 1).to_bytes(4) + b"LAME3.100".ljust(21, b"\0") + dropped.to_bytes(3)
    frames = header + side_information + tag, header
    return _Prefixed(b"".join(frame.ljust(_size(header), b"\0") for frame in frames), path, start)


class _Prefixed(io.RawIOBase):
    def __init__(self, prefix: bytes, path: Path, start: int) -> None:
        self._prefix, self._file, self._shift, self._place = prefix, io.FileIO(path), start - len(prefix), 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = offset + (0, self._place, self._file.seek(0, os.SEEK_END) - self._shift)[whence]
        return self._place

    def readinto(self, buffer: Any) -> int:
        data = self._prefix[self._place : self._place + len(buffer)]
        self._file.seek(self._place + len(data) + self._shift if len(data) < len(buffer) else 0)
        data += self._file.read(len(buffer) - len(data))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()
