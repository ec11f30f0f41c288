"""ODT, ODS and ODP, less what they or their styles hide, tracked deletions and comments."""

import copy
import re

from .formats import Unreadable
from .package import Attributes, Listing, Package, Reader
from .styles import Styles
from .writing import LAST_COLUMN, LONGEST, Full, Grid, Steps, Text

_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "table": "table", "page": "drawing-page"}
_PASSED = {
    *("annotation", "tracked-changes", "title", "desc", "binary-data", "note-citation", "page-number", "script"),
    *("content-validations", "forms", "settings", "table-of-content-source", "ruby-text", "named-expressions"),
}
_HIDING = {"none", "false", "hidden", "collapse", "filter"}
_SPACES = re.compile(r"[ \t\r\n]+")


def _says_hidden(attributes: Attributes) -> bool:
    return attributes.get("display") in _HIDING or attributes.get("visibility") in _HIDING


class _Content(Reader):
    """Takes in the styles, which come first, and passes over what is hidden."""

    def __init__(self, styles: Styles) -> None:
        self._styles, self._style = styles, ""

    def start(self, tag: str, attributes: Attributes) -> int | None:
        if tag in ("style", "default-style"):
            family = attributes.get("family", "")
            self._style = f"{family} {attributes.get('name', '')}"
            self._styles.hiding.pop(self._style, None)
            if tag == "style":
                self._styles.parents[self._style] = f"{family} {attributes.get('parent-style-name', '')}"
        elif tag in ("text-properties", "table-properties", "drawing-page-properties"):
            if self.path[-2] in ("style", "default-style") and attributes.keys() & {"display", "visibility"}:
                self._styles.hiding[self._style] = _says_hidden(attributes)
        elif tag == "hidden-paragraph" and attributes.get("is-hidden") == "true":
            return 2
        elif (tag in _PASSED and self.path[-2] not in ("p", "span")) or tag in ("annotation", "note-citation"):
            return 1
        else:
            return self.open(tag, attributes)
        return None

    def hidden(self, tag: str, attributes: Attributes) -> bool:
        if _says_hidden(attributes) or attributes.get("is-hidden") == "true" or tag == "page-number":
            return True
        return tag in _FAMILIES and bool(self._styles.hides(f"{_FAMILIES[tag]} {attributes.get('style-name', '')}"))

    def open(self, tag: str, attributes: Attributes) -> int | None:
        return tag == "master-styles"

    def write(self, words: str) -> None:
        pass

    def space(self, tag: str, attributes: Attributes) -> None:
        if tag == "s":
            self.write(" " * min(int(attributes.get("c", 1)), 200))
        elif tag in ("tab", "line-break"):
            self.write("\t" if tag == "tab" else "\n")

    def text(self, data: str) -> None:
        if ("p" in self.path or "h" in self.path) and (data.strip() or "\n" not in data):
            self.write(_SPACES.sub(" ", data))


class _Prose(_Content):
    def __init__(self, styles: Styles, out: Text) -> None:
        super().__init__(styles)
        self._out, self._slides, self._label = out, 0, ""

    def open(self, tag: str, attributes: Attributes) -> int | None:
        self._slides += tag == "page"
        if self.hidden(tag, attributes):
            return 1
        if tag == "page":
            self._out.heading(f"Slide {self._slides}")
        elif tag == "notes":
            self._label = "Notes: "
        elif tag == "h":
            self._out.mark = "#" * min(int(attributes.get("outline-level", 1)), 6) + " "
        elif tag == "list-item":
            self._out.mark = "- "
        elif tag == "table-row":
            self._out.begin_row()
        elif tag == "note-body":
            self.write(" [")
        elif tag == "text-box":
            self._out.end_line()
        self.space(tag, attributes)
        return None

    def write(self, words: str) -> None:
        self._out.write(self._label + words)
        self._label = ""

    def end(self, tag: str) -> None:
        if tag in ("p", "h"):
            if "note-body" not in self.path:
                self._out.end_line()
        elif tag == "note-body":
            self.write("]")
        elif tag == "notes":
            self._label = ""
        elif tag in ("table-cell", "covered-table-cell"):
            self._out.end_cell()
        elif tag == "table-row":
            self._out.end_row()


