"""A conversation's files. Each is named for its content, so none ever changes and none is stored twice."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..host.paths import make_private
from .disk import Disk, StoreError

T = TypeVar("T")

FOLDER = "conversations"
"""It holds ID.jsonl, and beside that a folder ID for all else that belongs to the conversation."""
PIECE = 1024 * 1024
LARGEST_UPLOAD = 128 * PIECE
SCRATCH_LIFE = 24 * 3600
_STORED = re.compile(rf"{FOLDER}/\w[\w .()-]*/[0-9a-f]{{32}}\.\w{{1,8}}")


@dataclass(frozen=True)
class StoredFile:
    path: str
    """From the data folder."""
    size: int


class Files:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._scratch = disk.folder / "scratch"

    def locate(self, path: str) -> Path:
        if not _STORED.fullmatch(path):
            raise StoreError("There is no such file.")
        return self._disk.folder / path

    async def scratch(self, suffix: str = "") -> Path:
        """A new name for work in progress. What is left there is swept up a day later."""
        await self._work(lambda: make_private(self._scratch))
        return self._scratch / f"{os.urandom(16).hex()}{suffix}"

    async def keep(self, conversation_id: str, source: bytes | Path, suffix: str, owner: str = "") -> StoredFile:
        """A path must be one from `scratch` or `uploaded`, and is moved.

        A file with an `owner` is shared with no other owner's, and so can be discarded.
        """
        staged = source if isinstance(source, Path) else await self.scratch()

        def move() -> StoredFile:
            try:
                if isinstance(source, bytes):
                    staged.write_bytes(source)
                staged.chmod(0o600)
                with staged.open("r+b") as file:
                    digest = hashlib.file_digest(file, lambda: hashlib.sha256(owner.encode())).hexdigest()[:32]
                    os.fsync(file.fileno())
                stored = StoredFile(f"{FOLDER}/{conversation_id}/{digest}{suffix}", staged.stat().st_size)
                target = self.locate(stored.path)
                with self._disk.placing(target) as wanted:
                    if not wanted:
                        raise StoreError("That conversation has been deleted.")
                    make_private(target.parent)
                    staged.replace(target)
                return stored
            finally:
                staged.unlink(missing_ok=True)

        return await self._work(move)

    async def read(self, path: str, start: int = 0, size: int = -1) -> bytes:
        return await self.read_at(self.locate(path), start, size)

    async def read_at(self, path: Path, start: int = 0, size: int = -1) -> bytes:
        def read() -> bytes:
            with path.open("rb") as file:
                file.seek(start)
                return file.read(size)

        return await self._work(read, "read")

    async def size(self, path: Path) -> int:
        return await self._work(lambda: path.stat().st_size, "read")

    async def discard(self, path: Path) -> None:
        """One that another program has open stays, and does no harm."""

        def remove() -> None:
            with suppress(OSError):
                path.unlink()

        await self._work(remove)

    async def lend(self, path: str, name: str) -> Path:
        """A copy for another program to open, under a name that is safe on every system."""
        stem = re.sub(r"[^\w .()-]", "_", name.rpartition(".")[0] or name)[:60]
        copy = await self.scratch()
        copy = copy.with_name(f"{stem} ({copy.name[:8]}){Path(path).suffix}")
        await self._work(lambda: shutil.copyfile(self.locate(path), copy), "copy")
        return copy

    def uploaded(self, upload_id: str) -> Path:
        """Where the window has put a file, under a name of its choosing."""
        if not re.fullmatch(r"[0-9a-f-]{36}", upload_id):
            raise StoreError("There is no such upload.")
        return self._scratch / upload_id

    async def receive(self, upload_id: str, start: int, piece: bytes) -> None:
        path = self.uploaded(upload_id)
        if start + len(piece) > LARGEST_UPLOAD:
            raise StoreError(f"A file can have at most {LARGEST_UPLOAD // PIECE} MB.")

        def append() -> None:
            make_private(self._scratch)
            try:
                with path.open("ab") as file:
                    if file.tell() != start:
                        raise StoreError("A part of the file went missing on its way. Add it again.")
                    file.write(piece)
            except OSError:
                path.unlink(missing_ok=True)
                raise

        await self._work(append)

    async def sweep(self) -> None:
        def sweep() -> None:
            for path in self._scratch.glob("*"):
                with suppress(OSError):
                    if path.stat().st_mtime < time.time() - SCRATCH_LIFE:
                        (shutil.rmtree if path.is_dir() else os.unlink)(path)

        await self._work(sweep)

    async def _work(self, call: Callable[[], T], verb: str = "save") -> T:
        try:
            return await self._disk.workers.run(call, "disk")
        except OSError as error:
            raise StoreError(f"Could not {verb} the file: {error.strerror or error}.") from error
