"""Excel workbooks as stored values and formulas, less hidden sheets, rows and columns."""

# openpyxl has no annotations.
# mypy: allow-untyped-calls

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from .._vendor.openpyxl.formula.tokenizer import TokenizerError
from .._vendor.openpyxl.formula.translate import Translator, TranslatorError
from .._vendor.openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from .._vendor.openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from .._vendor.openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from .._vendor.openpyxl.utils.escape import unescape
from .package import Attributes, Listing, Package, Reader, is_on
from .writing import LAST_COLUMN, LONGEST, Full, Grid, Steps, Text

LONGEST_CELL = 32_767
LONGEST_SHARED_FORMULA = 1024
# The East Asian editions' own date formats, which a file names only by number.
_LOCAL_DATES = {*range(27, 37), *range(50, 59)}


class _Strings(Reader):
    def __init__(self) -> None:
        self.all: list[str] = []
        self.whole = True
        self._room = 8 * LONGEST

    def start(self, tag: str, attributes: Attributes) -> int | None:
        if tag == "si":
            self._room -= 8
            if self._room < 0:
                self.whole = False
                raise Full
            self.all.append("")
        return tag == "rPh"

    def text(self, data: str) -> None:
        if self.path[-1] == "t" and len(self.all[-1]) < LONGEST_CELL:
            self.all[-1] += data
            self._room -= len(data)


@dataclass(frozen=True)
class _Book:
    strings: _Strings
    dates: dict[str, bool]
    """The cell styles that show a date or a time, and whether each shows a duration."""
    epoch: datetime

    def value(self, stored: str, kind: str, style: str) -> str:
        if kind == "s":
            if int(stored) >= len(self.strings.all) and not self.strings.whole:
                raise Full
            stored = self.strings.all[int(stored)]
        elif kind == "b":
            return "TRUE" if is_on(stored) else "FALSE"
        elif kind == "n":
            if style in self.dates:
                with suppress(OverflowError, ValueError):
                    moment = from_excel(float(stored), self.epoch, self.dates[style])
                    return str(moment).removesuffix(" 00:00:00")
            return f"{float(stored):.15g}"
        return str(unescape(stored)) if "_x" in stored else stored


class _Sheet(Reader):
    def __init__(self, grid: Grid, book: _Book) -> None:
        self._grid, self._book = grid, book
        self._hidden_columns = bytearray(LAST_COLUMN + 1)
        self._hidden_row = False
        self._row = self._column = 0
        self._cell: Attributes = {}
        self._formula: Attributes = {}
        self._found: dict[str, str] = {}
        self._shared: dict[str, Translator] = {}

    def start(self, tag: str, attributes: Attributes) -> int | None:
        if tag == "c":
            self._column = coordinate_to_tuple(attributes["r"])[1] if attributes.get("r") else self._column + 1
            self._cell, self._formula, self._found = attributes, {}, {}
        elif tag == "v":
            self._found["v"] = ""
        elif tag == "f":
            self._formula = attributes
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            self._hidden_row = is_on(attributes.get("hidden"))
        elif tag == "col" and is_on(attributes.get("hidden")):
            first, last = max(1, int(attributes["min"])), min(int(attributes["max"]), LAST_COLUMN)
            self._hidden_columns[first : last + 1] = b"\1" * (last + 1 - first)
        return tag in ("rPh", "extLst")

    def text(self, data: str) -> None:
        if (tag := self.path[-1]) in ("v", "f", "t"):
            tag = "f" if tag == "f" else "v"
            self._found[tag] = (self._found.get(tag, "") + data)[:LONGEST_CELL]

    def end(self, tag: str) -> None:
        if tag != "c":
            return
        # A hidden cell may hold the formula that visible ones share.
        formula = self._own_formula()
        if self._hidden_row or self._hidden_columns[self._column]:
            return
        stored, kind = self._found.get("v"), self._cell.get("t", "n")
        if stored:
            stored = self._book.value(stored, kind, self._cell.get("s", "0"))
        self._grid.put(self._row, self._column, stored if stored or kind == "str" else None, formula)

    def _own_formula(self) -> str:
        written = f"={self._found['f']}" if "f" in self._found else ""
        if self._formula.get("t") != "shared":
            return written
        here, key = f"{get_column_letter(self._column)}{self._row}", self._formula.get("si", "")
        with suppress(TokenizerError, TranslatorError, KeyError):
            if not written:
                return str(self._shared[key].translate_formula(here))
            if len(written) <= LONGEST_SHARED_FORMULA:
                self._shared[key] = Translator(written, here)
        return written or "=a shared formula"


def read(package: Package, main: str, out: Text) -> Steps:
    links = yield from package.links(main)
    workbook, styles, strings = Listing("sheet", "workbookPr"), Listing("numFmt", "xf"), _Strings()
    yield from package.read(main, workbook)
    for part in links.of_type("styles"):
        yield from package.read(part, styles)
    for part in links.of_type("sharedStrings"):
        with suppress(Full):
            yield from package.read(part, strings)
    formats = BUILTIN_FORMATS | dict.fromkeys(_LOCAL_DATES, "y")
    formats |= {int(each["numFmtId"]): each["formatCode"][:255] for each in styles.all("numFmt", "numFmts")}
    dates = {}
    for index, style in enumerate(styles.all("xf", "cellXfs")):
        if is_date_format(code := formats.get(int(style.get("numFmtId", 0)))):
            dates[str(index)] = is_timedelta_format(code)
        yield
    from_1904 = any(is_on(each.get("date1904")) for each in workbook.all("workbookPr", "workbook"))
    book = _Book(strings, dates, MAC_EPOCH if from_1904 else WINDOWS_EPOCH)
    for sheet in workbook.all("sheet", "sheets"):
        if sheet.get("state", "visible") == "visible":
            yield from package.read(links[sheet["r:id"]], _Sheet(Grid(out, sheet["name"]), book))
