"""Live's undo history, and its rules for what makes one step."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .node import Node
    from .quirks import Quirks


class Change(NamedTuple):
    node: Node
    name: str
    old: Any
    new: Any


Step = list[Change]


class History:
    def __init__(self, quirks: Quirks) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.depth = 0
        self.can_undo = self.can_redo = False
        self.recording = False
        self._quirks = quirks
        self._pending: Step = []
        self._parameters: list[Step] = []
        self._renames: list[Step] = []
        self._diverted: Step | None = None
        self._paired = False

    def record(self, node: Node, name: str, old: Any, new: Any) -> None:
        if self.recording and old != new:
            (self._pending if self._diverted is None else self._diverted).append(Change(node, name, old, new))
            self.undone.clear()

    def begin(self) -> None:
        if self.depth == 0 and not self._paired:
            self._close(self._pending)
        self.depth += 1

    def end(self) -> None:
        if self.depth:
            self.depth -= 1
            self._paired = not self._quirks.undo_pairs_stay_apart
        else:
            self._close(self._pending)
            self._paired = False

    def sync_parameters(self) -> None:
        self._pending += chain(*self._parameters)
        self._parameters.clear()

    def parameter_write(self) -> AbstractContextManager[None]:
        return self._late(self._parameters)

    def rename(self) -> AbstractContextManager[None]:
        return nullcontext() if self._quirks.renames_join_undo else self._late(self._renames)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """A step of its own, which splits whatever step a script has open."""
        step: Step = []
        outer, recording = self._diverted, self.recording
        self._diverted, self.recording = step, True
        try:
            yield
        finally:
            self._diverted, self.recording = outer, recording
            if step:
                self._flush()
                self._close(step)

    def next_callback(self) -> None:
        self._paired = False

    def tick(self) -> None:
        if self.depth and self._quirks.parameters_join_open_undo:
            self.sync_parameters()
        if self._parameters or self._renames:
            self._flush()
        self.can_undo, self.can_redo = bool(self.done or self._pending), bool(self.undone)

    def undo(self) -> bool:
        self._flush()
        return self._replay(self.done, self.undone)

    def redo(self) -> bool:
        return self._replay(self.undone, self.done)

    def _replay(self, source: list[Step], target: list[Step]) -> bool:
        if not source:
            return False
        target.append([Change(node, name, new, old) for node, name, old, new in reversed(source.pop())])
        for node, name, _, value in target[-1]:
            node.put(name, value)
            node.undone(name)
        return True

    def _flush(self) -> None:
        self._close(self._pending, *self._parameters, *self._renames)
        self._parameters, self._renames = [], []

    def _close(self, *steps: Step) -> None:
        for step in filter(None, steps):
            self.done.append(step.copy())
            step.clear()

    @contextmanager
    def _late(self, waiting: list[Step]) -> Iterator[None]:
        """Each such write is a step that enters the history on the next tick."""
        if self._diverted is not None:
            yield
            return
        self._diverted = []
        try:
            yield
        finally:
            if self._diverted:
                waiting.append(self._diverted)
            self._diverted = None
