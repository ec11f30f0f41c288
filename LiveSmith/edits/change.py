"""One thing that a plan does: how it is shown, what it needs, how it is done, and the record of having done it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum, auto
from typing import Any

from ..host.tasks import until
from ..liveset.fingerprint import fingerprint
from ..liveset.nodes import Node, SetError, alive
from .offers import Offers
from .permissions import Risk, Scope
from .pictures import Curve, Roll, Timeline

SETTLING = 2.0
"""Seconds for a written value to read back."""


async def settled(result: Any) -> Any:
    """The result of a function that may or may not be a coroutine."""
    return await result if isinstance(result, Awaitable) else result


async def confirm(done: Callable[[], object], failure: str, timeout: float = SETTLING) -> None:
    """Wait until Live shows the outcome: nothing counts as applied before that."""
    if not await until(done, timeout):
        raise SetError(failure)


def join_undo_step(song: Any) -> None:
    """Call in the same tick as a parameter write. Before 12.4 such a write makes an Undo step of its own."""
    if hasattr(song, "sync_parameter_changes"):
        song.sync_parameter_changes()


@dataclass
class Inverse:
    run: Callable[[], object]
    watch: Callable[[], object]
    """Reads what `run` would overwrite. Revert refuses unless it still reads as it did when the plan ended."""
    seen: object = None


@dataclass
class Journal:
    """What a change has done so far. It writes an entry straight after each call that altered the Set."""

    inverses: list[Inverse] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)
    acted: bool = False
    splits_undo: bool = False
    """It made a call that is an Undo step of its own in Live."""

    def undo(self, run: Callable[[], object], watch: Callable[[], object]) -> None:
        """Both may be coroutine functions. `run` restores the Set exactly, or raises."""
        self.inverses.append(Inverse(run, watch))
        self.acted = True

    def created(self, node: Node, live: Any, delete: Callable[[], object]) -> None:
        node.live = live
        self.undo(lambda: delete() if alive(node.live) else None, lambda: fingerprint(node))

    def lost(self, what: str) -> None:
        """Something was done that has no exact inverse."""
        self.losses.append(what)
        self.acted = True


class Outcome(StrEnum):
    APPLIED = auto()
    UNCHANGED = auto()
    FAILED = auto()
    UNDONE = auto()
    REMAINS = auto()


async def _unplanned(_: Journal) -> None:
    raise SetError("This step was never planned.")


@dataclass(eq=False)
class Change:
    """`run` does it, waits for the read-back and returns what Live then shows, or None if that is `after`.

    `text` names the object by its address as planned, since names and places may differ by the time it runs.
    """

    target: Node
    text: str
    scopes: frozenset[Scope]
    risk: Risk
    run: Callable[[Journal], Awaitable[str | None]] = _unplanned
    _: KW_ONLY
    before: str | None = None
    after: str | None = None
    warning: str = ""
    creates: bool = False
    """It brings `target` into being."""
    overwrites: bool = False
    irreversible: bool = False
    navigates: bool = False
    """It is meant to move the selection or the playhead, so they are not put back."""
    uses: tuple[Node, ...] = ()
    """Other objects that it reads or alters. The song stands for all of them."""
    witness: object = None
    """What must be unchanged after approval, where that is not simply `before` and `after`."""
    roll: Roll | None = None
    timeline: Timeline | None = None
    curve: Curve | None = None
    expand: Callable[[], Awaitable[list[Change]]] | None = None
    """Instead of `run`: plans the real changes once the objects that they concern exist."""
    first_seen: object = None
    """A reading that keeps its value from the preview, though the change is planned again after approval."""
    opens: Callable[[str], Awaitable[bool]] | None = None
    """It is meant to close the Set. This tells whether the path of the next one is the right one."""
    offers: Callable[[], Offers | None] | None = None
    """Reads, once the whole plan is applied, which buttons its card should have."""
    journal: Journal = field(default_factory=Journal)
    outcome: Outcome | None = None
    result: str = ""

    def __post_init__(self) -> None:
        self.cover = next(
            (
                node
                for node in self.target.birthplace
                if node.made_by is not None and not (self.creates and node is self.target)
            ),
            None,
        )
        """The new object within which it happens. Deleting that takes this change back too."""
        if self.cover:
            self.irreversible = self.overwrites = False
        elif self.irreversible or self.overwrites:
            self.risk = max(self.risk, Risk.PROTECTED)
        self._bound = [next(each.live for each in node.lineage if each.exists) for node in (self.target, *self.uses)]

    def same_as(self, other: Change) -> bool:
        """Whether planning it again gave the same change to the same objects."""
        return self._essence() == other._essence()

    def same_effect(self, other: Change) -> bool:
        """Whether it leaves the same objects the same way, in a plan that has other steps."""

        def effect(change: Change) -> tuple[object, ...]:
            automated = change.witness == "automated"
            return change._bound, change.text, automated or change.after, change.overwrites, change.irreversible

        return effect(self) == effect(other) and (self.roll, self.curve) == (other.roll, other.curve)

    def _essence(self) -> tuple[object, ...]:
        state = (self.before, self.after) if self.witness is None else self.witness
        return self._bound, self.text, state, self.risk, self.overwrites, self.irreversible, self.roll, self.timeline

    @property
    def sentence(self) -> str:
        if self.outcome is Outcome.UNCHANGED:
            return f"{self.text}: nothing changed" + (f" ({self.result})" if self.result else "")
        shown = " → ".join(value for value in (self.before, self.result or self.after) if value)
        return f"{self.text}: {shown}" if shown else self.text
