"""Text and code, in UTF-8 or UTF-16."""

import io

from .formats import Unreadable, encoding_of
from .writing import Steps, Text

PIECE = 32_768
UNKNOWN = "The file has binary data (NUL bytes), and is no document, MIDI, image or audio that can be attached."


def read(data: bytes, out: Text) -> Steps:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding_of(data))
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
