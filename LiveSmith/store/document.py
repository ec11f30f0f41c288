"""A small JSON file with a format number, which a second Live may change too."""

import time
from collections.abc import Callable
from typing import Any

from ..host import long_json
from ..host.tasks import Lock
from .disk import Disk, StoreError, check_format

Json = dict[str, Any]


class Document:
    def __init__(
        self,
        disk: Disk,
        name: str,
        version: int,
        report: Callable[[str], None],
        is_whole: Callable[[Json], bool] = lambda _: True,
    ) -> None:
        """A file that is JSON but not `is_whole` is damaged too."""
        self._is_whole = is_whole
        self.value: Json = {}
        """As last read or written. Not to be changed in place."""
        self._disk, self._name, self._version, self._report = disk, name, version, report
        self._loaded, self._changing = False, Lock()

    async def load(self) -> Json:
        """Read once. A damaged file is set aside and reported; one from a newer version raises StoreError."""
        return self.value if self._loaded else await self.change(lambda value: value)

    async def change(self, edit: Callable[[Json], Json]) -> Json:
        """`edit` makes a new value from what is on disk now. If it raises or the write fails, nothing changes."""
        async with self._changing:
            self.value = await self._read()
            self._loaded = True
            if (edited := edit(self.value)) != self.value:
                pieces = await long_json.dump_pieces({"format": self._version, **edited})
                await self._disk.write(self._name, [piece.decode() for piece in pieces])
                self.value = edited
            return self.value

    async def _read(self) -> Json:
        path, run = self._disk.folder / self._name, self._disk.workers.run
        try:
            try:
                stored: Json = await long_json.load(await run(path.read_bytes, "disk"))
                check_format(stored.pop("format", None), self._version, path.name)
                if not self._is_whole(stored):
                    raise ValueError("a value is not valid")
            except (ValueError, TypeError, AttributeError):
                kept = path.with_name(f"{path.stem}.damaged-{int(time.time())}{path.suffix}")
                await run(lambda: path.rename(kept), "disk")
                self._report(f"{path.name} is damaged. It is kept as {kept}.")
                return {}
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise StoreError(f"Could not read {path.name}: {error.strerror}.") from error
        return stored
