"""Copying and moving objects. Modules that know a kind of object register how that is done."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ..liveset.nodes import Kind, Node
from .change import Change
from .draft import Draft


@dataclass(frozen=True)
class Destination:
    to: str
    """An address, or nothing for next to the original."""
    length: str = ""


Relocator = Callable[[Draft, Node, Destination], Awaitable[list[Change]]]
COPIERS: dict[Kind, Relocator] = {}
MOVERS: dict[Kind, Relocator] = {}


def relocates(register: dict[Kind, Relocator], kind: Kind) -> Callable[[Relocator], Relocator]:
    """The last change that a copier returns with `creates` set has the copy as its target."""

    def add(plan: Relocator) -> Relocator:
        register[kind] = plan
        return plan

    return add
