"""Facts about a URL that decide what may be sent to it."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit

_PRIVATE = ("localhost", "localdomain", "local", "internal", "lan", "home", "arpa")


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_public(host: str) -> bool:
    """Whether it is on the internet, as far as its spelling tells."""
    try:
        return ip_address(host).is_global
    except ValueError:
        # A last part that starts with a digit is another spelling of a number, such as 127.1.
        rest, _, last = host.lower().rstrip(".").rpartition(".")
        return bool(rest) and last[:1].isalpha() and last not in _PRIVATE


def server_of(url: str) -> str:
    """The host and port, to name in a message."""
    return urlsplit(url).netloc
