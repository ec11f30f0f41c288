"""Keeps the simulator's objects out of the garbage collections that a script is charged for."""

from __future__ import annotations

import gc
import sys
from collections import deque

from ..lom import Node, World
from ..lom.collector import hide, show

_GARBAGE_BLOCKS = 1_000_000


def _parts(node: Node) -> tuple[object, ...]:
    return (node, vars(node), node.life) if node.life else (node, vars(node))


class Heap:
    _collect_above = _GARBAGE_BLOCKS

    def __init__(self, world: World) -> None:
        self._world = world
        self._hidden: list[Node] = hide([])

    def __enter__(self) -> Heap:
        self._was_frozen = gc.get_freeze_count() > 0
        self._world.unhidden = deque()
        return self

    def hide_all(self) -> None:
        self._world.unhidden.clear()
        gc.freeze()

    def hide_new(self) -> None:
        while self._world.unhidden:
            node = self._world.unhidden.pop()
            self._hidden.append(node)
            for part in _parts(node):
                hide(part)

    def __exit__(self, *_: object) -> None:
        while self._hidden:
            for part in _parts(self._hidden.pop()):
                show(part)
        if self._was_frozen:
            return
        gc.unfreeze()
        # Launches that follow one another would hide each other's garbage for good, and collecting every time is slow.
        if sys.getallocatedblocks() > Heap._collect_above:
            gc.collect()
            Heap._collect_above = sys.getallocatedblocks() + _GARBAGE_BLOCKS