class _Sheets(_Content):
    def __init__(self, styles: Styles, out: Text) -> None:
        super().__init__(styles)
        self._out = out
        self._grid: Grid | None = None
        self._hidden_columns = bytearray()
        self._folded: list[bool] = []
        """For each open group of rows or columns."""
        self._row = self._rows = self._column = 1
        self._cell: Attributes = {}
        self._words = ""

    def open(self, tag: str, attributes: Attributes) -> int | None:
        hidden = self.hidden(tag, attributes) or any(self._folded)
        if tag in ("table-row-group", "table-column-group"):
            self._folded.append(hidden)
            return None
        if tag in ("table-header-rows", "table-header-columns", "table-rows", "table-columns"):
            return None
        if tag == "table-column":
            count = min(int(attributes.get("number-columns-repeated", 1)), LAST_COLUMN - len(self._hidden_columns))
            self._hidden_columns += bytes([hidden]) * count
        elif tag == "table-row":
            self._rows, self._column = int(attributes.get("number-rows-repeated", 1)), 1
            self._row += self._rows if hidden else 0
        elif tag == "table" and not hidden:
            self._grid, self._row = Grid(self._out, attributes.get("name", "")), 1
            self._hidden_columns = bytearray()
        elif tag in ("table-cell", "covered-table-cell"):
            self._cell, self._words = attributes, ""
        elif tag == "p" and self._words:
            self._words += "\n"
        self.space(tag, attributes)
        return hidden or tag in ("shapes", "frame", "custom-shape")

    def write(self, words: str) -> None:
        self._words += words
        if len(self._words) > LONGEST:
            raise Full

    def end(self, tag: str) -> None:
        if tag in ("table-cell", "covered-table-cell"):
            count = int(self._cell.get("number-columns-repeated", 1))
            if tag == "table-cell" and (self._words or self._cell.keys() & {"value-type", "formula"}):
                self._put(count)
            self._column += count
        elif tag == "table-row":
            self._row += self._rows
        elif tag in ("table-row-group", "table-column-group"):
            self._folded.pop()

    def _put(self, count: int) -> None:
        cell = self._cell
        value = cell.get("value") or cell.get("date-value", "").replace("T", " ") or self._words
        stored = value if value or "value-type" in cell else None
        # of:=SUM([.A1:.A2]) as a person writes it.
        formula = _REFERENCE.sub(lambda found: re.sub(r"(^|:)\.", r"\1", found[1]), cell.get("formula", ""))
        formula = formula[max(0, formula.find("=")) :]
        count = max(0, min(count, LAST_COLUMN + 1 - self._column))
        hidden = self._hidden_columns[self._column - 1 : self._column - 1 + count].ljust(count, b"\0")
        for run in re.finditer(rb"\0+", hidden):
            assert self._grid
            self._grid.put(self._row, self._column + run.start(), stored, formula, self._rows, len(run[0]))


_REFERENCE = re.compile(r"\[([^\[\]]*\.[^\[\].]*)\]")


def read(package: Package, suffix: str, out: Text) -> Steps:
    manifest, styles = Listing("encryption-data"), Styles()
    if "META-INF/manifest.xml" in package:
        yield from package.read("META-INF/manifest.xml", manifest)
    if manifest.all("encryption-data", "file-entry"):
        raise Unreadable("The file has a password. Save a copy without one.")
    if "styles.xml" in package:
        yield from package.read("styles.xml", _Content(styles))
    # Each part has automatic styles of its own, under the same names.
    own = Styles(copy.copy(styles.parents), copy.copy(styles.hiding))
    yield from package.read("content.xml", _Sheets(own, out) if suffix == "ods" else _Prose(own, out))
    if suffix == "odt" and "styles.xml" in package:
        yield from package.read("styles.xml", _Prose(styles, out))
