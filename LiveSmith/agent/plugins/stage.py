"""A folder for one call, with read-only copies of its inputs and room for its outputs."""

import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ...extensions.mcp.servers import McpError
from ...store.files import PIECE
from ...workshop import Workshop

T = TypeVar("T")


class Stage:
    """Leaving its `with` block deletes it."""

    def __init__(self, shop: Workshop, folder: Path) -> None:
        self._shop, self._folder = shop, folder
        self._count = 0
        self._given: list[Path] = []

    @classmethod
    async def open(cls, shop: Workshop) -> "Stage":
        stage = cls(shop, await shop.files.scratch())
        await stage._work(lambda: stage._folder.mkdir(mode=0o700))
        return stage

    def __enter__(self) -> "Stage":
        return self

    def __exit__(self, *_: object) -> None:
        def clear(_: object) -> None:
            for path in self._given:
                with suppress(OSError):  # Windows does not delete a file that is read-only.
                    if not path.is_symlink():
                        path.chmod(0o600)
            shutil.rmtree(self._folder, ignore_errors=True)

        self._shop.workers.start(clear, "disk")

    def place(self, name: str, suffix: str) -> Path:
        self._count += 1
        return self._folder / f"{name}-{self._count}{suffix}"

    async def give(self, source: Path | bytes, suffix: str) -> Path:
        path = self.place("input", suffix)
        self._given.append(path)

        def copy() -> None:
            if isinstance(source, bytes):
                path.write_bytes(source)
            else:
                shutil.copyfile(source, path)
            path.chmod(stat.S_IRUSR)

        await self._work(copy)
        return path

    async def take(self, path: Path, largest: int) -> Path | None:
        """A copy that the program cannot change while it is checked. None if it wrote nothing."""
        copy = self._folder / (await self._shop.files.scratch()).name

        def take() -> Path | None:
            try:
                found = path.lstat()
            except FileNotFoundError:
                return None
            if not stat.S_ISREG(found.st_mode):
                raise McpError("The tool's output is a link or a folder, and should be a file.")
            if found.st_size > largest:
                raise McpError(f"The tool's output is over {largest // PIECE} MB.")
            with path.open("rb") as source, copy.open("xb") as target:
                for start in range(0, found.st_size, PIECE):
                    target.write(source.read(min(PIECE, found.st_size - start)))
            return copy

        return await self._work(take)

    async def _work(self, call: Callable[[], T]) -> T:
        try:
            return await self._shop.workers.run(call, "disk")
        except OSError as error:
            raise McpError(f"Could not copy the tool's file: {error.strerror or error}.") from error
