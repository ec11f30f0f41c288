"""Calls to a connected service, within its limits."""

import json
from dataclasses import dataclass
from time import perf_counter

from ..host import long_json
from ..host.tasks import until
from ..models.messages import Json
from ..net.address import server_of
from ..net.call import Call, Fault, Head, NetError
from ..net.http import MEGABYTE, Response
from ..workshop import Workshop
from .connections import Connection, Connections, ServiceError

REMEMBERED = 256
LARGEST_REMEMBERED = 32 * 1024
_ADVICE = {401: "Check its key in Settings.", 403: "Check its key in Settings.", 429: "Its limit is reached for now."}


@dataclass(frozen=True)
class Limits:
    seconds: float
    """For the whole call."""
    megabytes: int
    cached: bool = False
    """The service always gives the same answer to the same request."""


class Services:
    def __init__(self, shop: Workshop) -> None:
        self.connections = Connections(shop.settings)
        self.heads: dict[Connection, Head] = {}
        """Of the latest call that each connection really made."""
        self._http = shop.http
        self._answers: dict[tuple[Connection, str, str], Json] = {}

    async def post(self, connection: Connection, path: str, body: Json, limits: Limits) -> Json:
        request = connection, path, json.dumps(body)
        if request in self._answers:
            return self._answers[request]
        headers = {"Authorization": f"Bearer {connection.api_key}", "Content-Type": "application/json"}
        call = Call(connection.base_url + path, headers, [request[2].encode()], limits.seconds)
        try:
            with self._http.open(call) as response:
                head, data = await _receive(response, connection, limits)
                self.heads[connection] = head
                answer = await long_json.load_object(data)
        except NetError as error:
            raise ServiceError(error.describe(server_of(connection.base_url))) from None
        if head.status != 200:
            said = " ".join(connection.scrub(str((answer or {}).get("message", ""))).split())[:200]
            reason = f', saying "{said}"' if said else ""
            raise ServiceError(
                f"{connection.name} answered {head.status}{reason}. {_ADVICE.get(head.status, '')}".strip()
            )
        if answer is None:
            raise ServiceError(f"{connection.name} did not answer with a JSON object. Check its address in Settings.")
        if limits.cached and len(data) <= LARGEST_REMEMBERED:
            self._answers = dict([*self._answers.items(), (request, answer)][-REMEMBERED:])
        return answer

    def forget(self, connection: Connection) -> None:
        """For when one of its answers has proved unusable."""
        self._answers = {request: answer for request, answer in self._answers.items() if request[0] != connection}


async def _receive(response: Response, connection: Connection, limits: Limits) -> tuple[Head, bytes]:
    deadline = perf_counter() + limits.seconds

    async def news() -> None:
        if (left := deadline - perf_counter()) <= 0 or not await until(response.job.has_news, left):
            raise ServiceError(f"{connection.name} did not answer within {limits.seconds:g} seconds.")

    await news()
    head, data = await response.head(), bytearray()
    while True:
        await news()
        if not (piece := await response.read()):
            return head, bytes(data)
        data += piece
        if len(data) > limits.megabytes * MEGABYTE:
            raise NetError(Fault.OVERSIZED, f"{limits.megabytes} MB")
