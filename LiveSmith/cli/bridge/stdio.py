"""Answers handshakes and lists by itself, whatever Live is doing, and passes each tool call on from its own thread."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import BinaryIO

from ...api.mcp import methods
from ...api.mcp.methods import Offer
from ...api.mcp.terms import CLASSIC, OFFERS_FILE, Choices
from ...extensions.mcp import revisions
from ...extensions.mcp.rpc import Call, Code, Id, Json, Reply, RpcError, as_id, decode, encode
from . import starting
from .line import Failure, Line, NotServing


class Bridge:
    def __init__(self, folder: Path, token: str, choices: Choices, output: BinaryIO) -> None:
        self._folder, self._token, self._choices, self._output = folder, token, choices, output
        self._lines: dict[Id | None, Line] = {}
        self._writing = threading.Lock()

    def serve(self, source: BinaryIO) -> None:
        """Until the client goes, which ends every call that is still waiting."""
        try:
            for data in filter(bytes.strip, source):
                self._receive(data)
        finally:
            for line in list(self._lines.values()):
                line.hang_up()

    def _receive(self, data: bytes) -> None:
        call = None
        try:
            call = decode(data)
            if isinstance(call, Call) and call.id is not None:
                self._answer(call)
            elif isinstance(call, Call) and call.method == methods.CANCELLED:  # noqa: SIM102
                if line := self._lines.get(as_id(call.params.get("requestId"))):
                    line.hang_up()
        except RpcError as error:
            self._send(Reply(call.id if call else None, error))

    def _answer(self, call: Call) -> None:
        if modern := revisions.is_modern(call):
            revisions.check_envelope(call)
            revisions.check_version(call)
        if call.method != methods.CALL_TOOL:
            return self._send(Reply(call.id, methods.answer(call, self._offer(), modern)))
        name, given = methods.chosen_tool(call, self._offer())
        if call.id in self._lines:
            raise RpcError(Code.INVALID_REQUEST, "A call with that id is still running.")
        token, began = methods.progress_token(call), monotonic()

        def report(state: str) -> None:
            if token is not None and not line.hung_up.is_set():
                self._send(methods.progress(token, monotonic() - began, state))

        line = self._lines[call.id] = Line(self._folder, self._token, self._choices, token is not None, report)
        threading.Thread(target=self._pass_on, args=(line, call.id, name, given, modern), daemon=True).start()
        return None

    def _pass_on(self, line: Line, number: Id | None, name: str, given: Json, modern: bool) -> None:
        reader = "get_session_info" if self._choices.tools == CLASSIC else "look"
        try:
            if name == starting.NAME:
                text = starting.start_live(given, line, reader, self._folder, self._token)
            else:
                text = line.call(name, given)
            result = methods.tool_result(text, False, modern)
        except Failure as error:
            offer = f" If the user wants, {starting.NAME} starts it." if isinstance(error, NotServing) else ""
            result = methods.tool_result(self._choices.error(f"{error}{offer}"), True, modern)
        finally:
            del self._lines[number]
        if not line.hung_up.is_set():
            self._send(Reply(number, result))

    def _offer(self) -> Offer:
        try:
            stored = json.loads((self._folder / OFFERS_FILE).read_bytes())[self._choices.tools]
            return Offer(**stored | {"tools": [*stored["tools"], starting.TOOL]})
        except (OSError, ValueError, LookupError, TypeError):
            raise RpcError(
                Code.INTERNAL,
                f"Live Smith has not listed its tools in {self._folder}. "
                "Start Live, turn on MCP in Live Smith's Settings, and then restart this client.",
            ) from None

    def _send(self, message: Call | Reply) -> None:
        # A client that has gone closes our input too.
        with self._writing, suppress(BrokenPipeError):
            self._output.write(encode(message) + b"\n")
            self._output.flush()
