"""Which proxy a call goes through. A route that cannot be followed is an error, and never a reason to go direct."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from .address import is_loopback

_PORTS = {"http": 80, "https": 443, "socks5": 1080}


@dataclass(frozen=True)
class Proxy:
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Proxy:
        """Raises ValueError, with a message for the user. A bare `host:port` is an HTTP proxy, as everywhere."""
        text = text.strip()
        if "@" in text:
            raise ValueError("A proxy's address cannot hold a user name or password.")
        try:
            parts = urlsplit(text if "://" in text else f"http://{text}")
            port = parts.port
        except ValueError:
            raise ValueError("A proxy's address looks like http://127.0.0.1:7890.") from None
        scheme = {"socks": "socks5", "socks5h": "socks5"}.get(parts.scheme, parts.scheme)
        if scheme not in _PORTS:
            raise ValueError("A proxy's address begins with http://, https://, socks:// or socks5://.")
        if parts.path.strip("/") or parts.query:
            raise ValueError("Automatic configuration (PAC) is not supported. Enter the proxy's own host and port.")
        if port == 0 or not re.fullmatch(r"[a-z0-9._:-]{1,253}", parts.hostname or ""):
            raise ValueError("A proxy's address looks like http://127.0.0.1:7890.")
        return cls(scheme, parts.hostname or "", port or _PORTS[scheme])

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.address}"


@dataclass(frozen=True)
class Route:
    """The user's setting."""

    mode: str = "none"
    url: str = ""

    def proxy_for(self, url: str) -> Proxy | None:
        """Blocks. Raises ValueError if the setting cannot be followed."""
        if self.mode == "none" or is_loopback(url):
            return None
        if self.mode == "manual":
            return Proxy.parse(self.url)
        from .system_proxy import system_proxy

        found = system_proxy(url)
        return None if found is None else Proxy.parse(found)
