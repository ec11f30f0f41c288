"""A file that grows by appending, so that a save costs what it adds and not what is there."""

import os
import shutil
import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..host.workers import Job
from .disk import Disk, StoreError, write_file


class OutOfStep(StoreError):
    """The file is not as the last write left it, so only a whole one can follow."""


@dataclass
class _Write:
    lines: Sequence[str]
    whole: bool
    failure: StoreError | None = None


class Journal:
    """Writes happen in the order in which they were asked for, on workers."""

    def __init__(self, disk: Disk, path: Path, size: int = 0, appendable: bool = False) -> None:
        self.appendable = appendable
        self._disk, self._path, self._size = disk, path, size
        self._waiting: deque[_Write] = deque()
        self._writing = threading.Lock()
        self._removed = False

    def write_soon(self, lines: Sequence[str], whole: bool) -> Job[None]:
        write = _Write(lines, whole)
        self._waiting.append(write)
        self._disk.unwritten[id(write)] = self._drain

        def work(job: Job[None]) -> None:
            self._drain()
            del self._disk.unwritten[id(write)]
            if write.failure:
                raise write.failure
            job.emit(None)

        return self._disk.workers.start(work, "disk")

    def remove(self) -> None:
        """Blocks. Writes that come later do nothing."""
        with self._writing:
            self._path.unlink(missing_ok=True)
            self._removed = True

    def _drain(self) -> None:
        with self._writing:
            while self._waiting:
                write = self._waiting.popleft()
                try:
                    if not self._removed:
                        (self._replace if write.whole else self._append)(write.lines)
                except OSError as error:
                    write.failure = StoreError(f"Could not save {self._path.name}: {error.strerror or error}.")
                except StoreError as error:
                    write.failure = error
                self.appendable = write.failure is None

    def _found(self) -> int:
        return self._path.stat().st_size if self._path.exists() else 0

    def _replace(self, lines: Sequence[str]) -> None:
        if self._found() not in (0, self._size):
            # A second Live has written to it, and what was said there is not ours to drop.
            shutil.copy(self._path, self._path.with_stem(f"{self._path.stem} ({time.time_ns()})"))
            self._size = self._found()
        write_file(self._path, lines)
        self._size = self._found()

    def _append(self, lines: Sequence[str]) -> None:
        if not self.appendable or self._found() != self._size:
            raise OutOfStep(f"Could not save {self._path.name}: it has changed on disk.")
        data = memoryview("".join(lines).encode())
        with self._path.open("ab", buffering=0) as file:
            try:
                while data:
                    data = data[file.write(data) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(self._size)
                raise
            self._size = file.tell()
