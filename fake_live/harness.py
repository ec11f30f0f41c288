"""A running Live with a script in it, and Live Smith's API as its window would use it."""

from __future__ import annotations

import json
import os
import shlex
import sys
import tempfile
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from .framework import framework_modules
from .host.application import Application, Pace, SetFile
from .host.heap import Heap
from .host.interpreter import Interpreter
from .host.process import overlaid, quiet_environment
from .host.systems import HOSTS
from .host.wire import Exchange
from .lom import World

LIVE_SMITH = Path(__file__).resolve().parent.parent / "LiveSmith"
SERVER_FILE = "server.json"
MCP_CLIENT = "Test client"
START_UP = 45.0
UPLOAD_PIECE = 1024 * 1024
PATIENCE = 3600.0
"""Seconds that a chat or a command may take. A person may be answering through the relay."""

Json = dict[str, Any]


class ApiError(Exception):
    def __init__(self, status: int, text: str) -> None:
        super().__init__(f"{status}: {text}")
        self.status, self.text = status, text


class ToolError(Exception):
    """A tool answered with an error; this holds its text."""


class ChatError(Exception):
    """A request ended in an error notice; this holds its text."""


class Harness(Application):
    data_dir: Path
    mcp_url: str
    mcp_token: str

    @property
    def _server(self) -> dict[str, str]:
        path = self.data_dir / SERVER_FILE
        self.until(path.exists, START_UP)
        return dict(json.loads(path.read_bytes()))

    @property
    def url(self) -> str:
        return self._server["url"]

    @property
    def token(self) -> str:
        return self._server["token"]

    @property
    def window_url(self) -> str:
        """Opens the window signed in."""
        return f"{self.url}#token={self.token}"

    def serve_mcp(self) -> None:
        """Do as a user would: turn MCP on, add a client, and let its conversation approve everything."""
        self.request("settings", mcp=True)
        known = [client for client in self.request("mcp/list")["clients"] if client["name"] == MCP_CLIENT]
        client = known[0] if known else self.request("mcp/add", name=MCP_CLIENT)
        shown = self.state()["conversation"]["id"]
        self.request("mcp/open", id=client["id"])
        self.request("conversation/settings", approval="everything")
        try:
            self.request("conversation/open", id=shown)
        except ApiError:  # An untouched conversation is not kept.
            self.request("conversation/new")
        setup = self.request("mcp/setup", id=client["id"])
        self.mcp_url, self.mcp_token = setup["url"], setup["token"]

    def request(self, name: str, /, **body: object) -> Json:
        return self._post(name, body)

    def _post(self, name: str, body: Json | bytes) -> Json:
        with closing(Exchange(f"{self.url}api/{name}", self.token, body)) as exchange:
            self.until(exchange.pump, PATIENCE)
        if exchange.status != 200:
            raise _refusal(exchange)
        return dict(json.loads(exchange.body))

    def state(self) -> Json:
        return self.request("state")

    def call(self, tool: str, /, **arguments: object) -> str:
        answer = self.request("call", tool=tool, arguments=arguments, approve=True)
        if answer["is_error"]:
            raise ToolError(answer["text"])
        return str(answer["text"])

    def use_model(self, protocol: str, base_url: str, model: str, api_key: str = "", small: bool = False) -> None:
        self.request("profile/save", protocol=protocol, base_url=base_url, model=model, api_key=api_key, small=small)

    def connect_mcp(self, command: str | Sequence[str | os.PathLike[str]]) -> list[str]:
        """Add a stdio server and approve it. Returns its tools' names for `call`."""
        words = shlex.split(command, posix=os.name != "nt") if isinstance(command, str) else [*map(str, command)]
        taken = len(self.request("server/list")["servers"])
        server = self.request("server/save", name=f"Server {taken + 1}" if taken else "Server", command=words)
        self.request("server/enable", id=server["id"], binding=server["binding"])
        while True:
            found = next(each for each in self.request("tools")["servers"] if each["id"] == server["id"])
            if found["error"]:
                raise ToolError(found["error"])
            if found["state"] == "ready":
                return [tool["name"] for tool in found["tools"]]
            self.tick(5)

    def chat(self, text: str, timeout: float = PATIENCE) -> str:
        """Run a request to its end, approving its plans, and return the last reply to it."""
        self.request("send", text=text)
        self._approve_until_idle(timeout)
        items = self.state()["items"]
        asked = max((index for index, item in enumerate(items) if item["kind"] == "user"), default=0)
        if items and items[-1]["kind"] == "notice" and items[-1]["level"] == "error":
            raise ChatError(items[-1]["text"])
        return next((item["text"] for item in reversed(items[asked:]) if item["kind"] == "assistant"), "")

    def attach(self, path: str | os.PathLike[str]) -> Json:
        """Drop a file on the message box. Returns the attachment."""
        data, upload = Path(path).read_bytes(), uuid.uuid4()
        for start in range(0, len(data) or 1, UPLOAD_PIECE):
            self._post(f"file/put?{upload},{start}", data[start : start + UPLOAD_PIECE])
        return self.request("attachments/add", upload=str(upload), name=Path(path).name)

    def add_midi(self, path: str | os.PathLike[str]) -> None:
        """Attach a MIDI file, and Add to Live with each part on a new track. Raises ToolError if that fails."""
        try:
            attachment = self.attach(path)
            try:
                self.request("midi/import", path=attachment["path"], name=attachment["name"])
                self._approve_until_idle(PATIENCE)
            finally:
                # A message takes only a few files, and this one is not meant for the next.
                self.request("attachments/remove", id=attachment["id"])
        except ApiError as error:
            raise ToolError(error.text) from None
        card = next(item for item in reversed(self.state()["items"]) if item["kind"] == "plan")
        if card["state"] != "applied":
            raise ToolError(card["message"])

    def _approve_until_idle(self, timeout: float) -> None:
        plans: dict[str, str] = {}
        approved: set[str] = set()

        def idle() -> bool:
            ended = stream.pump()
            for event in stream.take_events():
                if event["type"] != "news" and not event.get("conversation", {"busy": True})["busy"]:
                    return True
                items = [event["item"]] if event["type"] == "item" else event.get("items", [])
                plans.update((item["id"], item["state"]) for item in items if item["kind"] == "plan")
            if ended:
                raise _refusal(stream)
            for plan, state in plans.items():
                if state == "pending" and plan not in approved:
                    approved.add(plan)
                    self.request("plan/apply", id=plan)
            return False

        with closing(Exchange(f"{self.url}api/events", self.token)) as stream:
            self.until(idle, timeout)


