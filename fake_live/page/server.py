"""The page's loopback server. It is pumped between ticks, because the Set belongs to Live's thread."""

from __future__ import annotations

import json
import secrets
import selectors
import socket
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from .commands import Commands

STATIC = Path(__file__).parent / "static"
LARGEST_BODY = 65_536
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".json": "application/json"}
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class SetPage:
    def __init__(self, commands: Commands) -> None:
        self.commands = commands
        self.token = secrets.token_urlsafe(24)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setblocking(False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self.host = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.url = f"http://{self.host}/#token={self.token}"

    def pump(self) -> None:
        """Answer the connections that have spoken. Browsers open others ahead of need, and those just wait."""
        with suppress(OSError):
            while True:
                self._selector.register(self._listener.accept()[0], selectors.EVENT_READ)
        for key, _ in self._selector.select(0):
            connection = key.fileobj
            if isinstance(connection, socket.socket) and connection is not self._listener:
                self._selector.unregister(connection)
                with connection, suppress(OSError):
                    _Handler(connection, ("127.0.0.1", 0), self)  # type: ignore[arg-type]

    def close(self) -> None:
        for key in self._selector.get_map().values():
            if isinstance(key.fileobj, socket.socket):
                key.fileobj.close()
        self._selector.close()


class _Handler(BaseHTTPRequestHandler):
    server: SetPage  # type: ignore[assignment]
    timeout = 2
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        """The page polls, which would drown the script's own log."""

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        host = self.server.host
        if self.headers["Host"] == host and self.headers["Origin"] in (None, f"http://{host}"):
            return True
        self._refuse(403, f"Open this page as http://{host}/.")
        return False

    def do_GET(self) -> None:
        files = {"/": STATIC / "index.html"} | {f"/{path.name}": path for path in STATIC.iterdir()}
        if self.path in files:
            self._send(200, files[self.path].suffix, files[self.path].read_bytes())
        else:
            self._refuse(404, "There is no such file.")

    def do_POST(self) -> None:
        name, length = self.path.removeprefix("/api/"), self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > LARGEST_BODY:
            return self._refuse(413, f"Send a JSON object of at most {LARGEST_BODY} bytes.")
        body, offered = self.rfile.read(int(length)), self.headers.get("Authorization", "")
        if not secrets.compare_digest(offered.encode(), f"Bearer {self.server.token}".encode()):
            return self._refuse(401, "Open the Set page's address as the simulator printed it.")
        if name.startswith("_") or name not in vars(Commands):
            return self._refuse(404, f"There is no command called {name}.")
        try:
            answer = getattr(self.server.commands, name)(**json.loads(body or b"{}"))
        except Exception as error:  # Whatever Live refuses is for the visitor to read.
            return self._refuse(400, str(error))
        return self._send(200, ".json", json.dumps(answer or {}).encode())

    def _refuse(self, status: int, text: str) -> None:
        self._send(status, ".json", json.dumps({"error": text}).encode())

    def _send(self, status: int, suffix: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{_TYPES.get(suffix, 'text/plain')}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", _POLICY)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
