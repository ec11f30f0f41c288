"""Listing the browser's `sounds` crashes Live 12.4, so there its presets are gathered from under `instruments`."""

from ....liveset import folders
from ....liveset.catalogue import stem, words
from ....liveset.folders import Entry, Folder
from ....liveset.names import fold, listing
from ....liveset.nodes import SetError

ROOT = "sounds"
NAME = "Sounds"

_Found = list[tuple[tuple[str, ...], Entry]]


def is_gathered(root: str) -> bool:
    return fold(root) == ROOT and ROOT not in folders.roots()


async def open_folder(text: str) -> Folder:
    """Any folder of the browser. A preset's path and URI are those that it has under its instrument."""
    root, *parts = [part for part in text.split("/") if part.strip()] or [""]
    if not is_gathered(root):
        return await folders.open_folder(text)
    instruments = await folders.open_folder("instruments")
    devices = [
        await _open(instruments.path, each.name)
        for each in instruments.children
        if each.is_device and each.name != "Drum Rack"
    ]
    # Presets that are in no category's folder go under their instrument's name.
    categories = sorted({each.name if each.is_folder else one.entry.name for one in devices for each in one.children})
    if not parts:
        return Folder((ROOT,), _folder(NAME), [_folder(name) for name in categories])
    found = [pair for device in devices for pair in await _in_category(device, parts[0])]
    if not found:
        raise SetError(f'"{parts[0]}" is not in {ROOT}. It has: {listing(categories, 40)}.')
    if len(parts) == 1:
        return Folder((ROOT, parts[0]), _folder(parts[0]), sorted((each for _, each in found), key=lambda e: e.name))
    path = next((path for path, each in found if fold(each.name) in (fold(parts[1]), fold("/".join(parts[1:])))), None)
    if path is None:
        raise SetError(f'"{parts[1]}" is not in {ROOT}/{parts[0]}. It has: {listing((e.name for _, e in found), 40)}.')
    return await _open(path, *parts[1:])


async def _in_category(device: Folder, category: str) -> _Found:
    found: _Found = []
    for each in device.children:
        if each.is_folder and fold(each.name) == fold(category):
            folder = await _open(device.path, each.name)
            found += [(folder.path, child) for child in folder.children]
        elif not each.is_folder and (
            fold(device.entry.name) == fold(category) or set(words(category)) & set(words(stem(each.name)))
        ):
            found.append((device.path, each))
    return found


async def _open(path: tuple[str, ...], *names: str) -> Folder:
    return await folders.open_folder("/".join((*path, *names)))


def _folder(name: str) -> Entry:
    return Entry(name, None, is_folder=True, is_device=False, is_loadable=False)
