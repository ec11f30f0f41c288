"""Any number of edits to Arrangement clips, gathered into one change with one picture."""

from bisect import insort
from collections.abc import Awaitable, Callable
from typing import Any

from ...host.tasks import breathe, next_tick
from ...liveset.clips import span
from ...liveset.fingerprint import fingerprint
from ...liveset.names import count, title
from ...liveset.nodes import Kind, Node, SetError, alive
from ..change import Change, Journal
from ..draft import LAST_BEAT
from ..permissions import Risk, scope_of
from ..pictures import Mark, Timeline
from ..tracks import require_thawed, track_of
from .drawing import Drawing
from .shapes import (
    OPEN_ENDED,
    SLIVER,
    TOUCH,
    UNMEASURED,
    Shape,
    extent,
    forget_shape,
    reshape,
    shape_now,
    shape_of,
    unmeasured,
    unwarped,
)
from .slots import has_envelopes, likeness
from .timeline import copy_in, delete_clip, discard, hop, occupants, overlapping, parking, put, row_of

Work = Callable[[Journal], Awaitable[None]]
PRINTS = "Clip envelopes become the track's automation for one pass of the clip, and stay if the copy is deleted."
MOST_CLIPS = 5000


def require_measured(row: Node, start: float = 0, end: float = LAST_BEAT) -> None:
    for clip in overlapping(row, start, end):
        if UNMEASURED in clip.planned:
            raise unmeasured(clip)


def require_in_time(end: float) -> None:
    if end > LAST_BEAT:
        raise SetError("That is beyond the end of Live's timeline.")


def gap_end(row: Node, start: float, without: Node | None = None) -> float:
    """Where the next clip begins."""
    return next((span(clip)[0] for clip in overlapping(row, start, LAST_BEAT) if clip is not without), LAST_BEAT)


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
        self.work: list[Work] = []
        self.touched: dict[Node, None] = {}
        self.overwrites = False
        self._step = step
        self.drawing = Drawing(song)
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
        self.drawing.mark_removed(clip, *span(clip))
        self._lift(clip)
        self.clear(row, start, start + shape.beats)
        moved = clip
        if row is not row_of(clip):
            moved = Node(Kind.CLIP, row, "arrangement", clip.live)
            moved.planned.update(clip.planned)
            self._drops_envelopes |= has_envelopes(clip)
        self._lay(moved, start, shape)
        self.drawing.marks[moved] = Mark.ADDED
        self._queue_put(clip, moved, start, shape)
        return moved

    def add(self, row: Node, start: float, shape: Shape, **planned: Any) -> Node:
        """Sketch a new clip where there is room. `make` must follow."""
        clip = Node(Kind.CLIP, row, "arrangement")
        clip.made_by = self._step
        clip.planned.update(planned)
        self._lay(clip, start, shape)
        self.drawing.marks[clip] = Mark.ADDED
        return clip

    def add_unmeasured(self, row: Node, start: float, beats: float | None, **planned: Any) -> Node:
        """Sketch a clip of at most this length, over whatever lies there, or with none as far as the next clip."""
        self.clear(row, start, start + (beats or 0))
        room = beats or gap_end(row, start) - start
        if not beats and room < SLIVER and (following := overlapping(row, start, LAST_BEAT)):
            raise SetError(f"{title(following[0])} is in the way. Choose a free place, or give a length to replace.")
        clip = self.add(row, start, Shape.loop(0, room), **planned)
        forget_shape(clip)
        clip.planned |= {UNMEASURED: True, OPEN_ENDED: not beats, "end_time": start + room}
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
        self._make_copy(source, clip, lambda: copy_in(source, clip, start, shape))
        return clip

    def copy_unmeasured(
        self, source: Node, track: Node, start: float, beats: float | None, fit: Callable[[Shape, float], Shape]
    ) -> Node:
        """`fit` gives the copy's shape from the source's, once that is known, and from the beats that are free."""
        clip = self.add_unmeasured(track, start, beats, **likeness(source))
        room = span(clip)[1] - start

        async def create() -> None:
            await copy_in(source, clip, start, fit(shape_now(source), room))
            forget_shape(clip)

        self._make_copy(source, clip, create)
        return clip

    def _make_copy(self, source: Node, clip: Node, create: Callable[[], Awaitable[None]]) -> None:
        self._sources.append(source)
        self.make(clip, create, source.collection == "clip" and has_envelopes(source) and not track_of(clip).is_new)

    def cut(self, clip: Node, start: float, end: float) -> None:
        """Take a range out of a clip, leaving the rest to sound as it did. An empty range splits it."""
        (first, last), shape = span(clip), shape_of(clip)
        head = shape.part(0, start - first) if start - first >= SLIVER else None
        tail = shape.part(end - first, last - end) if last - end >= SLIVER else None
        if head:
            self.place(clip, first, head)
            if tail:
                del self.drawing.marks[self.copy(clip, row_of(clip), end, tail)]
        elif tail:
            self.place(clip, end, tail)
        else:
            self._delete(clip)

    def clear(self, row: Node, start: float, end: float) -> None:
        for clip in overlapping(row, start, end):
            if row.kind is Kind.TRACK and clip.planned.get(OPEN_ENDED) and span(clip)[0] <= start - SLIVER:
                self._end_at(clip, start)
            elif start < end:
                if UNMEASURED in clip.planned:
                    raise unmeasured(clip)
                if row.kind is Kind.LANE:
                    raise SetError(f"{title(clip)} is in the way, and takes cannot be cleared. Choose a free range.")
                self.drawing.mark_removed(clip, start, end)
                self.overwrites |= not clip.is_new
                self.cut(clip, start, end)

    def _end_at(self, clip: Node, time: float) -> None:
        clip.planned["end_time"] = time
        self._sources.append(clip)

        async def work(journal: Journal) -> None:
            if extent(clip.live) > (beats := time - clip.live.start_time):
                await reshape(clip.live, shape_now(clip).part(0, beats))

        self.work.append(work)

    def _lift(self, clip: Node) -> None:
        self._open(row_of(clip))
        self._witness.append((span(clip), clip.name))
        self.touched[clip] = None
        clip.siblings.remove(clip)

    def _open(self, row: Node) -> None:
        require_thawed(row)
        self.drawing.rows.setdefault(row, [])

    def _lay(self, clip: Node, start: float, shape: Shape) -> None:
        require_in_time(start + shape.beats)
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

    def change(self, target: Node, text: str, timeline: Timeline, *, after: str = "", warning: str = "") -> Change:
        """`target` is the clip that it creates, or else the track or the song, so that its inverses always run."""
        takes = any(row_of(clip).kind is Kind.LANE for clip in self.drawing.marks if not clip.exists)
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
            creates=target in self.drawing.marks,
            overwrites=self.overwrites,
            irreversible=bool(lost or self._printing or takes or self._drops_envelopes),
            uses=(*self.touched, *self._sources),
            witness=self._witness,
            timeline=timeline,
        )

    @property
    def summary(self) -> str:
        new = sum(clip in self.drawing.marks and not clip.exists for clip in self.touched)
        kinds = {"new": new, "deleted": len(self._doomed)}
        detail = ", ".join(f"{number} {word}" for word, number in kinds.items() if number)
        tracks = count(len({track_of(row) for row in self.drawing.rows}), "track")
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
