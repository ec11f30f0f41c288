"""The ZIP of XML parts that Office and OpenDocument files are, read as a stream and within bounds."""

import io
import posixpath
import zipfile
from collections.abc import Generator
from functools import lru_cache
from urllib.parse import unquote

from .formats import NoXmlParser, Unreadable
from .writing import Steps, Text
from .zips import ENCRYPTED, STREAMED, directory_size

MOST_PARTS = 5000
MOST_EXPANDED = 400 * 1024 * 1024
STEEPEST = 500
"""Times its packed size to which a large part may expand. Real sheets reach a tenth of that."""
LARGE_PART = 8 * 1024 * 1024
LONGEST_TAG = 512 * 1024
DEEPEST = 256
PIECE = 4096
BOMB = "The file expands to far more than a document holds, so it was not opened."
Attributes = dict[str, str]


class Reader:
    """Hears a part's elements by their local names. `path` has the open ones, the current one last."""

    path: list[str]

    def start(self, tag: str, attributes: Attributes) -> int | None:
        """Return 1 to pass over this element, 2 for the rest of its parent too, and so on."""
        return None

    def end(self, tag: str) -> None:
        pass

    def text(self, data: str) -> None:
        pass


class Listing(Reader):
    """Collects the attributes of some elements, with the name of each one's parent."""

    def __init__(self, *tags: str) -> None:
        self._found: dict[str, list[tuple[str, Attributes]]] = {tag: [] for tag in tags}

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag in self._found and len(self.path) > 1:
            if len(self._found[tag]) > 100_000:
                raise Unreadable(BOMB)
            self._found[tag].append((self.path[-2], attributes))

    def all(self, tag: str, parent: str) -> list[Attributes]:
        return [attributes for above, attributes in self._found[tag] if above == parent]


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


@lru_cache(maxsize=2048)
def _local(name: str) -> str:
    space, _, local = name.rpartition(" ")
    return "r:id" if local == "id" and space.endswith("relationships") else local


class Package:
    def __init__(self, data: bytes) -> None:
        entries, size = directory_size(file := io.BytesIO(data)) or (0, 0)
        if entries > MOST_PARTS or size > MOST_PARTS * 128:
            raise Unreadable(f"A document can have at most {MOST_PARTS:,} parts.")
        self._zip = zipfile.ZipFile(file)
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        parts = self._parts.values()
        if sum(part.file_size for part in parts) > MOST_EXPANDED or any(
            part.file_size > max(LARGE_PART, part.compress_size * STEEPEST)
            for name, part in self._parts.items()
            if name.endswith((".xml", ".rels"))
        ):
            raise Unreadable(BOMB)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def open(self, name: str) -> "io.BufferedIOBase":
        part = self._parts[name.lower()]
        if part.compress_type not in STREAMED or part.flag_bits & ENCRYPTED:
            raise Unreadable(
                "The file has a password, or is packed in an unusual way. Save it again, with no password."
            )
        opened = self._zip.open(part)
        assert isinstance(opened, io.BufferedIOBase)
        return opened

    def read(self, name: str, reader: Reader) -> Steps:
        try:
            from xml.parsers import expat
        except ImportError:
            raise NoXmlParser from None
        path = reader.path = []
        passing = 0

        def start(name: str, attributes: Attributes) -> None:
            nonlocal passing
            path.append(tag := _local(name))
            if len(path) > DEEPEST:
                raise Unreadable(BOMB)
            if not passing and (levels := reader.start(tag, {_local(key): value for key, value in attributes.items()})):
                passing = max(1, len(path) - levels + 1)

        def end(_: str) -> None:
            nonlocal passing
            if not passing:
                reader.end(path[-1])
            elif passing == len(path):
                passing = 0
            path.pop()

        def text(data: str) -> None:
            if not passing:
                reader.text(data)

        def entity(*_: object) -> None:
            raise Unreadable(BOMB)

        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
        parser.EntityDeclHandler = entity
        try:
            with self.open(name) as part:
                while piece := part.read(PIECE):
                    parser.Parse(piece, False)
                    if part.tell() - parser.CurrentByteIndex > LONGEST_TAG and parser.CurrentByteIndex >= 0:
                        raise Unreadable(BOMB)
                    yield
                parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise ValueError(f"{name}: {error}") from error

    def links(self, name: str) -> Generator[None, None, "Links"]:
        """The parts to which an Office part refers. The package's own name is empty."""
        folder, file = posixpath.split(name)
        listing, part = Listing("Relationship"), posixpath.join(folder, "_rels", f"{file}.rels")
        if part in self:
            yield from self.read(part, listing)
        return Links(folder, listing.all("Relationship", "Relationships"))


class Links:
    def __init__(self, folder: str, links: list[Attributes]) -> None:
        self._links = {
            link["Id"]: (
                link["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(link["Target"]))).lstrip("/"),
            )
            for link in links
            if link.get("TargetMode") != "External"
        }

    def __getitem__(self, link_id: str) -> str:
        return self._links[link_id][1]

    def of_type(self, wanted: str) -> list[str]:
        return [target for kind, target in self._links.values() if kind == wanted]


def end_block(out: Text, tag: str) -> None:
    """Word and PowerPoint have the same names for a paragraph, a table's cell and its row."""
    if tag == "p":
        out.end_line()
    elif tag == "tc":
        out.end_cell()
    elif tag == "tr":
        out.end_row()
