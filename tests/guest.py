"""MCP clients for tests: a bare one that never blocks Live's thread, and the official one."""

import asyncio
import itertools
import json
from urllib.parse import urlsplit

from fake_live import ToolError
from fake_live.host.wire import Exchange

MODERN = "2026-07-28"
ENVELOPE = {"io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {}}
_numbers = itertools.count(1)


class Post(Exchange):
    def __init__(self, live, url, headers, body, method="POST"):
        super().__init__(url, "")
        self.live, address = live, urlsplit(url)
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = {"host": address.netloc, "content-length": len(payload), **headers}
        lines = [f"{method} {address.path}?{address.query} HTTP/1.0", *(f"{k}: {v}" for k, v in head.items() if v)]
        self._unsent = memoryview("\r\n".join([*lines, "", ""]).encode() + payload)
        self.pump()

    def messages(self):
        """Waits for the whole answer."""
        self.live.until(self.pump)
        self.close()
        if self.body.startswith(b"event:"):
            return self.take_events()
        return [json.loads(self.body)] if self.body else []

    def outcome(self):
        """A tool's text, and whether it is an error."""
        result = self.messages()[-1]["result"]
        return result["content"][0]["text"], result["isError"]


class Guest:
    """A client that the user has just added. With a session it speaks the legacy revision."""

    def __init__(self, live, name="Guest", **permissions):
        self.live = live
        live.request("settings", mcp=True)
        self.id = live.request("mcp/add", name=name)["id"]
        setup = live.request("mcp/setup", id=self.id)
        self.url, self.token = setup["url"], setup["token"]
        if permissions:
            self.show()
            live.request("conversation/settings", **permissions)
            live.request("conversation/new")

    def show(self):
        self.live.request("mcp/open", id=self.id)
        return self.live.state()

    def post(self, body, query="", method="POST", **headers):
        head = {"authorization": f"Bearer {self.token}", "accept": "application/json, text/event-stream"}
        head |= {name.replace("_", "-"): value for name, value in headers.items()}
        return Post(self.live, f"{self.url}?{query}", head, body, method)

    def send(self, method, params=(), *, query="", session=None, number=None, meta=(), **headers):
        params = dict(params)
        if session:
            headers = {"mcp_session_id": session, "mcp_protocol_version": "2025-11-25", **headers}
        else:
            headers = {"mcp_protocol_version": MODERN, "mcp_method": method, "mcp_name": params.get("name"), **headers}
        params["_meta"] = {**({} if session else ENVELOPE), **dict(meta)}
        body = {"jsonrpc": "2.0", "id": number or next(_numbers), "method": method, "params": params}
        return self.post(body, query, **headers)

    def result(self, method, params=(), **options):
        return self.send(method, params, **options).messages()[-1]["result"]

    def start(self, tool, arguments=(), **options):
        return self.send("tools/call", {"name": tool, "arguments": dict(arguments)}, **options)

    def classic(self, tool, /, **arguments):
        text, is_error = self.start(tool, arguments, query="tools=classic").outcome()
        if is_error:
            raise ToolError(text)
        return text


def officially(live, transport, work, **options):
    """Run `await work(client)` with the official client, while Live ticks. `transport` makes its connection."""
    from mcp import Client

    async def run():
        async with Client(transport(), **options) as client:
            return await work(client)

    return live.beside(lambda: asyncio.run(run()))


def over_http(url, token):
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    def connect():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=30)
        return streamable_http_client(url, http_client=http)

    return connect
