"""Which earlier steps of a plan a step builds on, so that the user cannot untick those alone."""

from collections.abc import Sequence

from ..liveset.nodes import Kind, Node
from .change import Change


class Needs:
    def __init__(self) -> None:
        self._renamed: dict[Node, int] = {}
        self._moved: dict[Node, int] = {}
        self._written: dict[tuple[Node, str], int] = {}

    def of(self, index: int, found: list[Node], changes: Sequence[Change]) -> list[int]:
        """Call for each step in turn, with what it looked up and what it would do."""
        involved = found + [node for change in changes for node in (change.target, *change.uses)]
        involved += [each.scene for node in involved for each in node.lineage if each.scene]
        used = {each for node in involved for each in node.lineage}
        needs = {node.made_by for node in used} | {self._moved.get(node) for node in used}
        needs |= {self._renamed.get(node) for node in found}
        needs |= {self._written.get((change.target, change.text)) for change in changes}
        if any(change.expand and node.kind is Kind.SONG for change in changes for node in change.uses):
            needs |= set(range(index))
        self._moved |= {node: index for node in used if node.moved_by == index}
        self._written |= {(change.target, change.text): index for change in changes}
        self._renamed |= {change.target: index for change in changes if _is_renamed(change.target)}
        return sorted(need for need in needs if need is not None and need != index)


def _is_renamed(node: Node) -> bool:
    return "name" in node.planned and node.exists and node.collection != "mixer" and node.name != node.live.name
