"""Reads Live's browser without bringing Live down: a few items a tick, each folder held while its contents are used."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import Live

from ..host.tasks import breathe, next_tick
from .catalogue import AUDIO_FILES, DEVICE_ROOTS, FILE_ROOTS, PRESET_FILES, Item, Shelf, Sort, extension, words

READS_A_TICK = 100
"""About 450 in one callback have crashed Live. A walk and a plan's look-up may run side by side."""
DEEPEST = 16
"""A linked folder can contain itself."""


def browser() -> Any:
    return Live.Application.get_application().browser


class Reader:
    def __init__(self) -> None:
        self._reads = 0

    async def read(self, entry: Any, attribute: str) -> Any:
        # The first read waits too, so that one short look-up after another cannot add up.
        if self._reads % READS_A_TICK == 0:
            await next_tick()
        elif self._reads % 20 == 0:
            await breathe()
        self._reads += 1
        return getattr(entry, attribute)

    async def contents(self, root: str, held: Sequence[Any]) -> Any:
        """`held` leads from a root to the folder. The user's own folders come as a list, with no root above them."""
        return await self.read(held[-1], "children") if held else getattr(browser(), root)


def top(root: str) -> tuple[Any, ...]:
    return () if root == "user_folders" else (getattr(browser(), root),)


def _sort_of_file(root: str, name: str) -> str:
    ending = extension(name)
    if ending == "adg" and (root == "drums" or "kit" in words(name)):
        return Sort.KIT
    return Sort.SAMPLE if ending in AUDIO_FILES else Sort.PRESET if ending in PRESET_FILES else ""


async def walk(found: Callable[[Shelf], Awaitable[None]]) -> None:
    """Devices before files, and upper folders before lower, so that what is most asked for is known first."""
    reader = Reader()
    for roots in (DEVICE_ROOTS, FILE_ROOTS):
        waiting: deque[tuple[Shelf, tuple[Any, ...]]] = deque((Shelf(root, [], [], []), top(root)) for root in roots)
        while waiting:
            shelf, held = waiting.popleft()
            try:
                entries = await reader.contents(shelf.root, held)
                for index in range(len(entries)):
                    name = await reader.read(entry := entries[index], "name")
                    sort = _sort_of_file(shelf.root, name)
                    # A file is known by its name alone, which spares two reads in three.
                    if not extension(name):
                        if await reader.read(entry, "is_loadable"):
                            sort = Sort.PLUGIN if shelf.root == "plugins" else Sort.DEVICE
                        if len(held) < DEEPEST:
                            waiting.append((Shelf(shelf.root, [*shelf.path, name], [], []), (*held, entry)))
                    shelf.names.append(name)
                    shelf.sorts.append(sort)
            except RuntimeError:
                pass  # A folder on a drive that has just gone must not hide the others.
            await found(shelf)


async def locate(item: Item) -> tuple[Any, ...] | None:
    """Live's item, last, after the folders that must be held while it is used. None if it is no longer there."""
    reader, held = Reader(), top(item.root)
    for depth, name in enumerate((*item.folders, item.file)):
        entries = await reader.contents(item.root, held)
        start = item.position if depth == len(item.folders) else 0
        for offset in range(len(entries)):
            entry = entries[(start + offset) % len(entries)]
            if await reader.read(entry, "name") == name:
                held = (*held, entry)
                break
        else:
            return None
    return held