def _refusal(exchange: Exchange) -> ApiError:
    try:
        return ApiError(exchange.status, json.loads(exchange.body)["error"])
    except (ValueError, KeyError):
        return ApiError(exchange.status, exchange.body.decode(errors="replace") or "The connection was closed.")


def script_folder(script: str | os.PathLike[str]) -> Path:
    folder = Path(script).resolve()
    if not (folder / "__init__.py").is_file():
        raise ValueError(f"{folder} is not a Remote Script: name the folder that holds its __init__.py.")
    if not folder.name.isidentifier():
        raise ValueError(f"Live would not list {folder.name!r}: rename the folder with letters, digits and _ only.")
    return folder


def _quit(live: Harness, interpreter: Interpreter) -> None:
    shutdown = getattr(live.script, "shutdown", None)
    try:
        while live.slots and live.world.crashed is None:
            live.remove_slot(live.slots[-1])
    finally:
        if shutdown is not None:
            shutdown()
        for handler in reversed(interpreter.exit_handlers):
            if handler.func != shutdown:
                handler()


@contextmanager
def launch(
    set_file: SetFile = None,
    version: str = "12.4",
    host: str = "full",
    data_dir: str | os.PathLike[str] | None = None,
    mcp: bool = False,
    *,
    script: str | os.PathLike[str] | None = LIVE_SMITH,
    edition: str = "suite",
    env: Mapping[str, str | None] | None = None,
    pace: Pace = "real",
    without: Collection[str] = (),
    **quirks: Any,
) -> Iterator[Harness]:
    """Start a simulated Live on this thread, and put the process back as it was afterwards. See docs/simulator.md."""
    if host not in HOSTS or pace not in ("real", "fast", "wall"):
        raise ValueError(f"The host must be {' or '.join(HOSTS)}, and the pace real, fast or wall.")
    folder = None if script is None else script_folder(script)
    world = World(version=version, edition=edition, **quirks)
    provided = {**world.modules, **framework_modules()}
    system = replace(HOSTS[host], missing=HOSTS[host].missing.union(without))
    with ExitStack() as stack:
        live = Harness(world, system, pace, stack.enter_context(Heap(world)))
        live.open_set(set_file)
        live.data_dir = Path(
            data_dir or stack.enter_context(tempfile.TemporaryDirectory("", "fake-live-", ignore_cleanup_errors=True))
        ).resolve()
        variables = {**quiet_environment(), "LIVESMITH_DATA": str(live.data_dir), **(env or {})}
        stack.enter_context(overlaid(os.environ, variables))
        stack.enter_context(overlaid(sys.modules, provided))
        if folder is not None:
            if (live.data_dir / SERVER_FILE).exists():
                (live.data_dir / SERVER_FILE).unlink()
            interpreter = stack.enter_context(Interpreter(folder, live.host, provided))
            stack.callback(_quit, live, interpreter)
            live.script = interpreter.import_module(folder.name)
            live.add_slot()
        if mcp:
            live.serve_mcp()
        yield live
    if world.crashed is not None:
        raise world.crashed
