"""A Plugin's ZIP. Every path, link and size is judged from its directory, before anything is written."""

import posixpath
import re
import stat
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ...documents.zips import ENCRYPTED, STREAMED, directory_size
from .contents import LARGEST_TEXT, PluginError, label
from .manifest import MARKS

MOST_ENTRIES = 20_000
MOST_EXPANDED = 512 * 1024 * 1024
MOST_LINKS = 500
LONGEST_CHAIN = 16
LONGEST_PATH = 400
DEEPEST_WRAPPING = 4
PIECE = 1024 * 1024
_UTF8 = 0x800
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.git/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini|Icon\r)$)")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d) *([./]|$)', re.IGNORECASE)


class Archive:
    """A link that stays inside becomes a copy of what it points to, so no link is ever made."""

    def __init__(self, file: BinaryIO) -> None:
        _check_directory(file)
        with _undamaged():
            self._zip = zipfile.ZipFile(file)
        entries = _entries(self._zip.infolist())
        root = _root(entries)
        self.wrapper = posixpath.basename(root.rstrip("/"))
        """The folder that the package was zipped in, if any."""
        links = {name: info for name, info in entries.items() if stat.S_ISLNK(info.external_attr >> 16)}
        if len(links) > MOST_LINKS:
            raise PluginError(f"A Plugin can have at most {MOST_LINKS} links.")
        targets = {name: self._target(name, info, root) for name, info in links.items()}
        self._files: dict[str, zipfile.ZipInfo] = {}
        self._folders: dict[str, set[str]] = {}
        for name, info in entries.items():
            if name.startswith(root) and name not in links:
                self._add(name[len(root) :], info)
        self._copy_links({name[len(root) :]: to for name, to in targets.items() if name.startswith(root)})
        _check_size(self._files.values())

    def read(self, path: str) -> bytes:
        return self._start(self._files[path], LARGEST_TEXT + 1)

    def is_file(self, path: str) -> bool:
        return path in self._files

    def children(self, path: str) -> list[str]:
        return sorted(self._folders.get(path, ()))

    def unpack(self, folder: Path, programs: Collection[str], pause: Callable[[], None]) -> None:
        """`programs` are made executable, which a ZIP from Windows cannot say."""
        made: set[str] = set()
        for name, info in self._files.items():
            target, parent = folder / name, posixpath.dirname(name)
            if parent not in made:
                target.parent.mkdir(parents=True, exist_ok=True)
                made.add(parent)
            with target.open("xb") as file:
                for piece in self._pieces(info):
                    file.write(piece)
                    pause()
            if name in programs or info.external_attr >> 16 & stat.S_IXUSR:
                target.chmod(0o700)
            pause()

    def release(self, pause: Callable[[], None]) -> None:
        """Freeing a large directory all at once would take more than a tick."""
        while self._zip.filelist:
            self._zip.filelist.pop()
        for index in self._zip.NameToInfo, self._folders, self._files:
            while index:
                index.popitem()
                pause()

    def _pieces(self, info: zipfile.ZipInfo, size: int = PIECE) -> Iterator[bytes]:
        """zipfile gives no more than the directory declares, so a false size ends as damage."""
        with _undamaged(), self._zip.open(info) as file:
            while piece := file.read(size):
                yield piece

    def _start(self, info: zipfile.ZipInfo, size: int) -> bytes:
        return next(self._pieces(info, size), b"")

    def _add(self, path: str, info: zipfile.ZipInfo) -> None:
        _check_length(path)
        self._files[path] = info
        _check_count(len(self._files))
        while path:
            path, _, name = path.rpartition("/")
            self._folders.setdefault(path, set()).add(name)

    def _copy(self, source: str, target: str) -> None:
        if source in self._files:
            self._add(target, self._files[source])
        for name in self._folders.get(source, ()):
            self._copy(f"{source}/{name}", f"{target}/{name}")

    def _target(self, name: str, info: zipfile.ZipInfo, root: str) -> str:
        text = unicodedata.normalize("NFC", self._start(info, LONGEST_PATH).decode("utf-8", "replace"))
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), text.replace("\\", "/"))) + "/"
        if re.match(r"[/\\]|[A-Za-z]:", text) or target.startswith("../") or not target.startswith(root):
            raise PluginError(f"The link {label(name)} leaves the Plugin's folder, so nothing was installed.")
        return target[len(root) : -1]

    def _copy_links(self, links: dict[str, str]) -> None:
        """A link waits for those that it leads through. One that points at nothing is left out."""
        for _ in range(LONGEST_CHAIN):
            if not (ready := [name for name, to in links.items() if not any(_overlap(to, other) for other in links)]):
                break
            for name in ready:
                self._copy(links.pop(name), name)
        if links:
            raise PluginError(f"The link {label(min(links))} leads back to itself, or through too many other links.")


