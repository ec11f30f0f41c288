"""Live's browser one folder at a time, and by Live's own URIs, for callers that walk it themselves."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import Live

from .browser import DEEPEST, Reader, top
from .catalogue import DEVICE_ROOTS, FILE_ROOTS, extension
from .names import fold, listing
from .nodes import SetError

_SOUNDS = "sounds"


@dataclass(frozen=True)
class Entry:
    name: str
    uri: str | None
    is_folder: bool
    is_device: bool
    is_loadable: bool


@dataclass(frozen=True)
class Folder:
    """Or an item that has no children."""

    path: tuple[str, ...]
    """From its root, spelled as Live does."""
    entry: Entry
    children: list[Entry]


def roots() -> list[str]:
    """Listing `sounds` crashes Live 12.4."""
    application = Live.Application.get_application()
    safe = (application.get_major_version(), application.get_minor_version()) < (12, 4)
    return [*DEVICE_ROOTS, *([_SOUNDS] if safe else []), *FILE_ROOTS]


def root_named(text: str) -> str:
    if (root := fold(text).replace(" ", "_")) in roots():
        return root
    advice = " This Live crashes when a script lists it, but its presets are under instruments." * (root == _SOUNDS)
    raise SetError(f'The browser has no category "{text}" for scripts.{advice} There are: {", ".join(roots())}.')


def reference(path: tuple[str, ...]) -> str:
    """What add_device calls the item. The library knows those of `sounds` under another root."""
    return path[-1] if path[0] == _SOUNDS else "/".join(path)


async def describe_root(root: str) -> Entry:
    held = top(root)
    return await _entry(Reader(), held[0]) if held else Entry("User folders", None, True, False, False)


async def open_folder(text: str) -> Folder:
    """Case and empty parts do not count. A name may itself hold a slash."""
    first, *parts = [part for part in text.split("/") if part.strip()] or [""]
    root = root_named(first)
    reader, held, path = Reader(), top(root), [root]
    while parts:
        entries = await reader.contents(root, held)
        names = [await reader.read(entries[index], "name") for index in range(len(entries))]
        folded = [fold(name) for name in names]
        taken = next((n for n in range(len(parts), 0, -1) if fold("/".join(parts[:n])) in folded), 0)
        if not taken:
            contents = f"It has: {listing(names, 40)}." if names else "It is empty, or not a folder."
            raise SetError(f'"{parts[0]}" is not in {"/".join(path)}. {contents}')
        index = folded.index(fold("/".join(parts[:taken])))
        held, path, parts = (*held, entries[index]), [*path, names[index]], parts[taken:]
    entries = await reader.contents(root, held)
    children = [await _entry(reader, entries[index]) for index in range(len(entries))]
    return Folder(tuple(path), await _entry(reader, held[-1]) if held else await describe_root(root), children)


async def _entry(reader: Reader, item: Any) -> Entry:
    return Entry(**{name: await reader.read(item, name) for name in Entry.__annotations__})


def loadable(path: tuple[str, ...], is_loadable: bool) -> tuple[str, ...]:
    if not is_loadable:
        raise SetError(f"{'/'.join(path)} cannot be loaded. Choose an item inside it.")
    return path


async def path_of(uri: str) -> tuple[str, ...]:
    """A folder's URI usually begins those of its contents, so such folders are searched first."""
    reader = Reader()
    waiting: deque[tuple[tuple[str, ...], tuple[Any, ...]]] = deque()

    def queue(path: tuple[str, ...], held: tuple[Any, ...], own: str) -> None:
        (waiting.appendleft if own and uri.startswith(own) else waiting.append)((path, held))

    for root in roots():
        held = top(root)
        queue((root,), held, await reader.read(held[0], "uri") if held else "")
    while waiting:
        path, held = waiting.popleft()
        try:
            entries = await reader.contents(path[0], held)
        except RuntimeError:
            continue  # A folder on a drive that has gone.
        for index in range(len(entries)):
            own, name = await reader.read(entry := entries[index], "uri"), await reader.read(entry, "name")
            if own == uri:
                return loadable((*path, name), await reader.read(entry, "is_loadable"))
            if not extension(name) and len(held) < DEEPEST:
                queue((*path, name), (*held, entry), own)
    raise SetError(f'The browser has no item with the URI "{uri}". URIs differ between computers, so look it up again.')
