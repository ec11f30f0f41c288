"""The timeline that previews an edit to the Arrangement."""

from collections.abc import Sequence

from ...host.tasks import breathe
from ...liveset.clips import span
from ...liveset.names import label, title
from ...liveset.nodes import Kind, Node
from ...liveset.selection import hex_color
from ...music.time import bar_length
from ..pictures import Mark, Row, Timeline
from ..tracks import track_of
from .locators import Relocation, locator_row
from .shapes import OPEN_ENDED, SLIVER
from .timeline import overlapping, row_of

Span = tuple[float, float, Mark, str]
MOST_ROWS = 32
MOST_SPANS = 48
CONTEXT = 4
"""Bars drawn on either side of the edit."""


def drawn_span(clip: Node) -> tuple[float, float]:
    """A clip whose end only Live will know is drawn a bar long."""
    first, last = span(clip)
    return first, min(last, first + bar_length(clip.root.meter)) if clip.planned.get(OPEN_ENDED) else last


class Drawing:
    """`ahead` is for an edit that is not sketched yet, so that clips still cover the stretches that they will lose."""

    def __init__(self, song: Node, ahead: bool = False) -> None:
        self.song = song
        self.rows: dict[Node, list[Span]] = {}
        """With the stretches that are taken from each."""
        self.marks: dict[Node, Mark] = {}
        self._ahead = ahead

    def mark_removed(self, clip: Node, start: float, end: float) -> None:
        first, last = drawn_span(clip)
        self.rows.setdefault(row_of(clip), []).append((max(first, start), min(last, end), Mark.REMOVED, clip.name))

    def picture(self, start: float, end: float, relocations: Sequence[Relocation] = ()) -> Timeline:
        """The rows touched so far, round this range."""
        timeline = self._frame(start, end, relocations)
        timeline.rows.extend(self._draw(row, timeline.start, timeline.end) for row in self._shown())
        return timeline

    async def big_picture(self, start: float, end: float, relocations: Sequence[Relocation] = ()) -> Timeline:
        """The same, for an edit that may touch every track."""
        timeline = self._frame(start, end, relocations)
        for row in self._shown():
            await breathe()
            timeline.rows.append(self._draw(row, timeline.start, timeline.end))
        return timeline

    def _frame(self, start: float, end: float, relocations: Sequence[Relocation]) -> Timeline:
        bar = bar_length(self.song.meter)
        start, end = max(0, (start // bar - CONTEXT) * bar), (end // bar + CONTEXT) * bar
        return Timeline(start, end, bar, [locator_row(self.song, relocations, start, end)] if relocations else [])

    def _shown(self) -> list[Node]:
        order = {track: index for index, track in enumerate(self.song.children("tracks"))}
        return sorted(self.rows, key=lambda row: order[track_of(row)])[:MOST_ROWS]

    def _draw(self, row: Node, start: float, end: float) -> Row:
        gone = [each for each in self.rows[row] if each[0] < each[1]]
        there: list[Span] = []
        for clip in overlapping(row, start, end):
            (first, last), mark = drawn_span(clip), self.marks.get(clip, Mark.KEPT)
            hole = next((each for each in gone if self._ahead and first <= each[0] < last), (last, last))
            there += [(a, b, mark, clip.name) for a, b in ((first, hole[0]), (hole[1], last)) if a < b and b > start]
        spans: list[Span] = []
        for first, last, mark, name in gone + there:
            if len(there) > MOST_SPANS and spans and spans[-1][2] is mark and -SLIVER < first - spans[-1][1] < 1:
                spans[-1] = spans[-1][0], round(min(last, end), 3), mark, ""
            else:
                spans.append((round(max(first, start), 3), round(min(last, end), 3), mark, name))
        name = label(row) if row.kind is Kind.TRACK else title(row)
        return Row(name, hex_color(track_of(row)), spans)


async def all_marked(clips: Sequence[Node], mark: Mark) -> Timeline | None:
    """For clips that come or go whole. Those in slots are left out."""
    placed = [clip for clip in clips if clip.collection == "arrangement"]
    if not placed:
        return None
    drawing, times = Drawing(placed[0].root), list[float]()
    for clip in placed:
        drawing.rows[row_of(clip)], drawing.marks[clip] = [], mark
        times += drawn_span(clip)
        await breathe()
    return await drawing.big_picture(min(times), max(times))


async def whole_tracks(tracks: Sequence[Node], mark: Mark) -> Timeline | None:
    return await all_marked(
        [clip for each in tracks if each.holds_clips for clip in each.children("arrangement")], mark
    )