def _overlap(one: str, other: str) -> bool:
    return one in ("", ".") or f"{one}/".startswith(f"{other}/") or other.startswith(f"{one}/")


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, NotImplementedError):
        raise PluginError("The ZIP is damaged or cut short. Download or compress it again.") from None


def _check_directory(file: BinaryIO) -> None:
    is_zip = file.read(2) == b"PK"
    if (found := directory_size(file)) is None and not is_zip:
        raise PluginError("This is not a ZIP file. Compress the Plugin's folder, and choose the ZIP.")
    count, size = found or (0, 0)
    # For each file there may be an entry for a folder, and one of Finder's own.
    _check_count(max(count // 3, size // LONGEST_PATH))


def _check_count(count: int) -> None:
    if count > MOST_ENTRIES:
        raise PluginError(f"A Plugin can have at most {MOST_ENTRIES:,} files, so nothing was installed.")


def _check_length(path: str) -> None:
    if len(path) > LONGEST_PATH:
        raise PluginError(f"A path in the ZIP is longer than {LONGEST_PATH} characters, so nothing was installed.")


def _check_size(files: Collection[zipfile.ZipInfo]) -> None:
    if sum(info.file_size for info in files) > MOST_EXPANDED:
        raise PluginError(f"The ZIP expands to more than {MOST_EXPANDED // PIECE} MB, so nothing was installed.")


def _entries(infos: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Files and links, less what Finder and Explorer add."""
    entries: dict[str, zipfile.ZipInfo] = {}
    taken: set[str] = set()
    for info in infos:
        name = _name(info)
        if not name or info.filename.endswith(("/", "\\")) or _LITTER.search(name):
            continue
        if info.flag_bits & ENCRYPTED:
            raise PluginError("The ZIP has a password. Compress it again without one.")
        if info.compress_type not in STREAMED:
            raise PluginError("The ZIP uses a rare kind of compression. Compress it again with Deflate.")
        if sys.platform == "win32" and _NOT_ON_WINDOWS.search(name):
            raise PluginError(f"Windows cannot have a file called {label(name)}, so nothing was installed.")
        if name.casefold() in taken:
            raise PluginError(f"The ZIP has {label(name)} twice, perhaps with other capitals. Remove one.")
        taken.add(name.casefold())
        entries[name] = info
        _check_count(len(entries))
    for name in taken:
        _check_folders(name, taken)
    return entries


def _check_folders(name: str, taken: set[str]) -> None:
    while name := name.rpartition("/")[0]:
        if name in taken:
            raise PluginError(f"The ZIP has files inside the link or file {label(name)}, so nothing was installed.")


def _name(info: zipfile.ZipInfo) -> str:
    """Finder writes UTF-8 without saying so, and some Windows tools write backslashes."""
    name = info.filename
    if not info.flag_bits & _UTF8 and not name.isascii():
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if re.match(r"/|[A-Za-z]:", name) or not all(part.strip(". ") for part in parts):
        raise PluginError(f"The path {label(name)} leaves the Plugin's folder, so nothing was installed.")
    _check_length(name)
    return "/".join(parts)


def _root(names: Collection[str]) -> str:
    """The outermost folder that is a Plugin, with its slash. A manifest counts for more than a folder of Skills."""
    for mark in MARKS:
        pattern = re.compile(rf"((?:[^/]+/){{0,{DEEPEST_WRAPPING}}}?)(?:{mark})")
        found = {match[1] for name in names if (match := _owned(pattern, name))}
        depth = min((root.count("/") for root in found), default=0)
        if len(roots := sorted(root for root in found if root.count("/") == depth)) > 1:
            raise PluginError(f"The ZIP holds several Plugins, such as {label(roots[0])}. Compress each by itself.")
        if roots:
            return roots[0]
    raise PluginError(
        "The ZIP holds no Plugin. It needs plugin.json, .claude-plugin/plugin.json, .codex-plugin/plugin.json, "
        ".mcp.json or skills/NAME/SKILL.md."
    )


def _owned(pattern: re.Pattern[str], name: str) -> re.Match[str] | None:
    """A dependency's own files say nothing of the package."""
    return None if "node_modules/" in name else pattern.fullmatch(name)
