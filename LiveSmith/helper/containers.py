"""What a file's own structure says about it. The decoder reads half a file as if it were whole."""

import os
from typing import BinaryIO, Literal

_UNKNOWN_SIZE = 0x7FFF0000
"""A program that writes to a pipe cannot go back to the header, and leaves a size from here up, or none."""
_LARGEST_OGG_PAGE = 65307
_MOST_CHUNKS = 1000


def is_cut_short(file: BinaryIO) -> bool:
    size, head = file.seek(0, os.SEEK_END), _read(file, 0, 12)
    if head[:4] == b"RIFF" and head[8:] == b"WAVE":
        return _lacks_chunk(file, size, b"data", "little")
    if head[:4] == b"FORM" and head[8:11] == b"AIF":
        return _lacks_chunk(file, size, b"SSND", "big")
    if head[:4] == b"RF64":
        return int.from_bytes(_read(file, 28, 8), "little") > size
    return head[:4] == b"OggS" and _lacks_last_page(_read(file, max(0, size - _LARGEST_OGG_PAGE), _LARGEST_OGG_PAGE))


def _lacks_chunk(file: BinaryIO, size: int, name: bytes, order: Literal["little", "big"]) -> bool:
    place = 12
    for _ in range(_MOST_CHUNKS):
        header = _read(file, place, 8)
        length = int.from_bytes(header[4:], order)
        if len(header) < 8 or header[:4] == name:
            return len(header) < 8 or (place + 8 + length > size + 1 and length < _UNKNOWN_SIZE)
        if not header[:4].isascii() or min(header[:4]) < 32:  # Odd padding, which the decoder can find its way past.
            break
        place += 8 + length + length % 2
    return False


def _lacks_last_page(tail: bytes) -> bool:
    """A recorder may leave the last page unmarked, so only a page that breaks off counts."""
    page = tail[tail.rfind(b"OggS\0") :]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def why_unreadable(file: BinaryIO, name: str) -> str:
    head = _read(file, 0, 512)
    if not head:
        return f"The file of {name} is empty. If it is in a cloud folder, download it first."
    if head[8:12] == b"AIFC" and b"able" in head:
        return f"{name} is a protected sample from a Live Pack, which only Live can decode. Record or bounce it first."
    if head[4:8] == b"ftyp":
        return (
            f"{name} is AAC, ALAC or video, which cannot be decoded here. Convert it to WAV, or crop its clip in Live."
        )
    return f"{name} is damaged, or is not WAV, AIFF, FLAC, MP3 or Ogg."


def _read(file: BinaryIO, start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)
