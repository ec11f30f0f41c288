"""Lists and searches the saved conversations without opening them.

A worker gets a quarter of the time that a task does, so it only reads, and a task makes sense of the bytes.
"""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..host.tasks import breathe
from ..host.workers import Job
from .conversations import DAMAGE, read_heading
from .disk import Disk, StoreError
from .files import FOLDER
from .record import COMMIT, Heading, Json

TAIL = 2048
PIECE = 96 * 1024
LEAD, EXCERPT = 24, 140
_SAID = re.compile(rb'\n(\{"id": "[^"\n]*", "kind": "(?:user|assistant)"[^\n]*)')
_COMMIT = b"\n" + COMMIT.encode()


@dataclass(frozen=True)
class Listed:
    heading: Heading
    empty: bool = False
    """Nothing was said, done or attached in it."""
    trouble: str = ""
    """Why it cannot be opened."""
    item: str = ""
    """The latest message that a search found, with an excerpt of it."""
    excerpt: str = ""


@dataclass(frozen=True)
class _Glance:
    name: str
    stamp: tuple[int, float] = (0, 0)
    """The file's size and time."""
    first: bytes = b""
    commit: bytes = b""
    """The last whole one."""
    has_files: bool = False
    unreadable: str = ""


class History:
    def __init__(self, disk: Disk) -> None:
        self._disk, self._folder = disk, disk.folder / FOLDER
        self._known: dict[str, tuple[tuple[int, float], Listed]] = {}

    async def list(self, query: str = "") -> Sequence[Listed]:
        """Newest first. With a query, those that have all of its words in the title or in one message."""
        known, now = self._known, {}

        def read(job: Job[_Glance]) -> None:
            for glance in _glances(self._folder, known):
                job.emit(glance)

        with self._disk.workers.start(read, "disk") as job:
            async for glance in job:
                stamp, listed = known.get(glance.name, (None, None))
                if not listed or stamp != glance.stamp or glance.unreadable:
                    listed = _summary(glance, self._folder / glance.name)
                now[glance.name] = glance.stamp, listed
                await breathe()
        self._known = now
        found = {name: listed for name, (_, listed) in now.items()}
        if words := _folded(query).split():
            found = await self._search(found, words)
        return sorted(found.values(), key=lambda each: -each.heading.updated)

    async def _search(self, every: dict[str, Listed], words: Sequence[str]) -> dict[str, Listed]:
        found = {name: each for name, each in every.items() if _has(each.heading.title, words)}
        names = [name for name in every if name not in found]

        def read(job: Job[tuple[str, Sequence[bytes]]]) -> None:
            for name in names:
                # The list says so if it cannot be read.
                with suppress(OSError), (self._folder / name).open("rb") as file:
                    while piece := file.read(PIECE):
                        job.emit((name, _SAID.findall(b"\n" + piece + file.readline())))

        with self._disk.workers.start(read, "disk") as job:
            async for name, lines in job:
                if hit := _latest_with(words, lines):
                    found[name] = replace(every[name], item=hit[0], excerpt=hit[1])
                await breathe()
        return found


def _glances(folder: Path, known: dict[str, tuple[tuple[int, float], Listed]]) -> Iterator[_Glance]:
    """Blocks. A file that is as it was known is not opened."""
    try:
        with os.scandir(folder) as found:
            entries = {entry.name: entry for entry in found}
    except OSError:
        return
    for name, entry in entries.items():
        if name.startswith(".") or not name.endswith(".jsonl"):
            continue
        try:
            status = entry.stat()
            stamp = status.st_size, status.st_mtime
            ends = (b"", b"") if name in known and known[name][0] == stamp else _ends(entry.path, status.st_size)
            yield _Glance(name, stamp, *ends, name.removesuffix(".jsonl") in entries)
        except FileNotFoundError:
            continue
        except OSError as error:
            yield _Glance(name, unreadable=f"Could not read {name}: {error.strerror}.")


def _ends(path: str, size: int) -> tuple[bytes, bytes]:
    with open(path, "rb", buffering=TAIL) as file:  # noqa: PTH123 (making a Path costs as much as the reading)
        first, reach = file.readline(), TAIL
        while reach < 16 * (size + TAIL):
            file.seek(max(0, size - reach))
            lines = file.read().rpartition(b"\n")[0]
            if (start := lines.rfind(_COMMIT)) >= 0:
                return first, lines[start + 1 :].partition(b"\n")[0]
            reach *= 16
    return first, b""


def _summary(glance: _Glance, path: Path) -> Listed:
    heading = Heading(path.stem, path.name, glance.stamp[1])
    if glance.unreadable:
        return Listed(heading, trouble=glance.unreadable)
    try:
        first = json.loads(glance.first)
        heading = read_heading(first, path)
        if first["format"] == 1:
            return Listed(heading)
        last = json.loads(glance.commit)
        heading = read_heading(last["heading"], path)
        return Listed(heading, not (last["items"] or heading.title or heading.brief or glance.has_files))
    except StoreError as error:
        return Listed(heading, trouble=str(error))
    except DAMAGE:
        return Listed(heading, trouble=f"{path.name} is damaged, and is left as it is.")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _has(text: str, words: Sequence[str]) -> bool:
    return all(map(_folded(text).__contains__, words))


def _latest_with(words: Sequence[str], lines: Sequence[bytes]) -> tuple[str, str] | None:
    """The id of that message, and an excerpt."""
    with suppress(*DAMAGE):
        # Most pieces have no such message, and one decoding of them all says so sooner.
        if not _has("\n".join(item["text"] for item in json.loads(b"[%b]" % b",".join(lines))), words):
            return None
    for line in reversed(lines):
        with suppress(*DAMAGE):
            item: Json = json.loads(line)
            if _has(item["text"], words):
                text = " ".join(item["text"].split())
                start = max(0, min(_folded(text).find(words[0]), len(text)) - LEAD)
                return item["id"], "…" * bool(start) + text[start : start + EXCERPT]
    return None
