"""Text and code, in UTF-8 or UTF-16."""

import codecs
import io

from .formats import Unreadable
from .writing import Steps, Text

PIECE = 32_768
UNKNOWN = "The file has binary data (NUL bytes), and is no document, MIDI, image or audio that can be attached."


def read(data: bytes, out: Text) -> Steps:
    # Without a mark, UTF-16 shows in the zero byte of each Latin letter. A stray one in UTF-8 must not pass for that.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif abs(odd - even) * 8 > min(len(data), 4096) + 8:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    else:
        encoding = "utf-8-sig"
    stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    try:
        while piece := stream.read(PIECE):
            if "\0" in piece:
                raise Unreadable(UNKNOWN)
            out.write(piece)
            yield
    except UnicodeDecodeError:
        if b"\0" in data[:PIECE]:
            raise Unreadable(UNKNOWN) from None
        raise Unreadable('This is not text in UTF-8 or UTF-16. Save it as UTF-8: in Excel, "CSV UTF-8".') from None
