"""Where the readers put what they find: bounded text, laid out as prose or as a grid."""

from collections.abc import Generator

from .._vendor.openpyxl.utils.cell import get_column_letter

LONGEST = 1_000_000
"""Characters that are kept of one file."""
LAST_COLUMN = 16_384
Steps = Generator[None, None, None]
"""Work that yields about every millisecond."""


class Full(Exception):
    """The text has reached its limit."""


class Text:
    """Separators wait until something follows them, so empty paragraphs and cells at a row's end cost nothing."""

    def __init__(self) -> None:
        self.mark = ""
        """Goes before the next words, such as a heading's or a list item's sign."""
        self._encoded = bytearray()
        self._room = LONGEST
        self._gap = ""
        self._rows = 0

    def __bytes__(self) -> bytes:
        """In UTF-8. It is encoded as it comes, since all of it at once would take several ticks."""
        return bytes(self._encoded).lstrip(b"\n").rstrip()

    def write(self, words: str) -> None:
        if words:
            words = self._gap + self.mark + words
            self._gap = self.mark = ""
            self._encoded += words[: self._room].encode("utf-8", "replace")
            if len(words) > self._room:
                raise Full
            self._room -= len(words)

    def heading(self, title: str) -> None:
        self._gap, self.mark = "\n", "## "
        self.write(title)
        self.end_line()

    def end_line(self) -> None:
        self.mark = ""
        self._gap = self._gap or (" " if self._rows else "\n")

    def begin_row(self) -> None:
        self._rows += 1
        self._gap = "\n| "

    def end_cell(self) -> None:
        self._gap = (self._gap[:200] if "|" in self._gap else "") + " | "

    def end_row(self) -> None:
        self._rows -= 1
        self._gap = "\n"


class Grid:
    """A sheet, a row to a line. A cell's address is given only where it is not next to the cell before it."""

    def __init__(self, text: Text, name: str) -> None:
        self._text = text
        self._next = (0, 0)
        text.heading(f"Sheet {name}")

    def put(self, row: int, column: int, value: str | None, formula: str = "", rows: int = 1, columns: int = 1) -> None:
        """`value` is None if the file has none stored. `rows` and `columns` say how often the cell is repeated."""
        if formula:
            value = f"({formula}, no stored value)" if value is None else f"{value} ({formula})".lstrip()
        if not value:
            return
        address = f"{get_column_letter(column)}{row}"
        if rows * columns > 1:
            address += f":{get_column_letter(min(column + columns - 1, LAST_COLUMN))}{row + rows - 1}"
        if row == self._next[0]:
            self._text.write(" | ")
        else:
            self._text.end_line()
        label = "" if (row, column) == self._next and rows * columns == 1 else f"[{address}] "
        self._text.write(label + value.replace("\r", "").replace("\n", "\\n").replace("|", "\\|"))
        self._next = (row, column + columns)
