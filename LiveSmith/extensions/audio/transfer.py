"""Large bodies, between the network and the disk a piece at a time."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from ...host.paths import make_private
from ...host.tasks import breathe
from ...net.address import is_loopback, is_public, server_of
from ...net.call import Call, Fault, Head, NetError
from ...net.http import MEGABYTE, SEND_SIZE, Response
from ...store.disk import StoreError
from ...workshop import Workshop
from ..connections import Connection, ServiceError
from .troubles import Passing

LARGEST_RESULT = 1024 * MEGABYTE
BATCH = 2 * MEGABYTE
MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass
class Progress:
    share: float | None = None


@dataclass(frozen=True)
class FileBody:
    """Read by the worker that sends it."""

    path: Path
    size: int
    progress: Progress

    def __iter__(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while piece := file.read(SEND_SIZE):
                yield piece
                self.progress.share = file.tell() / self.size


async def spool(shop: Workshop, response: Response, head: Head, target: Path, progress: Progress) -> None:
    """`target` appears only once all of the body is on the disk."""
    partial, length = await shop.files.scratch(), head.headers.get("content-length", "")
    expected = int(length) if length.isdecimal() else 0
    pieces: list[bytes] = []
    size = written = 0

    def write(last: bool) -> None:
        try:
            with partial.open("ab") as file:
                file.writelines(pieces)
                if last:
                    file.flush()
                    os.fsync(file.fileno())
            if last:
                make_private(target.parent)
                partial.replace(target)
        except OSError as error:
            raise StoreError(f"Could not save the result: {error.strerror or error}.") from error

    try:
        while piece := await response.read():
            pieces.append(piece)
            size += len(piece)
            if max(size, expected) > LARGEST_RESULT:
                raise NetError(Fault.OVERSIZED, f"{LARGEST_RESULT // MEGABYTE} MB")
            progress.share = size / expected if expected else None
            if size - written >= BATCH:
                await shop.workers.run(lambda: write(False), "disk")
                pieces.clear()
                written = size
            await breathe()
        if size < expected:
            raise NetError(Fault.CUT)
        await shop.workers.run(lambda: write(True), "disk")
    except BaseException:
        shop.scheduler.spawn(shop.files.discard(partial))
        raise


async def download(shop: Workshop, connection: Connection, link: str, progress: Progress) -> Path:
    """To a scratch file. No key goes with it, and no message quotes a link, which may carry a token."""
    url = ""
    for _ in range(MOST_REDIRECTS + 1):
        url = safe_link(connection, link, url)
        try:
            with shop.http.open(Call(url, idle_limit=60)) as response:
                head = await response.head()
                if head.status == 200:
                    await spool(shop, response, head, target := await shop.files.scratch(), progress)
                    return target
        except NetError as error:
            raise Passing(error.describe(server_of(url))) from None
        if head.status not in _REDIRECTS or not (link := head.headers.get("location", "")):
            raise Passing(f"The download from {connection.name} was answered with {head.status}.")
    raise ServiceError(f"The download from {connection.name} was redirected more than {MOST_REDIRECTS} times.")


def safe_link(connection: Connection, link: str, after: str = "") -> str:
    """Always https and on the internet, but a service that runs on this computer may link to this computer."""
    try:
        parts = urlsplit(quote(urljoin(after, link.strip()), safe="!#$%&'()*+,/:;=?@[]~"))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc:
            if is_loopback(parts.geturl()) and is_loopback(connection.base_url):
                return parts.geturl()
            if is_public(parts.hostname):
                return parts._replace(scheme="https", netloc=parts.netloc.removesuffix(":80")).geturl()
    except ValueError:
        pass
    raise ServiceError(f"{connection.name} gave a link that is not a public web address, so it was not followed.")
