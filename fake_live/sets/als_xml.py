"""Opens a Set file, and reads single values out of its XML."""

import gzip
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

LARGEST_XML = 256 * 2**20
OLDEST_LIVE = 11
_GZIP_MAGIC = b"\x1f\x8b"


class SetError(Exception):
    """A file cannot be loaded as a Live Set. The message says why."""


def read_document(path: Path) -> Element:
    """The file's LiveSet element."""
    try:
        root = ElementTree.fromstring(_read_xml(path))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise SetError(
            f"{path.name} is not a Live Set, or is cut short: it holds no complete XML ({error}). "
            "Choose an .als file that Live saved."
        ) from error
    live_set = root.find("LiveSet")
    if root.tag != "Ableton" or live_set is None:
        raise SetError(f"{path.name} is XML, but not a Live Set. Choose an .als file that Live saved.")
    major = re.match(r"\d{1,3}", root.get("MinorVersion", ""))
    if major is None or int(major[0]) < OLDEST_LIVE:
        raise SetError(
            f"{path.name} was saved by {root.get('Creator', 'an unknown version of Live')}. "
            f"Open it in Live {OLDEST_LIVE} or later and save it again."
        )
    return live_set


def _read_xml(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
            xml = source.read(LARGEST_XML + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SetError(f"{path.name} is cut short or damaged. Try a copy from the project's Backup folder.") from error
    except OSError as error:
        raise SetError(f"Cannot read {path}: {error.strerror}.") from error
    if not xml:
        raise SetError(f"{path.name} is empty. Choose an .als file that Live saved.")
    if len(xml) > LARGEST_XML:
        raise SetError(f"{path.name} expands past the limit of {LARGEST_XML // 2**20} MB. Save a smaller Set.")
    return xml


def find(element: Element, path: str) -> Element | None:
    # Step by step, because a bare tag is looked up in C and a path in Python, many times slower.
    for tag in path.split("/"):
        found = element.find(tag)
        if found is None:
            return None
        element = found
    return element


def child(element: Element, *paths: str) -> Element:
    """The first of these that exists: Live 12 renamed several elements."""
    for path in paths:
        if (found := find(element, path)) is not None:
            return found
    raise ValueError(f"<{element.tag}> has no <{paths[0]}>")


def children(element: Element, path: str) -> list[Element]:
    found = find(element, path)
    return [] if found is None else list(found)


def text(element: Element, path: str, default: str = "") -> str:
    found = find(element, path)
    return default if found is None else found.get("Value", default)


def to_number(value: str) -> float:
    return float(value == "true") if value in ("true", "false") else float(value)


def number(element: Element, path: str, default: float | None = None) -> float:
    if default is not None and find(element, path) is None:
        return default
    return to_number(child(element, path).attrib["Value"])


def flag(element: Element, path: str) -> bool:
    return text(element, path) == "true"


def properties(element: Element, table: dict[str, tuple[str, type]]) -> dict[str, object]:
    """Reads {name: (path, type)}, leaving out what the file lacks."""
    values = ((name, text(element, path), kind) for name, (path, kind) in table.items())
    return {name: kind(to_number(value)) for name, value, kind in values if value}
