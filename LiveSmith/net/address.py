"""Facts about a URL that decide what may be sent to it."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def server_of(url: str) -> str:
    """The host and port, to name in a message."""
    return urlsplit(url).netloc
