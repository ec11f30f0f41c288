"""What Live's browser holds, by name, and the search of it by plain words.

Each item is one line of text, filed under its sort and the length of its name. A search is then a few substring tests
a line, in an order that is already the ranking, and 50,000 items give the garbage collector nothing to trace.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from ..host.tasks import breathe

DEVICE_ROOTS = ("instruments", "audio_effects", "midi_effects", "drums", "plugins", "max_for_live")
OWN_ROOTS = ("user_library", "current_project", "user_folders")
FILE_ROOTS = (*OWN_ROOTS, "packs", "samples")
"""`sounds` is left out: listing it crashes Live 12.4, and its presets are under `instruments` too."""
AUDIO_FILES = ("wav", "wave", "aif", "aiff", "aifc", "flac", "mp3", "ogg", "m4a")
PRESET_FILES = ("adv", "adg", "amxd", "aupreset", "vstpreset")
OTHER_FILES = ("alc", "als", "agr", "mid", "ascl", "ams")
MOST_WORDS = 12
_REPEATS = 4
"""Times that one file may turn up, under several roots."""
_FILED_AT_ONCE = 50
_SCANNED_AT_ONCE = 2000
_SAME = {"eight": "8", "three": "3", "hihat": "hat", "hh": "hat", "drumkit": "kit", "vst": "plugin", "m4l": "max"}
_IDLE = {"a", "an", "the", "some", "tr"}


class Sort(StrEnum):
    """In the order in which equally good matches are offered."""

    DEVICE = auto()
    PLUGIN = auto()
    KIT = auto()
    PRESET = auto()
    SAMPLE = auto()


_ORDER = list(Sort)
_TAGS = {Sort.KIT: "kit drum rack", Sort.PLUGIN: "plugin plug in"}


@dataclass(frozen=True)
class Shelf:
    """One folder: the names in it, in Live's order, each with its sort, or "" for what cannot be loaded."""

    root: str
    path: list[str]
    names: list[str]
    sorts: list[str]


@dataclass(frozen=True)
class Item:
    root: str
    folders: tuple[str, ...]
    file: str
    sort: Sort
    position: int = 0
    """Where in its folder it was last seen."""

    @property
    def name(self) -> str:
        return stem(self.file)

    @property
    def reference(self) -> str:
        return "/".join((self.root, *self.folders, self.file))


def extension(name: str) -> str:
    ending = name.rpartition(".")[2].lower()
    return ending if "." in name and ending in AUDIO_FILES + PRESET_FILES + OTHER_FILES else ""


def stem(name: str) -> str:
    return name.rpartition(".")[0] if extension(name) else name


def words(text: str) -> list[str]:
    """Without case, accents or plurals, and with digits apart from letters."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    found = re.findall(r"m4l|\d+|[^\W\d_]+", re.sub(r"hi[ -]hat", "hat", text.casefold()))
    single = (word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word for word in found)
    return [_SAME.get(word, word) for word in single if word not in _IDLE]


class Catalogue:
    def __init__(self) -> None:
        self.size = 0
        self.has_devices = False
        """Every device, plug-in, kit and factory preset is in."""
        self.complete = False
        self._folders: list[tuple[str, tuple[str, ...]]] = []
        self._lines: dict[tuple[int, int], list[str]] = {}

    async def add(self, shelf: Shelf) -> None:
        """In a line, spaces surround the name's words and slashes those of its folders. The item itself comes last."""
        self.has_devices |= shelf.root in FILE_ROOTS
        self._folders.append((shelf.root, tuple(shelf.path)))
        around = " ".join((shelf.root.replace("instruments", "instrument synth"), *shelf.path))
        tags = {sort: "/".join(words(f"{around} {_TAGS.get(Sort(sort), sort)}")) for sort in set(shelf.sorts) if sort}
        for position, (name, sort) in enumerate(zip(shelf.names, shelf.sorts, strict=True)):
            if sort:
                own, packed = words(stem(name)), name.replace(" ", "\1")
                line = f" {' '.join(own)} /{tags[sort]}/\0{len(self._folders) - 1}\0{position}\0{packed}"
                self._lines.setdefault((_ORDER.index(Sort(sort)), len(own)), []).append(line)
                self.size += 1
            if position % _FILED_AT_ONCE == 0:
                await breathe()

    async def search(self, text: str, most: int, sorts: Collection[Sort] = tuple(Sort)) -> list[Item]:
        """Best first: the very name, names with all the words, with their beginnings, and then with folders' help."""
        wanted = words(stem(text.strip()))[:MOST_WORDS]
        whole = [f" {word} " for word in wanted]
        # 909 is not the beginning of 9091.
        begun = [f" {word} " if word.isdigit() else f" {word}" for word in wanted]
        exact = f" {' '.join(wanted)} /"
        tiers: list[list[tuple[Sort, str]]] = [[], [], [], []]
        room = _REPEATS * most
        for sort, length, batch in self._batches(sorts):
            # Later lines rank lower, so once a tier is full only the tiers above it can still change the answer.
            if len(tiers[1]) == room and length != len(wanted):
                continue
            lines = _with_all(batch, sorted(begun if len(tiers[3]) == room else wanted, key=len, reverse=True))
            named = _with_all(lines, begun)
            fully = _with_all(named, whole)
            for own in begun if len(tiers[3]) < room else ():
                folder = own.replace(" ", "/")
                lines = [line for line in lines if own in line or folder in line]
            exactly = [line for line in fully if line.startswith(exact)]
            for tier, found in zip(tiers, (exactly, fully, named, lines), strict=True):
                tier += [(sort, line) for line in found[: room - len(tier)]]
            await breathe()
        ranked = dict.fromkeys(entry for tier in tiers for entry in tier)
        return _distinct((self._item(*entry) for entry in ranked), most)

    def _batches(self, sorts: Collection[Sort]) -> Iterator[tuple[Sort, int, list[str]]]:
        for (rank, length), lines in sorted(self._lines.items()):
            if _ORDER[rank] in sorts:
                for start in range(0, len(lines), _SCANNED_AT_ONCE):
                    yield _ORDER[rank], length, lines[start : start + _SCANNED_AT_ONCE]

    def _item(self, sort: Sort, line: str) -> Item:
        _, folder, position, name = line.split("\0", 3)
        return Item(*self._folders[int(folder)], name.replace("\1", " "), sort, int(position))

    async def filed_as(self, reference: str) -> Item | None:
        """The item with this very reference. Its name may itself hold a slash."""
        for number, (root, folders) in enumerate(self._folders):
            if reference.startswith(root) and reference.startswith(start := "/".join((root, *folders, ""))):
                ending, mark = "\0" + reference.removeprefix(start).replace(" ", "\1"), f"/\0{number}\0"
                for sort, _, lines in self._batches(_ORDER):
                    for line in lines:
                        if line.endswith(ending) and mark in line:
                            return self._item(sort, line)
                    await breathe()
            if number % _SCANNED_AT_ONCE == 0:
                await breathe()
        return None


def _with_all(lines: list[str], parts: list[str]) -> list[str]:
    for part in parts:
        lines = [line for line in lines if part in line]
    return lines


def _distinct(items: Iterator[Item], most: int) -> list[Item]:
    """Live shows a factory file under several roots. The user's own files are never taken for repeats."""
    roots: dict[str, str] = {}
    found: list[Item] = []
    for item in items:
        if item.root in OWN_ROOTS or roots.setdefault(item.file, item.root) == item.root:
            found.append(item)
        if len(found) == most:
            break
    return found
