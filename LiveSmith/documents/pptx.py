"""PowerPoint presentations with their speaker's notes, less hidden slides and shapes."""

from .package import Attributes, Listing, Package, Reader, end_block, is_on
from .writing import Steps, Text


class _Slide(Reader):
    def __init__(self, out: Text, number: int) -> None:
        self._out, self._number = out, number
        self._label = ""
        self.shown = False

    def start(self, tag: str, attributes: Attributes) -> int | None:
        if tag == "sld":
            self.shown = is_on(attributes.get("show", "1"))
            if not self.shown:
                return 1
            self._out.heading(f"Slide {self._number}")
        elif tag == "notes":
            self._label = "Notes: "
        elif tag == "cNvPr" and is_on(attributes.get("hidden")):
            return 3
        elif tag == "ph" and attributes.get("type") in ("sldNum", "sldImg"):
            return 4
        elif tag == "tr":
            self._out.begin_row()
        elif tag == "br":
            self._out.end_line()
        return tag == "Fallback"

    def end(self, tag: str) -> None:
        end_block(self._out, tag)

    def text(self, data: str) -> None:
        if self.path[-1] == "t":
            self._out.write(self._label + data)
            self._label = ""


def read(package: Package, main: str, out: Text) -> Steps:
    links = yield from package.links(main)
    listing = Listing("sldId")
    yield from package.read(main, listing)
    # Sections list the slides again, without a link.
    parts = [links[each["r:id"]] for each in listing.all("sldId", "sldIdLst") if "r:id" in each]
    for number, part in enumerate(parts, 1):
        slide = _Slide(out, number)
        yield from package.read(part, slide)
        if slide.shown:
            for notes in (yield from package.links(part)).of_type("notesSlide"):
                yield from package.read(notes, slide)
