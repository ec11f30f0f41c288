"""The register of actions. An action is a dataclass of its arguments, with a `plan` method that changes nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ..liveset.nodes import SetError
from ..music.notes import quote
from . import arguments
from .arguments import Json
from .change import Change
from .draft import Draft
from .limits import advice
from .permissions import Risk, Scope


class Action(Protocol):
    async def plan(self, draft: Draft) -> list[Change]:
        """Check the step, sketch its effect on the draft, and say what would be done."""


A = TypeVar("A", bound=type[Action])


@dataclass(frozen=True)
class Definition:
    """`scopes` and `risk` are the most that the action can need; each change says what it does need."""

    name: str
    cls: type[Action]
    summary: str
    scopes: frozenset[Scope]
    risk: Risk
    topic: str
    details: str
    reshapes: bool
    alone: bool
    destroys: bool

    @property
    def line(self) -> str:
        return f"{self.name}({arguments.signature(self.cls)}): {self.summary}"


ACTIONS: dict[str, Definition] = {}


def action(
    name: str,
    summary: str,
    *,
    scopes: Iterable[Scope],
    risk: Risk,
    topic: str = "",
    details: str = "",
    reshapes: bool = True,
    alone: bool = False,
    destroys: bool = False,
) -> Callable[[A], A]:
    """Register an action. The texts are not docstrings, which an embedded interpreter may strip.

    An action with no `topic` has its summary in every request; the others, and all `details`, load through `guide`.
    `reshapes` is False if it never adds, moves or removes an object. One that is `alone` shares no plan. One that
    `destroys` what it names is refused if it names something of the user's and cannot be previewed.
    """

    def register(cls: A) -> A:
        ACTIONS[name] = Definition(
            name, cls, summary, frozenset(scopes), risk, topic, details, reshapes, alone, destroys
        )
        return cls

    return register


def parse_step(step: Json) -> tuple[Definition, Action]:
    name = step.get("do")
    if not isinstance(name, str) or name not in ACTIONS:
        problem = f"There is no action {quote(name)}" if name else 'A step needs "do"'
        raise SetError(advice(str(name)) or f"{problem}. The actions are: {', '.join(ACTIONS)}.")
    definition = ACTIONS[name]
    return definition, arguments.parse(definition.cls, {key: value for key, value in step.items() if key != "do"})
