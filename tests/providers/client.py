"""The product's client on a tick of its own, for tests that need no Set."""

import sys
from pathlib import Path

import pytest

from LiveSmith.models.client import Models
from LiveSmith.models.media import Source
from LiveSmith.models.messages import Media, ModelError, Request, ToolSpec, UserMessage
from LiveSmith.models.profile import Profile
from LiveSmith.net.http import Http
from tests.loop import Loop

TRANSPORTS = ("urllib3", "curl")
STEP = {"type": "object", "properties": {"do": {"type": "string"}}, "required": ["do"], "additionalProperties": True}
TOOLS = (
    ToolSpec("apply", "Change the Set.", {"type": "object", "properties": {"steps": {"type": "array", "items": STEP}}}),
    ToolSpec("look", "Read the Set.", {"type": "object", "properties": {"at": {"type": "string"}}}),
)


def profile_of(provider, protocol="chat", **changes):
    return Profile.checked(protocol, provider.base_url, **{"model": provider.model, "api_key": provider.key} | changes)


def request_of(*messages, system="You help in Live.", tools=TOOLS):
    history = tuple(UserMessage(each) if isinstance(each, str) else each for each in messages or ["Hello"])
    return Request(system, tools, history, "conversation-1")


def media_of(folder, name, content=b"\xfb\xff some bytes"):
    types = {".png": "image/png", ".pdf": "application/pdf", ".wav": "audio/wav", ".mp3": "audio/mpeg"}
    (path := folder / name).write_bytes(content)
    return Media(types[path.suffix], name, str(path), len(content))


async def _find(paths):
    return {path: Source(Path(path), Path(path).stat().st_size) for path in paths if Path(path).exists()}


class Client(Loop):
    def __init__(self, transport="urllib3"):
        super().__init__()
        self.http = Http(self.workers)
        self.models = Models(self.http, waits=(0.001, 0.002, 0.003), find=_find)
        self.events = []
        if transport == "curl":
            # Warming plain http makes no connection: it only has the transport chosen.
            with pytest.MonkeyPatch.context() as patch:
                patch.setitem(sys.modules, "ssl", None)
                self.run(self.http.warm("http://127.0.0.1:1"))

    def reply(self, profile, *messages, timeout=20, **parts):
        self.events.clear()
        return self.run(self.models.reply(profile, request_of(*messages, **parts), self.events.append), timeout)

    def failure(self, profile, *messages):
        try:
            message = self.reply(profile, *messages)
        except ModelError as error:
            return error
        raise AssertionError(f"It succeeded: {message}")

    def shown(self, kind):
        return "".join(event.text for event in self.events if isinstance(event, kind))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.until(lambda: not self.workers.busy)
