"""Lists and searches the saved conversations, on a worker, without opening them."""

import json
import os
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from ..host.workers import Job
from .conversations import DAMAGE, read_heading
from .disk import Disk, StoreError
from .files import FOLDER
from .record import COMMIT, Heading

TAIL = 4096
LEAD, EXCERPT = 24, 140
_SAID = (b'"kind": "user"', b'"kind": "assistant"')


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


class History:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._known: dict[Path, tuple[tuple[int, int], Listed]] = {}

    async def list(self, query: str = "") -> list[Listed]:
        """Newest first. With a query, those that have all of its words in the title or in one message."""
        words = _folded(query).split()

        def read(job: Job[list[Listed]]) -> None:
            found = []
            for path in (self._disk.folder / FOLDER).glob("[!.]*.jsonl"):
                try:
                    listed = self._listed(path)
                    if hit := _search(listed, path, words, job) if words else listed:
                        found.append(hit)
                except FileNotFoundError:
                    continue
                except OSError as error:
                    trouble = f"Could not read {path.name}: {error.strerror}."
                    found.append(Listed(Heading(path.stem, path.name), trouble=trouble))
                job.park()
            job.emit(sorted(found, key=lambda each: -each.heading.updated))

        with self._disk.workers.start(read, "disk") as job:
            return await anext(job)

    def _listed(self, path: Path) -> Listed:
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns
        if path not in self._known or self._known[path][0] != stamp:
            self._known[path] = stamp, _summary(path)
        return self._known[path][1]


def _summary(path: Path) -> Listed:
    heading = Heading(path.stem, path.name, path.stat().st_mtime)
    try:
        with path.open("rb") as file:
            first = json.loads(file.readline())
            heading = read_heading(first, path)
            if first["format"] == 1:
                return Listed(heading)
            size, reach, commits = file.seek(0, os.SEEK_END), TAIL, list[bytes]()
            while not commits and reach < 16 * (size + TAIL):
                file.seek(max(0, size - reach))
                commits = [line for line in file.read().split(b"\n")[1:-1] if line.startswith(COMMIT.encode())]
                reach *= 16
        last = json.loads(commits[-1])
        heading = read_heading(last["heading"], path)
        return Listed(heading, not (last["items"] or heading.title or heading.brief or path.with_suffix("").exists()))
    except StoreError as error:
        return Listed(heading, trouble=str(error))
    except (*DAMAGE, IndexError):
        return Listed(heading, trouble=f"{path.name} is damaged, and is left as it is.")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _search(listed: Listed, path: Path, words: list[str], job: Job[list[Listed]]) -> Listed | None:
    if all(word in _folded(listed.heading.title) for word in words):
        return listed
    found = None
    with path.open("rb") as file:
        for line in file:
            job.park()
            if not any(kind in line[:80] for kind in _SAID):
                continue
            try:
                item = json.loads(line)
                text = " ".join(item["text"].split())
            except DAMAGE:
                continue
            folded = _folded(text)
            if all(word in folded for word in words):
                start = max(0, min(folded.index(words[0]), len(text)) - LEAD)
                found = replace(listed, item=item["id"], excerpt="…" * bool(start) + text[start : start + EXCERPT])
    return found
