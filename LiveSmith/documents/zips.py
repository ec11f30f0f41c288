"""What must be known of a ZIP before `zipfile` is given it, or one of its entries."""

from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED

STREAMED = (ZIP_STORED, ZIP_DEFLATED)
"""The other methods expand all that they are given at once."""
ENCRYPTED = 0x1
_LONGEST_END = 66_000


def directory_size(file: BinaryIO) -> tuple[int, int] | None:
    """Its entries and its bytes, which `zipfile` reads in one go. None if the file does not end as a ZIP does."""
    file.seek(max(0, file.seek(0, 2) - _LONGEST_END))
    tail = file.read()
    if (end := tail.rfind(b"PK\x05\x06")) < 0:
        return None
    # In a Zip64 file the record before it is the one that counts.
    wide, plain = tail[max(0, end - 76) : max(0, end - 20)], tail[end:]
    entries, size = (wide[32:40], wide[40:48]) if wide.startswith(b"PK\x06\x06") else (plain[10:12], plain[12:16])
    return int.from_bytes(entries, "little"), int.from_bytes(size, "little")
