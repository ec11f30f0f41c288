"""From an uploaded ZIP to a package's folder, which appears whole or not at all."""

import hashlib
import os
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from pathlib import Path, PurePath

from ...host.crunch import crunch
from ...host.paths import make_private
from ...host.workers import Job
from ...workshop import Workshop
from .archive import Archive
from .contents import PluginError
from .manifest import Package, read_package
from .plugin import DATA


@dataclass(frozen=True)
class Upload:
    shop: Workshop
    file: BufferedReader
    archive: Archive
    package: Package

    @classmethod
    async def read(cls, shop: Workshop, file: BufferedReader, file_name: str) -> "Upload":
        """It writes nothing."""

        def read() -> Upload:
            archive = Archive(file)
            return cls(shop, file, archive, read_package(archive, archive.wrapper or PurePath(file_name).stem))

        return await crunch(read)

    async def unpack(self, home: Path) -> str:
        """The package's digest, which names its folder in `home`. After a failure, tidy `home`."""
        job: Job[str] = self.shop.workers.start(partial(self._unpack, home), "unpack")
        with job:
            return await anext(job)

    def _unpack(self, home: Path, job: Job[str]) -> None:
        staged = home / f"new-{os.urandom(4).hex()}"
        try:
            self.file.seek(0)
            digest = hashlib.file_digest(self.file, "sha256").hexdigest()[:20]
            make_private(home / DATA)
            make_private(staged)
            self.archive.unpack(staged, {server.program for server in self.package.servers}, job.park)
            if (home / digest).exists():
                (home / digest).rename(home / f"old-{os.urandom(4).hex()}")
            staged.rename(home / digest)
        except (OSError, UnicodeError) as error:
            raise PluginError(f"Could not unpack the Plugin: {getattr(error, 'strerror', None) or error}.") from error
        self.archive.release(job.park)
        job.emit(digest)
