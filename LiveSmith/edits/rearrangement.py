"""Any number of edits to Arrangement clips, gathered into one change with one picture."""

from bisect import insort
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from ..host.tasks import breathe, next_tick
from ..liveset.clips import span
from ..liveset.fingerprint import fingerprint
from ..liveset.names import count, label, title
from ..liveset.nodes import Kind, Node, NotYet, SetError, alive
from ..liveset.selection import hex_color
from ..music.time import bar_length
from .change import Change, Journal
from .draft import LAST_BEAT
from .locators import Relocation, locator_row
from .permissions import Risk, scope_of
from .pictures import Mark, Row, Timeline
from .shapes import SLIVER, TOUCH, UNMEASURED, Shape, reshape, shape_now, shape_of, unwarped
from .slots import has_envelopes, likeness, require_thawed, track_of
from .timeline import copy_in, delete_clip, discard, hop, occupants, parking, put, within

Work = Callable[[Journal], Awaitable[None]]
Span = tuple[float, float, Mark, str]
PRINTS = "Clip envelopes become the track's automation for one pass of the clip, and stay if the copy is deleted."
MOST_CLIPS = 5000
MOST_ROWS = 32
MOST_SPANS = 48
CONTEXT = 4
"""Bars drawn on either side of the edit."""


def overlapping(row: Node, start: float, end: float) -> list[Node]:
    return within(row.children("arrangement"), start, end, Node.get)


def row_of(clip: Node) -> Node:
    """The track or take lane on which an Arrangement clip lies."""
    return next(node for node in clip.lineage if node is not clip)


def require_measured(row: Node) -> None:
    """Call it for every row before sketching on any, since a deferred step is planned again from its start."""
    for clip in row.children("arrangement"):
        if UNMEASURED in clip.planned:
            raise NotYet(clip)


def remember(journal: Journal, clip: Node, row: Node, shape: Shape, moved: Node | None = None) -> None:
    """Record how to bring a clip back from any state on its way to `shape`. `moved` is its node on another track."""
    if clip.is_new and row.kind is not Kind.LANE:
        # The plan is only ever taken back whole, and this clip has to be out of the way before older ones return.
        journal.undo(lambda: discard(clip), lambda: None)
        return
    _remember_shape(journal, clip, row, moved or clip)
    if shape.looping and not clip.live.looping:
        # This uncovers the loop that it had before, which is about to be overwritten.
        clip.live.looping = True
        _remember_shape(journal, clip, row, moved or clip)


def _remember_shape(journal: Journal, clip: Node, row: Node, moved: Node) -> None:
    old = shape_now(clip)
    start = clip.live.start_time if clip.collection == "arrangement" else None

    async def restore() -> None:
        if not alive(moved.live):
            return  # Whatever deleted it has reported the loss.
        if unwarped(moved.live):
            await next_tick()
        try:
            await (reshape(moved.live, old) if start is None else put(moved, row.live, start, old))
        finally:
            clip.live = moved.live

    def watch() -> object:
        if start is None:
            return shape_now(moved)
        return moved.live.start_time, shape_now(moved), occupants(row.live, start, start + old.beats)

    journal.undo(restore, watch)


