"""A file's text, in steps that a caller can pace and abandon, within a limit of length and of time."""

import struct
import zipfile
import zlib
from collections.abc import Generator
from dataclasses import dataclass
from time import monotonic

from . import docx, opendocument, plain, pptx, rtf, xlsx
from .formats import PACKAGE, Unreadable
from .package import Package
from .writing import LONGEST, Full, Steps, Text

DEADLINE = 30.0
ENOUGH_PLAIN = 4 * LONGEST + 2 * plain.PIECE * 4
"""Bytes of plain text that reach the limit of length in any encoding."""
_OFFICE = {"word": ("docx", docx.read), "xl": ("xlsx", xlsx.read), "ppt": ("pptx", pptx.read)}
_OPEN = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, LookupError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class Extract:
    suffix: str
    text: bytes
    """In UTF-8."""
    cut: bool
    """There is more, which the limit of length or of time has left unread."""


def extract(data: bytes, suffix: str, seconds: float = DEADLINE) -> Generator[None, None, Extract]:
    """`suffix` is as `identify` gives it. Raises Unreadable, or NoXmlParser."""
    out, deadline, cut = Text(), monotonic() + seconds, False
    try:
        if suffix == PACKAGE:
            suffix, steps = yield from _open(Package(data), out)
        else:
            steps = rtf.read(data, out) if suffix == "rtf" else plain.read(data, out)
        for _ in steps:
            if cut := monotonic() > deadline:
                break
            yield
    except Full:
        cut = True
    except _DAMAGE as error:
        raise Unreadable("The file is damaged or incomplete. Save it again.") from error
    if not (text := bytes(out)):
        if cut:
            raise Unreadable(f"Reading the file took more than {seconds:.0f} seconds. Attach a part of it.")
        raise Unreadable("The file has no text to read. If it holds pictures, attach it as a PDF.")
    return Extract(suffix, text, cut)


def _open(package: Package, out: Text) -> Generator[None, None, tuple[str, Steps]]:
    if "mimetype" in package:
        with package.open("mimetype") as part:
            kind = part.read(100).strip().removeprefix(b"application/vnd.oasis.opendocument.")
        if suffix := _OPEN.get(kind.removesuffix(b"-template")):
            return suffix, opendocument.read(package, suffix, out)
    for main in (yield from package.links("")).of_type("officeDocument"):
        if main.endswith(".bin"):
            raise Unreadable("XLSB cannot be read. Save the workbook as XLSX.")
        if (folder := main.partition("/")[0].lower()) in _OFFICE:
            suffix, read = _OFFICE[folder]
            return suffix, read(package, main, out)
    raise Unreadable("Archives cannot be attached. Unpack it, or export the document as DOCX, XLSX, PPTX or PDF.")
