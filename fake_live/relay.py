"""A Chat Completions server whose model is whoever reads its folder: requests and replies are files."""

from __future__ import annotations

import json
import os
import re
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any

Json = dict[str, Any]

MODEL = "relay"
POLL = 0.05
KEEP_ALIVE = 1.0
SETTLE = 1.0
"""Seconds for which an unreadable reply must stay as it is before it counts as malformed, not half-written."""

REPLY_FORMAT = '{"text": "...", "tool_calls": [{"name": "...", "arguments": {...}}]}'
README = f"""\
# Relay

Each request to the model appears here as `NNN.request.md`: its system prompt, tools and messages.
Answer by writing `NNN.reply.json`, with the same number, in UTF-8:

    {REPLY_FORMAT}

Either key may be left out. The results of tool calls come in the next request.
If a reply cannot be read, `NNN.error.txt` says why, and the relay waits for you to write it again.
`NNN.cancelled.txt` means that nobody is waiting for that reply any more.
"""


def render_request(request: Json) -> str:
    """The request in the order in which a model reads it, with its text unescaped."""
    system = [message for message in request["messages"] if message["role"] in ("system", "developer")]
    sections = [_render_message(message) for message in system]
    for tool in (entry["function"] for entry in request.get("tools", [])):
        schema = json.dumps(tool.get("parameters", {}), ensure_ascii=False)
        sections.append(f"===== tool {tool['name']} =====\n{tool.get('description', '')}\n\nparameters: {schema}")
    sections += [_render_message(message) for message in request["messages"] if message not in system]
    return "\n\n".join(sections) + "\n"


def _render_message(message: Json) -> str:
    content = message.get("content") or []
    parts = [content] if isinstance(content, str) else [part.get("text") or json.dumps(part) for part in content]
    parts += [
        f"----- {call['id']}: {call['function']['name']} -----\n{call['function']['arguments']}"
        for call in message.get("tool_calls") or []
    ]
    title = f"result of {message['tool_call_id']}" if message["role"] == "tool" else message["role"]
    return "\n".join([f"===== {title} =====", *parts])


def parse_reply(data: bytes, number: int) -> Json:
    """The reply as a Chat Completions message. A ValueError says what is wrong with it."""
    reply = json.loads(data)
    if not isinstance(reply, dict) or not reply or reply.keys() - {"text", "tool_calls"}:
        raise ValueError('The reply must be an object with "text", "tool_calls" or both, and no other key')
    text, calls = reply.get("text") or "", reply.get("tool_calls") or []
    if not isinstance(text, str) or not isinstance(calls, list):
        raise ValueError('"text" must be a string, and "tool_calls" a list')
    message: Json = {"role": "assistant", "content": text}
    for index, call in enumerate(calls):
        if not isinstance(call, dict) or not isinstance(call.get("name"), str) or call.keys() - {"name", "arguments"}:
            raise ValueError(f'Tool call {index + 1} must be an object with "name" and "arguments"')
        # A string goes through as it is, so that malformed arguments can be tried too.
        arguments = call.get("arguments", {})
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        function = {"name": call["name"], "arguments": arguments}
        message.setdefault("tool_calls", []).append(
            {"index": index, "id": f"call_{number}_{index + 1}", "type": "function", "function": function}
        )
    return message


class Relay:
    """Serves on a loopback port while entered. Give `url` to the product as a Chat Completions base URL."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self._closed = threading.Event()

    def __enter__(self) -> Relay:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._write("README.md", README)
        # Numbers go on from the last run's, so that an old reply never answers a new request.
        used = (re.match(r"(\d+)\.request\.", path.name) for path in self.folder.iterdir())
        self._numbers = count(max((int(match[1]) for match in used if match), default=0) + 1)
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(POLL,), name="relay", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _write(self, name: str, text: str) -> None:
        draft = self.folder / f".{name}.part"
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")
        draft.replace(self.folder / name)

    def _answer(self, request_text: str) -> Generator[bytes, None, None]:
        number = next(self._numbers)
        self._write(f"{number:03}.request.md", request_text)
        beat = 0.0
        try:
            for message in self._watch(number):
                if message is not None:
                    break
                if monotonic() - beat >= KEEP_ALIVE:
                    beat = monotonic()
                    yield b": waiting\n\n"
            else:
                return
        except GeneratorExit:
            self._write(f"{number:03}.cancelled.txt", "The request was withdrawn before it had a reply.\n")
            raise
        for delta, reason in (message, None), ({}, "tool_calls" if "tool_calls" in message else "stop"):
            choice = {"index": 0, "delta": delta, "finish_reason": reason}
            chunk = {"id": f"relay-{number}", "object": "chat.completion.chunk", "created": 0, "model": MODEL}
            yield f"data: {json.dumps({**chunk, 'choices': [choice]})}\n\n".encode()
        yield b"data: [DONE]\n\n"

    def _watch(self, number: int) -> Iterator[Json | None]:
        """None at each look, until the reply can be read."""
        reply, complaint = self.folder / f"{number:03}.reply.json", f"{number:03}.error.txt"
        seen, since, reported = b"", monotonic(), True
        while not self._closed.wait(POLL):
            message = None
            with suppress(OSError):
                if (data := reply.read_bytes()) != seen:
                    seen, since, reported = data, monotonic(), False
            try:
                message = parse_reply(seen, number)
                (self.folder / complaint).unlink(missing_ok=True)
            except ValueError as error:
                if not reported and monotonic() - since > SETTLE:
                    reported, text = True, f"{reply.name}: {error}. Write it again as {REPLY_FORMAT}"
                    self._write(complaint, text + "\n")
                    print(text, file=sys.stderr, flush=True)
            yield message


class _Server(ThreadingHTTPServer):
    def __init__(self, relay: Relay) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.relay = relay


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def log_message(self, format: str, *args: object) -> None:
        """The files are the log."""

    def do_GET(self) -> None:
        if self._admit("/v1/models"):
            self._send(200, {"object": "list", "data": [{"id": MODEL, "object": "model"}]})

    def do_POST(self) -> None:
        if not self._admit("/v1/chat/completions"):
            return None
        try:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            text = render_request(request)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            return self._refuse(400, f"This is not a Chat Completions request: {error!r}")
        if not request.get("stream"):
            return self._refuse(400, 'The relay only streams. Send "stream": true.')
        self._begin(200, "text/event-stream")
        with suppress(OSError), closing(self.server.relay._answer(text)) as answer:
            for piece in answer:
                self.wfile.write(piece)
        return None

    def _admit(self, path: str) -> bool:
        """A web page must not be able to put words before whoever reads the folder."""
        if "Origin" in self.headers or self.headers["Host"] != f"127.0.0.1:{self.server.server_port}":
            self._refuse(403, "The relay answers only programs that address it as 127.0.0.1.")
        elif self.path != path:
            self._refuse(404, "The relay speaks Chat Completions, under /v1.")
        else:
            return True
        return False

    def _begin(self, status: int, kind: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def _send(self, status: int, body: Json) -> None:
        self._begin(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def _refuse(self, status: int, message: str) -> None:
        self._send(status, {"error": {"message": message}})
