"""Word documents, less hidden runs, tracked deletions and comments."""

import re

from .package import Attributes, Package, Reader, end_block, is_on
from .styles import Styles
from .writing import Steps, Text

# A Fallback repeats its Choice for older programs, and a ...Change holds formatting as it was before.
_PASSED = {"del", "moveFrom", "Fallback", "rPrChange", "pPrChange", "sdtPr", "tblStylePr", "rt"}
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class _StyleSheet(Reader):
    def __init__(self) -> None:
        self.styles = Styles()
        self.marks: dict[str, str] = {}
        self.default = self._name = ""

    def start(self, tag: str, attributes: Attributes) -> int | None:
        value = attributes.get("val", "")
        if tag == "style":
            self._name = attributes.get("styleId", "?")
            if is_on(attributes.get("default")) and attributes.get("type") == "paragraph":
                self.default = self._name
        elif tag == "basedOn":
            self.styles.parents[self._name] = value
        elif tag == "vanish":
            self.styles.hiding[self._name] = is_on(value or "1")
        elif tag == "name" and (heading := re.fullmatch(r"(?i)heading ([1-6])", value)):
            self.marks[self._name] = "#" * int(heading[1]) + " "
        elif tag == "numPr":
            self.marks.setdefault(self._name, "- ")
        return tag in _PASSED


class _Story(Reader):
    def __init__(self, out: Text, sheet: _StyleSheet) -> None:
        self._out, self._sheet = out, sheet
        self._hidden = [bool(sheet.styles.hides(""))]
        """For each open paragraph and run. A text box puts paragraphs inside a run."""
        self._notes: dict[tuple[str, str], int] = {}

    def start(self, tag: str, attributes: Attributes) -> int | None:
        out, hidden, value = self._out, self._hidden, attributes.get("val", "")
        parent = self.path[-2] if len(self.path) > 1 else ""
        if tag in _PASSED or (tag == "rPr" and parent != "r"):
            return 1
        if tag == "p":
            hidden.append(hidden[-1])
            self._take_style(self._sheet.default)
        elif tag == "r":
            hidden.append(hidden[-1])
        elif tag in ("pStyle", "rStyle"):
            self._take_style(value)
            out.mark = self._sheet.marks.get(value, out.mark) if tag == "pStyle" else out.mark
        elif tag == "vanish":
            hidden[-1] = is_on(value or "1")
        elif tag == "numId" and value != "0":
            out.mark = out.mark or "- "
        elif tag == "tr":
            out.begin_row()
        elif tag in ("footnote", "endnote"):
            if not (number := self._notes.get((tag, attributes.get("id", "")))):
                return 1
            out.write(f"[{number}] ")
        elif parent == "r" and tag != "rPr":
            if hidden[-1]:
                return 1
            if tag in ("footnoteReference", "endnoteReference"):
                note = (tag.removesuffix("Reference"), attributes.get("id", ""))
                out.write(f"[{self._notes.setdefault(note, len(self._notes) + 1)}]")
            out.write(_SIGNS.get(tag, ""))
        elif tag == "txbxContent":
            out.end_line()
        return tag == "docPr" and is_on(attributes.get("hidden")) and 2

    def _take_style(self, name: str) -> None:
        if name and (hides := self._sheet.styles.hides(name)) is not None:
            self._hidden[-1] = hides

    def end(self, tag: str) -> None:
        if tag in ("p", "r"):
            self._hidden.pop()
        end_block(self._out, tag)

    def text(self, data: str) -> None:
        if self.path[-1] == "t":
            self._out.write(data)


def read(package: Package, main: str, out: Text) -> Steps:
    links = yield from package.links(main)
    sheet = _StyleSheet()
    for part in links.of_type("styles"):
        yield from package.read(part, sheet)
    story = _Story(out, sheet)
    for part in [
        main,
        *(part for kind in ("footnotes", "endnotes", "header", "footer") for part in links.of_type(kind)),
    ]:
        yield from package.read(part, story)
