"""One tool call's connection to Live. Hanging up is what cancels it."""

import http.client
import json
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from ... import __version__
from ...api.mcp import methods
from ...api.mcp.terms import Choices
from ...extensions.mcp import headers, revisions
from ...extensions.mcp.rpc import Call, Json, Reply, RpcError, decode, encode
from ...net.sse import EventStream

CONNECTING = 0.5
"""Seconds. A running Live's system accepts at once, and Windows takes two seconds to report a closed port."""
SILENCE = 55.0
"""Seconds without progress, which Live reports every two unless it is loading or showing a dialog."""
_NOT_SERVING = "Live is closed, or Live Smith is not chosen as a Control Surface in it. Nothing was changed."
_LOOK_FIRST = "Look at the Set before you send the call again."


class Failure(Exception):
    """The message is the tool's error."""


class NotServing(Failure):
    def __init__(self) -> None:
        super().__init__(_NOT_SERVING)


class Line:
    def __init__(self, folder: Path, token: str, choices: Choices, informed: bool, report: Callable[[str], None]):
        self.hung_up = threading.Event()
        self.report = report
        self.patience = choices.patience(informed)
        self._folder, self._token = folder, token
        self._path = replace(choices, wait=self.patience).path
        self._socket: socket.socket | None = None

    def hang_up(self) -> None:
        """From any thread."""
        self.hung_up.set()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def call(self, name: str, given: Json) -> str:
        """Never sent twice: a call whose answer is lost may have changed the Set."""
        meta = revisions.envelope() | {"progressToken": 1}
        call = Call(methods.CALL_TOOL, {"name": name, "arguments": given, "_meta": meta}, 1)
        head = headers.routing(call) | {
            "authorization": f"Bearer {self._token}",
            "accept": f"application/json, {headers.EVENT_STREAM}",
            "content-type": "application/json",
            "x-live-smith-version": __version__,
        }
        with closing(self._connect()) as connection:
            try:
                if self.hung_up.is_set():
                    raise Failure("Cancelled.")
                connection.request("POST", self._path, encode(call), head)
                return _text(self._outcome(connection.getresponse()))
            except TimeoutError:
                raise Failure(f"Live has not answered for {SILENCE:g} s. Is a dialog open? {_LOOK_FIRST}") from None
            except (OSError, http.client.HTTPException):
                raise Failure(f"Live closed before it had answered. {_LOOK_FIRST}") from None
            except (RpcError, ValueError, LookupError, TypeError):
                # The port is another program's now.
                raise NotServing from None

    def _connect(self) -> http.client.HTTPConnection:
        """The port is looked up each time, since Live may have started again on another."""
        try:
            port = urlsplit(json.loads((self._folder / "server.json").read_bytes())["url"]).port
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=CONNECTING)
            connection.connect()
        except (OSError, ValueError, LookupError, TypeError):
            raise NotServing from None
        self._socket = connection.sock
        self._socket.settimeout(SILENCE)
        return connection

    def _outcome(self, response: http.client.HTTPResponse) -> Json | RpcError:
        if response.status != 200:
            raise Failure(json.loads(response.read())["error"])
        if response.headers.get_content_type() != headers.EVENT_STREAM:
            return _reply(decode(response.read()))
        events = EventStream()
        while piece := response.read1():
            for message in map(decode, events.feed(piece)):
                if isinstance(message, Reply):
                    return message.outcome
                self.report(message.params["message"])
        raise ConnectionError


def _reply(message: Call | Reply) -> Json | RpcError:
    if not isinstance(message, Reply):
        raise NotServing
    return message.outcome


def _text(outcome: Json | RpcError) -> str:
    if isinstance(outcome, RpcError):
        raise Failure(str(outcome))
    text = str(outcome["content"][0]["text"])
    if outcome["isError"]:
        raise Failure(text)
    return text
