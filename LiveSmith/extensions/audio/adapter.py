"""What the job engine needs of a service, and the calls that all adapters make in the same way."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from ...host import long_json
from ...models.messages import Json
from ...net.address import server_of
from ...net.call import Call, Fault, Head, NetError
from ...net.http import MEGABYTE, Response
from ...workshop import Workshop
from ..connections import PROVIDERS, Connection, ServiceError
from .order import Offer, Order, Work
from .transfer import FileBody, Progress, spool
from .troubles import Passing, misshapen, refusal

LARGEST_ANSWER = 2 * MEGABYTE
MOST_OUTPUTS = 16
_MAY_HAVE_ARRIVED = (Fault.STALLED, Fault.CUT, Fault.NOT_HTTP, Fault.OVERSIZED)


@dataclass(frozen=True)
class Output:
    id: str
    """The same each time that the service is asked."""
    audio: str | Path
    """A link, which is never stored, a scratch file, or the saved answer itself."""
    title: str = ""
    stem: str = ""


@dataclass(frozen=True)
class Result:
    outputs: Sequence[Output] = ()
    lyrics: str = ""


class Adapter:
    offers: ClassVar[Mapping[Work, Offer]]
    key_header: ClassVar = "Authorization"
    patience: ClassVar = 60
    """Seconds for which it may be silent after an order."""
    pace: ClassVar = 5.0
    """Seconds between two questions about a job."""
    cancels: ClassVar = False
    songs: ClassVar = 1
    """That one order makes, unless it has a count."""
    account: ClassVar[tuple[str, Json | None] | None] = None
    """A call that costs nothing and tells what is left."""

    def __init__(self, shop: Workshop, connection: Connection) -> None:
        self.shop, self.connection = shop, connection

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        """The path and body of the paid call. It sends nothing, so it also tries an order before the user is asked."""
        raise NotImplementedError

    async def accepted(self, work: Work, reply: Path) -> str | Result:
        """From the saved answer to that call: the id of a task to ask about, or the result itself."""
        raise NotImplementedError

    async def poll(self, order: Order, task: str, progress: Progress) -> Result | None:
        raise NotImplementedError

    async def upload(self, body: FileBody) -> str:
        raise NotImplementedError

    async def cancel(self, task: str) -> None:
        raise NotImplementedError

    async def delete(self, upload: str) -> None:
        raise NotImplementedError

    async def submit(self, path: str, body: Json, reply: Path, progress: Progress) -> None:
        with self._open(path, body, self.patience) as response:
            head = await self._head(response)
            try:
                await spool(self.shop, response, head, reply, progress)
            except NetError as error:
                raise Passing(error.describe(server_of(self.connection.base_url)), unsure=True) from None

    async def ask(self, path: str, body: Json | FileBody | None = None, patience: float = 30, **headers: str) -> Json:
        with self._open(path, body, patience, headers) as response:
            await self._head(response)
            return self.mapping(await _document(response))

    async def read(self, reply: Path) -> Json:
        try:
            return self.mapping(json.loads(await self.shop.files.read_at(reply, 0, LARGEST_ANSWER)))
        except (ValueError, RecursionError):
            raise misshapen(self.connection) from None

    def model(self, work: Work, order: Order) -> str:
        return order.model or self.connection.model or PROVIDERS[self.connection.provider].models[0]

    def mapping(self, value: object) -> Json:
        if not isinstance(value, dict):
            raise misshapen(self.connection)
        return value

    def mappings(self, value: object) -> list[Json]:
        if not isinstance(value, list | None):
            raise misshapen(self.connection)
        return [self.mapping(each) for each in value or []]

    def id(self, value: object) -> str:
        """It goes into a URL and a file."""
        if type(value) not in (str, int) or not re.fullmatch(r"\w[\w.:-]{0,199}", str(value), re.ASCII):
            raise misshapen(self.connection)
        return str(value)

    def text(self, *candidates: object) -> str:
        return next((each for each in candidates if each and isinstance(each, str)), "")

    def finished(self, outputs: Iterable[Output]) -> Result:
        found = [each for each in outputs if each.audio]
        if not found:
            raise Passing(f"{self.connection.name} says that the job is done, but gave no audio.")
        if len(found) > MOST_OUTPUTS:
            raise misshapen(self.connection)
        return Result(found)

    @contextmanager
    def _open(
        self, path: str, body: Json | FileBody | None, patience: float, more: Mapping[str, str] | None = None
    ) -> Iterator[Response]:
        key, url = self.connection.api_key, self.connection.base_url + path
        headers = {self.key_header: f"Bearer {key}" if self.key_header == "Authorization" else key, **(more or {})}
        if isinstance(body, FileBody):
            call = Call(url, headers | {"Content-Type": "application/octet-stream"}, body, patience, length=body.size)
        elif body is None:
            call = Call(url, headers, idle_limit=patience)
        else:
            call = Call(url, headers | {"Content-Type": "application/json"}, [json.dumps(body).encode()], patience)
        try:
            with self.shop.http.open(call) as response:
                yield response
        except NetError as error:
            raise Passing(error.describe(server_of(url)), error.fault in _MAY_HAVE_ARRIVED) from None

    async def _head(self, response: Response) -> Head:
        head = await response.head()
        if not 200 <= head.status < 300:
            raise refusal(self.connection, head.status, await _document(response))
        return head


async def _document(response: Response) -> Any:
    try:
        return await long_json.load(await response.read_up_to(LARGEST_ANSWER) or b"{}")
    except ValueError:
        return None


def present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None and value != ""}


def need(what: str, value: object, service: str) -> None:
    if not value:
        raise ServiceError(f"{service} needs {what} for this.")
