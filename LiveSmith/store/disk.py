"""Writes whole files on workers, so that a crash or a full disk leaves the old file as it was."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..host.paths import make_private
from ..host.workers import Job, Workers

REMEMBERED = 16
"""Removed folders. Work on one ends within moments."""


class StoreError(Exception):
    """A file could not be read or written. The message is for the user."""


def write_file(path: Path, pieces: Sequence[str]) -> None:
    try:
        make_private(path.parent)
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(handle)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"Could not save {path.name}: {error.strerror or error}.") from error


def check_format(found: object, known: int, name: str) -> None:
    if not isinstance(found, int):
        raise ValueError("it has no format number")
    if found > known:
        raise StoreError(f"{name} was saved by a newer Live Smith, and is left as it is. Update Live Smith to use it.")


class Disk:
    """Of several versions of a file that wait to be written, only the newest is."""

    def __init__(self, folder: Path, workers: Workers) -> None:
        self.folder = folder
        self.workers = workers
        self.unwritten: dict[int, Callable[[], None]] = {}
        """What finishes the writes that journals have begun."""
        self._waiting: dict[Path, list[Sequence[str]]] = {}
        self._failures: dict[Path, str] = {}
        self._removed: tuple[Path, ...] = ()
        self._writing = threading.Lock()

    async def write(self, name: str, pieces: Sequence[str]) -> None:
        await anext(self.write_soon(name, pieces))

    def write_soon(self, name: str, pieces: Sequence[str]) -> Job[None]:
        path = self.folder / name
        # Only this thread changes the dictionary. A worker keeps to the list that it was given.
        self._waiting = {each: versions for each, versions in self._waiting.items() if versions}
        versions = self._waiting.setdefault(path, [])
        versions.append(pieces)

        def work(job: Job[None]) -> None:
            self._write(path, versions)
            job.emit(None)

        return self.workers.start(work, "disk")

    def flush(self) -> None:
        """Blocks until all is written. For when Live may be about to quit."""
        for finish in list(self.unwritten.values()):
            finish()
        for path, versions in self._waiting.items():
            if versions:
                self._write(path, versions)

    @contextmanager
    def placing(self, path: Path) -> Iterator[bool]:
        """Blocks. Says whether the file's folder is still wanted, and keeps it from being removed meanwhile."""
        with self._writing:
            yield path.parent not in self._removed

    async def remove(self, folder: Path) -> None:
        """Work that is still under way cannot write to it again, until it is `restored`."""
        self._removed = (*self._removed[1 - REMEMBERED :], folder)

        def remove() -> None:
            with self.placing(folder):
                pass  # A write that began before has now ended.
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)

        await self.workers.run(remove, "disk")

    def restored(self, folder: Path) -> None:
        self._removed = tuple(each for each in self._removed if each != folder)

    def _write(self, path: Path, versions: list[Sequence[str]]) -> None:
        with self.placing(path) as wanted:
            if not wanted:
                versions.clear()
            if count := len(versions):
                try:
                    write_file(path, versions[count - 1])
                    self._failures.pop(path, None)
                except StoreError as error:
                    self._failures[path] = str(error)
                del versions[:count]
            # The write that took this caller's version along may have been another's.
            if path in self._failures:
                raise StoreError(self._failures[path])
