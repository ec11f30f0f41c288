"""Who may talk to the server, and the files that make up the window."""

import hashlib
import hmac
import re
from pathlib import Path
from time import monotonic

from .. import __version__
from ..net.server import Request, Response
from ..store.settings import new_secret
from ..workshop import Workshop

WINDOW = Path(__file__).parent.parent / "window"
TICKET_LIFE = 120
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; media-src blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
}


class Gate:
    def __init__(self, shop: Workshop) -> None:
        self._settings = shop.settings
        self._workers = shop.workers
        self._tickets: dict[str, float] = {}
        self._files: dict[str, Response] = {}

    def check(self, request: Request) -> Response | None:
        if not request.path.startswith("/api/") or request.path == "/api/ticket":
            return None
        wanted = f"Bearer {self._settings.current.token}"
        if not hmac.compare_digest(request.headers.get("authorization", "").encode("latin-1"), wanted.encode()):
            return Response.error(401, 'Open the window with "Open Live Smith.html" in Live Smith\'s data folder.')
        version = request.headers.get("x-live-smith-version", __version__)
        if version != __version__:
            return Response.error(
                409, f"This window is from Live Smith {version[:20]}, and Live runs {__version__}. Reload the window."
            )
        return None

    def issue_ticket(self) -> str:
        """Stands for the secret, once, in a browser's arguments, which other users of the computer can see."""
        self._tickets[ticket := new_secret()] = monotonic() + TICKET_LIFE
        return ticket

    def redeem(self, ticket: str) -> str | None:
        return self._settings.current.token if self._tickets.pop(ticket, 0) > monotonic() else None

    async def load_files(self) -> None:
        """All at the start, so that an update on disk never gives the running script a newer window."""
        self._files = await self._workers.run(_read_window, "disk")

    def file(self, path: str) -> Response:
        return self._files.get("/index.html" if path == "/" else path) or Response.error(404, "There is no such file.")


def _read_window() -> dict[str, Response]:
    """The page asks for its hundred files under their digest, so that a browser fetches each only once."""
    found = {
        f"/{path.relative_to(WINDOW).as_posix()}": (path.read_bytes(), f"{kind}; charset=utf-8")
        for path in sorted(WINDOW.rglob("*"))
        if (kind := _TYPES.get(path.suffix))
    }
    digest = hashlib.sha256(b"".join(body for body, _ in found.values())).hexdigest()[:12]
    page, kind = found["/index.html"]
    found["/index.html"] = re.sub(rb'\b(href|src)="', rf'\1="/{digest}/'.encode(), page), kind
    lasting = _HEADERS | {"Cache-Control": "max-age=31536000, immutable"}
    return {
        prefix + name: Response(200, body, kind, headers)
        for name, (body, kind) in found.items()
        for prefix, headers in (("", _HEADERS), (f"/{digest}", lasting))
    }
