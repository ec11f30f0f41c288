"""One running Live: its Set, its clock, and the rules that hold for every call."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from time import perf_counter, sleep
from typing import Any, NoReturn

from . import conversions  # noqa: F401  (provides Live.Conversions)
from .application import Application
from .content import content
from .errors import Crash, NotSimulated, require
from .history import History
from .listeners import Listeners
from .module import build_modules, classes_of
from .node import Node, plain
from .notes import Note
from .quirks import Edition, Quirks
from .song import Song
from .timer import Alarm
from .versions import parse_version
from .wrappers import wrap

_BOOKKEEPING = ("Song.begin_undo_step", "Song.end_undo_step", "Song.sync_parameter_changes")


class World:
    def __init__(self, version: str = "12.4", edition: str = "suite", **quirks: Any) -> None:
        if edition.upper() not in Edition.__members__:
            raise ValueError(f"Live has no {edition!r} edition. Choose lite, intro, standard or suite.")
        self.version, self.edition, self.quirks = parse_version(version), Edition[edition.upper()], Quirks(**quirks)
        self.version_text = version
        self.world = self
        self.thread = get_ident()
        self.crashed: Crash | None = None
        self.clock = 0.0
        self.initialising = False
        """Set by the host while it creates a script, when Live refuses to change views."""

        self.api_seconds = 0.0
        self.api_calls: Counter[str] = Counter()
        """By name: "Track.name" for a read, "Track.name=" for a write, "Song.View.select_device" for a call."""
        self.costs: dict[str, float] = {}
        self.spend: Callable[[float], object] = sleep
        self.not_simulated: Counter[str] = Counter()
        self.off_thread: list[str] = []
        self.log: list[str] = []
        self.heard_notes: list[Note] = []
        """What audio_to_midi_clip finds in any clip."""
        self.this_callback: Counter[str] = Counter()
        self._failure: tuple[str | None, int] | None = None

        self.timers: list[Alarm] = []
        self.listeners = Listeners()
        self.history = History(self.quirks)
        self.revision = 0
        self.building = False
        self.moved: dict[int, Node] = {}
        self.settling: list[tuple[Node, str, Any]] = []
        self._later: list[tuple[float, Callable[[], object]]] = []
        self.unhidden: deque[Node] = deque(maxlen=0)
        """Nodes for a host to hide from the garbage collector. Without a host, none is kept."""
        self.free_addresses: list[int] = []
        self.new_addresses = count(0x6000_0000_0000, 0x40)

        content()
        self.classes = classes_of(self.version)
        self.modules = build_modules(self)
        self.module: Any = self.modules["Live"]
        self.application = Application(self)
        self.open(lambda _: None)

    def open(self, build: Callable[[World], object]) -> None:
        """A builder that fails leaves the old Set open."""
        old: Song | None = getattr(self, "set", None)
        self.building = True
        try:
            self.set = Song(self)
            build(self)
        except BaseException:
            if old:
                self.set = old
            raise
        finally:
            self.building = False
        if old:
            old.set_dead(True)
        self.history = History(self.quirks)
        self.revision += 1
        self.moved, self.settling, self._later = {}, [], []

    @property
    def song(self) -> Any:
        return wrap(self.set)

    wrap = staticmethod(wrap)

    @staticmethod
    def node(wrapper: Any) -> Any:
        """The state behind a wrapper, for a test that needs what the API cannot do, such as freezing a track."""
        return wrapper._life.node

    def snapshot(self) -> dict[str, Any]:
        return dict(plain(self.set))

    @property
    def listener_count(self) -> int:
        return len(self.listeners)

    @cached_property
    def _temporary(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="Live Temp Project ")

    @property
    def project_folder(self) -> Path:
        """Where recordings go. It is temporary for a saved Set too, so that a test never writes beside its data."""
        return Path(self._temporary.name)

    def later(self, work: Callable[[], object], seconds: float = 0.0) -> None:
        self._later.append((self.clock + seconds, work))

    def advance(self, seconds: float) -> None:
        self.admit("advance")
        self.clock += seconds
        self.settle()
        self.history.tick()
        due = [work for time, work in self._later if time <= self.clock]
        self._later = [(time, work) for time, work in self._later if time > self.clock]
        for work in due:
            with self.history.apart():
                work()
        with self.history.apart():
            self.set.run(seconds)
        self._reap()
        self._next_callback()
        self.listeners.notify(names=True)

    def settle(self) -> None:
        settling, self.settling = self.settling, []
        for node, name, value in settling:
            node.put(name, value)

    @contextmanager
    def callback(self) -> Iterator[None]:
        self.admit("callback")
        self._next_callback()
        try:
            yield
        finally:
            self._next_callback()
        self.admit("callback")

    def _next_callback(self) -> None:
        self.this_callback.clear()
        self.history.next_callback()

    @contextmanager
    def as_user(self) -> Iterator[None]:
        """A failure that is waiting for a script's write does not strike the user's."""
        failure, self._failure = self._failure, None
        try:
            with self.history.apart():
                yield
        finally:
            self._failure = failure
        self._reap()
        self.listeners.notify(names=self.quirks.prompt_rename_listeners)

    def fail(self, call: str | None = None, after: int = 0) -> None:
        """Let `after` such writes pass, then refuse one."""
        self._failure = (call and call.removesuffix("="), after)

    @property
    def failure_pending(self) -> bool:
        return self._failure is not None

    def cancel_failure(self) -> None:
        self._failure = None

    def crash(self, reason: str) -> NoReturn:
        self.crashed = Crash(reason)
        raise self.crashed

    def missing(self, call: str) -> NotSimulated:
        self.not_simulated[call] += 1
        return NotSimulated(f"{call} is not simulated")

    def admit(self, call: str) -> None:
        if self.crashed:
            raise self.crashed
        if self.notice_thread(call):
            raise RuntimeError(f"{call} was used off Live's thread")

    def notice_thread(self, call: str) -> bool:
        """Whether this is the wrong thread, which is noted. Alone, it suits calls that published scripts survive."""
        if wrong := get_ident() != self.thread and not self.quirks.any_thread:
            self.off_thread.append(call)
        return wrong

    def enter(self, call: str) -> None:
        if self.crashed or get_ident() != self.thread:
            self.admit(call)
        self.api_calls[call] += 1
        if call in self.costs:
            self.spend(self.costs[call])

    @contextmanager
    def writing(self, call: str) -> Iterator[None]:
        started, history = perf_counter(), self.history
        recording = history.recording
        self.enter(call)
        try:
            require(
                not self.listeners.notifying,
                "Changes cannot be triggered by notifications. You will need to defer your response.",
            )
            self._inject_failure(call)
            history.recording = True
            yield
        finally:
            history.recording = recording
            self._reap()
            self.api_seconds += perf_counter() - started
        self.listeners.notify(names=self.quirks.prompt_rename_listeners)

    def _inject_failure(self, call: str) -> None:
        if self._failure:
            wanted, after = self._failure
            if wanted == call.removesuffix("=") or (wanted is None and call not in _BOOKKEEPING):
                self._failure = (wanted, after - 1) if after else None
                require(after, f"Injected failure in {call}")

    def _reap(self) -> None:
        """Nodes that left their parent die, and those that came back live again. A move is neither."""
        moved, self.moved = self.moved, {}
        for node in moved.values():
            if node.dead == (attached := _attached(node)):
                node.set_dead(not attached)


def _attached(node: Node) -> bool:
    return not isinstance(node.parent, Node) or (node.place() is not None and _attached(node.parent))
