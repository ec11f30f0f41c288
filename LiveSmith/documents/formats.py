"""The formats that can be attached. A file is known by its first bytes, because names mislead."""

import codecs
import re
from enum import StrEnum, auto

HEAD = 64
"""Bytes that tell the formats apart."""


class Unreadable(Exception):
    """The message is for the user, who is shown it after the file's name."""


class NoXmlParser(Exception):
    """This Python was built without expat."""


class Kind(StrEnum):
    TEXT = auto()
    DOCUMENT = auto()
    PDF = auto()
    MIDI = auto()
    IMAGE = auto()
    AUDIO = auto()


PACKAGE = "zip"
"""An Office or OpenDocument file, until it has been opened."""
CONVERTIBLE = "picture"
"""An image that the window must turn into a PNG."""
MEDIA_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "webp": "image/webp",
    "pdf": "application/pdf",
    "wav": "audio/wav",
    "mp3": "audio/mpeg",
}
"""The formats that go to a model as they are."""

_SIGNATURES = (
    (rb"\x89PNG\r\n", Kind.IMAGE, "png"),
    (rb"\xff\xd8\xff", Kind.IMAGE, "jpg"),
    (rb"RIFF....WEBP", Kind.IMAGE, "webp"),
    (
        rb"GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|\0\0\x01\0.\0|....ftyp(avi[fs]|hei[cx]|m[is]f1)",
        Kind.IMAGE,
        CONVERTIBLE,
    ),
    (rb"\s*%PDF-\d", Kind.PDF, "pdf"),
    (rb"PK\x03\x04", Kind.DOCUMENT, PACKAGE),
    (rb"(\xef\xbb\xbf)?\s*\{\\rtf", Kind.DOCUMENT, "rtf"),
    (rb"MThd\0|RIFF....RMID|SMF2CLIP", Kind.MIDI, "mid"),
    (rb"RIFF....WAVE", Kind.AUDIO, "wav"),
    (rb"FORM....AIF[FC]", Kind.AUDIO, "aiff"),
    (rb"fLaC[\0\x80]", Kind.AUDIO, "flac"),
    (rb"OggS\0", Kind.AUDIO, "ogg"),
    (rb"ID3[\x02-\x04]\0|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", Kind.AUDIO, "mp3"),
)
_REFUSED = (
    (
        rb"\xd0\xcf\x11\xe0",
        "This is an old Office file, or one with a password. Save it as DOCX, XLSX or PPTX, with no password.",
    ),
    (
        rb"\0...ftyp|\x1a\x45\xdf\xa3|RIFF....AVI |RF64....WAVE|caff\0|\xff[\xf1\xf9]|\x30\x26\xb2\x75",
        "Video and this kind of audio cannot be attached. Export the sound as WAV or MP3.",
    ),
    (rb"\x1f\x8b", "Live Sets, presets and archives cannot be attached. Open a Set in Live, and unpack an archive."),
)


def identify(head: bytes, name: str) -> tuple[Kind, str]:
    """The kind, and the suffix under which the file is stored. What has no signature is taken for text."""
    if not head:
        raise Unreadable("The file is empty.")
    for signature, kind, suffix in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return kind, suffix
    for signature, reason in _REFUSED:
        if re.match(signature, head, re.DOTALL):
            raise Unreadable(reason)
    if name.lower().endswith(".svg"):
        return Kind.IMAGE, CONVERTIBLE
    if name.lower().endswith((".mid", ".midi")):
        return Kind.MIDI, "mid"
    # Some encoders pad the start of an MP3.
    if name.lower().endswith(".mp3") and head.startswith(b"\0\0"):
        return Kind.AUDIO, "mp3"
    return Kind.TEXT, "txt"


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, UTF-16 shows in the zero byte of each Latin letter. A stray one in UTF-8 must not pass for that.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if abs(odd - even) * 8 > min(len(data), 4096) + 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"
