"""Live's browser: its items, hot-swapping, and the ways in which it brings Live down."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import quote
from zlib import crc32

from ..lom import Node
from ..lom.errors import require
from . import loading
from .chains import DrumPad
from .device import Device
from .library import LANGUAGES, Entry, factory_library, folder

_READS = "browser reads"
_COLOURS = ("Favorites", "Orange", "Yellow", "Green", "Blue", "Purple", "Gray")
_URI_ROOTS = {"instruments": "Synths", "audio_effects": "AudioFx", "midi_effects": "MidiFx", "max_for_live": "M4L"}


class Item(Node):
    live = "Browser.BrowserItem"
    entry: Entry
    root: str

    def _read(self) -> Entry:
        counts = self.world.this_callback
        counts[_READS] += 1
        if counts[_READS] >= self.world.quirks.browser_reads:
            self.world.crash(f"{counts[_READS]} reads of browser items in one callback. Walk it in smaller slices.")
        return self.entry

    @property
    def _is_root(self) -> bool:
        return not isinstance(self.parent, Item)

    @property
    def _held(self) -> bool:
        # Every wrapper refers to its node's life. So do the node and this call, which makes two with no wrapper.
        return self._is_root or sys.getrefcount(self.life) > 2

    @cached_property
    def _children(self) -> tuple[Item, ...]:
        return tuple(Item(self, entry=entry, root=self.root) for entry in self.entry.children)

    @property
    def children(self) -> tuple[Item, ...]:
        self._read()
        world = self.world
        if self._is_root and self.root == "sounds" and world.version >= (12, 4) and not world.quirks.sounds_listable:
            world.crash("The browser's `sounds` was listed. The same presets are under `instruments`.")
        if not (self._is_root or self.parent._held or world.quirks.browser_keeps_parents):
            world.crash(f"Browser item {self.entry.name!r} was opened after its parent was let go. Keep the parent.")
        return self._children

    iter_children = children

    @property
    def name(self) -> str:
        entry = self._read()
        return (
            entry.name if entry.content else LANGUAGES[self.world.quirks.browser_language].get(entry.name, entry.name)
        )

    @property
    def is_folder(self) -> bool:
        return self._read().content is None and not self._is_root

    @property
    def is_device(self) -> bool:
        return self._read().is_device

    @property
    def is_loadable(self) -> bool:
        return self._read().content is not None

    @property
    def is_selected(self) -> bool:
        """Nobody clicks in this browser."""
        self._read()
        return False

    @property
    def source(self) -> str:
        return self._read().source

    def _path(self) -> list[str]:
        return [] if self._is_root else [*self.parent._path(), quote(self.entry.name)]

    @property
    def uri(self) -> str:
        entry, path = self._read(), self._path()
        if path and entry.content and not entry.is_device:
            path[-1] = f"FileId_{crc32(f'{self.world.quirks.installation}/{path}'.encode())}"
        root = _URI_ROOTS.get(self.root) or self.root.title().replace("_", "")
        return f"query:{root}#{':'.join(path)}".removesuffix("#")


def _root(name: str) -> property:
    return property(lambda browser: browser.roots[name])


class Browser(Node):
    live = "Browser.Browser"
    transient = ("roots", "target", "user_folders")
    target: Device | DrumPad | None = None
    user_folders: tuple[Item, ...] = ()
    legacy_libraries = ()

    sounds, drums, instruments = _root("sounds"), _root("drums"), _root("instruments")
    audio_effects, midi_effects, plugins = _root("audio_effects"), _root("midi_effects"), _root("plugins")
    max_for_live, clips, samples = _root("max_for_live"), _root("clips"), _root("samples")
    packs, user_library, current_project = _root("packs"), _root("user_library"), _root("current_project")

    @cached_property
    def roots(self) -> dict[str, Item]:
        library = factory_library(self.world.version, self.world.edition.name.lower())
        return {name: Item(self, entry=entry, root=name) for name, entry in library.items()}

    @cached_property
    def colors(self) -> tuple[Item, ...]:
        return tuple(Item(self, entry=folder(name), root="colors") for name in _COLOURS)

    def install(self, root: str, entry: Entry) -> None:
        """Add to a root such as "packs", in place of anything of the same name, or to "user_folders"."""
        if root == "user_folders":
            self.user_folders += (Item(self, entry=entry, root=root),)
        else:
            self._refill(root, entry.name, entry)

    def uninstall(self, name: str) -> None:
        """Remove whatever has this name, at any depth."""
        for root in self.roots:
            self._refill(root, name)

    def _refill(self, root: str, unwanted: str, *added: Entry) -> None:
        def pruned(entry: Entry) -> Entry:
            kept = (pruned(each) if each.children else each for each in entry.children if each.name != unwanted)
            return replace(entry, children=tuple(kept))

        entry = pruned(self.roots[root].entry)
        self.roots[root] = Item(self, entry=replace(entry, children=entry.children + added), root=root)

    @property
    def hotswap_target(self) -> Device | DrumPad | None:
        return None if self.target is None or self.target.dead else self.target

    @hotswap_target.setter
    def hotswap_target(self, target: Any) -> None:
        self.target = target

    def load_item(self, item: Item) -> None:
        require(item.entry.content, "The item cannot be loaded.")
        if target := self.hotswap_target:
            self.target = loading.hot_swap(target, item.entry)
        else:
            loading.load(self.world.set, item.entry)

    def preview_item(self, item: Item) -> None:
        """The simulator makes no sound."""

    def stop_preview(self) -> None:
        """Nor has it any to stop."""