class Rearrangement:
    """Each method sketches its effect on the plan's tree, and queues the work."""

    def __init__(self, song: Node, step: int | None = None) -> None:
        self.song = song
        self.work: list[Work] = []
        self.touched: dict[Node, None] = {}
        self.overwrites = False
        self._step = step
        self._rows: dict[Node, list[Span]] = {}
        """With the stretches that are taken from each."""
        self._fresh: set[Node] = set()
        self._sources: list[Node] = []
        self._printing: list[Work] = []
        self._doomed: dict[Node, str] = {}
        self._witness: list[object] = []
        self._claims: dict[Node, list[tuple[float, float]]] = {}
        """Where on each row clips are laid."""
        self._drops_envelopes = False

    def place(self, clip: Node, start: float, shape: Shape) -> None:
        """Move or reshape a clip on its own row. There must be room."""
        self._lift(clip)
        self._lay(clip, start, shape)
        self._queue_put(clip, clip, start, shape)

    def move(self, clip: Node, row: Node, start: float, shape: Shape) -> Node:
        """The same, over whatever lies there, and onto another track too."""
        self.mark_removed(clip, *span(clip))
        self._lift(clip)
        self.clear(row, start, start + shape.beats)
        moved = clip
        if row is not row_of(clip):
            moved = Node(Kind.CLIP, row, "arrangement", clip.live)
            moved.planned.update(clip.planned)
            self._drops_envelopes |= has_envelopes(clip)
        self._lay(moved, start, shape)
        self._fresh.add(moved)
        self._queue_put(clip, moved, start, shape)
        return moved

    def add(self, row: Node, start: float, shape: Shape, **planned: Any) -> Node:
        """Sketch a new clip where there is room. `make` must follow."""
        clip = Node(Kind.CLIP, row, "arrangement")
        clip.made_by = self._step
        clip.planned.update(planned)
        self._lay(clip, start, shape)
        self._fresh.add(clip)
        return clip

    def make(self, clip: Node, create: Callable[[], Awaitable[None]], prints: bool = False) -> None:
        in_lane = row_of(clip).kind is Kind.LANE

        async def work(journal: Journal) -> None:
            if not in_lane:
                journal.undo(lambda: discard(clip), lambda: fingerprint(clip))
            try:
                await create()
            finally:
                if clip.exists and (in_lane or prints):
                    journal.lost("added a clip to a take lane" if in_lane else "wrote envelopes into the Arrangement")

        (self._printing if prints else self.work).append(work)

    def copy(self, source: Node, track: Node, start: float, shape: Shape) -> Node:
        """Where there is room. The source may have been cut or cleared since its `shape` was read."""
        clip = self.add(track, start, shape, **likeness(source))
        prints = source.collection == "clip" and has_envelopes(source) and not track.is_new
        self._sources.append(source)
        self.make(clip, lambda: copy_in(source, clip, start, shape), prints)
        return clip

    def cut(self, clip: Node, start: float, end: float) -> None:
        """Take a range out of a clip, leaving the rest to sound as it did. An empty range splits it."""
        (first, last), shape = span(clip), shape_of(clip)
        head = shape.part(0, start - first) if start - first >= SLIVER else None
        tail = shape.part(end - first, last - end) if last - end >= SLIVER else None
        if head:
            self.place(clip, first, head)
            if tail:
                self._fresh.discard(self.copy(clip, row_of(clip), end, tail))
        elif tail:
            self.place(clip, end, tail)
        else:
            self._delete(clip)

    def clear(self, row: Node, start: float, end: float) -> None:
        for clip in overlapping(row, start, end):
            if row.kind is Kind.LANE:
                raise SetError(f"{title(clip)} is in the way, and takes cannot be cleared. Choose a free range.")
            self.mark_removed(clip, start, end)
            self.overwrites = True
            self.cut(clip, start, end)

    def mark_removed(self, clip: Node, start: float, end: float) -> None:
        first, last = span(clip)
        self._open(row_of(clip)).append((max(first, start), min(last, end), Mark.REMOVED, clip.name))

    def _lift(self, clip: Node) -> None:
        self._open(row_of(clip))
        self._witness.append((span(clip), clip.name))
        self.touched[clip] = None
        clip.siblings.remove(clip)

    def _open(self, row: Node) -> list[Span]:
        if row not in self._rows:
            require_thawed(track_of(row))
        return self._rows.setdefault(row, [])

    def _lay(self, clip: Node, start: float, shape: Shape) -> None:
        if start + shape.beats > LAST_BEAT:
            raise SetError("That is beyond the end of Live's timeline.")
        if len(self.touched) >= MOST_CLIPS:
            raise SetError(f"One step can touch at most {MOST_CLIPS} clips. Do less at a time.")
        if shape.beats < SLIVER:
            raise SetError("That is too short for a clip.")
        self._open(row_of(clip))
        clip.planned.update(shape.planned, start_time=start, end_time=start + shape.beats)
        insort(clip.siblings, clip, key=lambda each: each.get("start_time"))
        self.touched[clip] = None
        self._witness.append((start, shape))
        self._claims.setdefault(row_of(clip), []).append((start, start + shape.beats))

    def _queue_put(self, clip: Node, moved: Node, start: float, shape: Shape) -> None:
        if not clip.is_new and self._step is not None:
            moved.moved_by = self._step
        dropping = moved is not clip and has_envelopes(clip)

        async def work(journal: Journal) -> None:
            moved.live = clip.live
            remember(journal, clip, row_of(clip), shape, moved)
            try:
                await put(moved, row_of(moved).live, start, shape)
            finally:
                if dropping and not alive(clip.live):
                    journal.lost("moved a clip with envelopes to another track")
                clip.live = moved.live

        self.work.append(work)

    def _delete(self, clip: Node) -> None:
        self._doomed[clip] = title(clip)
        start, end = span(clip)
        self._lift(clip)

        async def stand_aside(journal: Journal) -> None:
            """Deleting has no inverse, so it waits until everything else has worked."""
            row = row_of(clip)
            claims = self._claims.get(row, [])
            if any(first < end - TOUCH and start + TOUCH < last for first, last in claims):
                remember(journal, clip, row, shape_now(clip))
                hop(clip, row.live, parking(row.live, max(last for _, last in claims)))

        self.work.append(stand_aside)

    def picture(self, start: float, end: float, relocations: Sequence[Relocation] = ()) -> Timeline:
        """The rows touched so far, round this range."""
        start, end = self._frame(start, end)
        return self._timeline(start, end, relocations, [self._draw(row, start, end) for row in self._shown()])

    async def big_picture(self, start: float, end: float, relocations: Sequence[Relocation] = ()) -> Timeline:
        """The same, for an edit that may touch every track."""
        start, end = self._frame(start, end)
        rows = []
        for row in self._shown():
            await breathe()
            rows.append(self._draw(row, start, end))
        return self._timeline(start, end, relocations, rows)

    def _frame(self, start: float, end: float) -> tuple[float, float]:
        bar = bar_length(self.song.meter)
        return max(0, (start // bar - CONTEXT) * bar), (end // bar + CONTEXT) * bar

    def _shown(self) -> list[Node]:
        order = {track: index for index, track in enumerate(self.song.children("tracks"))}
        return sorted(self._rows, key=lambda row: order[track_of(row)])[:MOST_ROWS]

    def _timeline(self, start: float, end: float, relocations: Sequence[Relocation], rows: list[Row]) -> Timeline:
        cues = [locator_row(self.song, relocations, start, end)] if relocations else []
        return Timeline(start, end, bar_length(self.song.meter), cues + rows)

    def _draw(self, row: Node, start: float, end: float) -> Row:
        gone = [each for each in self._rows[row] if each[0] < each[1]]
        there: list[Span] = []
        for clip in overlapping(row, start, end):
            first, last = span(clip)
            mark = Mark.ADDED if clip in self._fresh else Mark.KEPT
            # A clip that is only marked as yet is drawn round the stretch that it will lose.
            hole = next((each for each in gone if not self.touched and first <= each[0] < last), (last, last))
            there += [(a, b, mark, clip.name) for a, b in ((first, hole[0]), (hole[1], last)) if a < b]
        spans: list[Span] = []
        for first, last, mark, name in gone + there:
            if len(there) > MOST_SPANS and spans and spans[-1][2] is mark and -SLIVER < first - spans[-1][1] < 1:
                spans[-1] = spans[-1][0], round(min(last, end), 3), mark, ""
            else:
                spans.append((round(max(first, start), 3), round(min(last, end), 3), mark, name))
        name = label(row) if row.kind is Kind.TRACK else title(row)
        return Row(name, hex_color(track_of(row)), spans)

    def change(self, target: Node, text: str, timeline: Timeline, *, after: str = "", warning: str = "") -> Change:
        """`target` is the clip that it creates, or else the track or the song, so that its inverses always run."""
        takes = any(row_of(clip).kind is Kind.LANE for clip in self._fresh if not clip.exists)
        lost = [clip for clip in self._doomed if not clip.is_new]
        scopes = {scope_of(clip) for clip in self.touched}
        warnings = [warning, PRINTS if self._printing else "", "The clip loses envelopes." * self._drops_envelopes]
        return Change(
            target,
            text,
            frozenset(scopes),
            Risk.PROTECTED,
            self._run,
            after=after or self.summary,
            warning=" ".join(filter(None, warnings)),
            creates=target in self._fresh,
            overwrites=self.overwrites,
            irreversible=bool(lost or self._printing or takes or self._drops_envelopes),
            uses=(*self.touched, *self._sources),
            witness=self._witness,
            timeline=timeline,
        )

    @property
    def summary(self) -> str:
        new = sum(clip in self._fresh and not clip.exists for clip in self.touched)
        kinds = {"new": new, "deleted": len(self._doomed)}
        detail = ", ".join(f"{number} {word}" for word, number in kinds.items() if number)
        tracks = count(len({track_of(row) for row in self._rows}), "track")
        return f"{count(len(self.touched), 'clip')} on {tracks}" + (f" ({detail})" if detail else "")

    async def _run(self, journal: Journal) -> None:
        for work in (*self.work, *self._printing):
            await work(journal)
            await breathe()
        for clip, name in self._doomed.items():
            delete_clip(clip)
            if alive(clip.live):
                raise SetError(f"{name} is still there.")
            journal.acted = True
            if not clip.is_new:
                journal.lost(f"deleted {name}")
            await breathe()
