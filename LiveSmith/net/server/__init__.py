"""The loopback HTTP server: non-blocking sockets and h11, pumped by Live's tick."""

from .listener import Server
from .messages import Limits, Request, Response, Stream

__all__ = ["Limits", "Request", "Response", "Server", "Stream"]
