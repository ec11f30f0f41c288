"""Text and code, in UTF-8 or UTF-16."""

import codecs
import io

from .formats import Unreadable
from .writing import Steps, Text

PIECE = 65_536
UNKNOWN = "This kind of file cannot be attached. Text, documents, MIDI, images and audio can."


def read(data: bytes, out: Text) -> Steps:
    # Without a mark, UTF-16 shows in the zero bytes of its spaces and line ends. Text in UTF-8 has none.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    else:
        encoding = "utf-16-le" if odd > 4 * even else "utf-16-be" if even > 4 * odd else "utf-8-sig"
    stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    try:
        while piece := stream.read(PIECE):
            if "\0" in piece or "\1" in piece:
                raise Unreadable(UNKNOWN)
            out.write(piece)
            yield
    except UnicodeDecodeError:
        if b"\0" in data[:PIECE]:
            raise Unreadable(UNKNOWN) from None
        raise Unreadable('This is not text in UTF-8 or UTF-16. Save it as UTF-8: in Excel, "CSV UTF-8".') from None
