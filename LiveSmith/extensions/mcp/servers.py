"""MCP servers as they are configured: what is reached, with which credentials, and what the user has reviewed."""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import TypeVar

from ...net.oauth import OAuthError
from ...store.disk import StoreError
from ...workshop import Refusal, Workshop
from ..connections import ServiceError
from .rpc import Json

E = TypeVar("E", bound=Exception)

PATIENCE = 120
EXTENSIONS: Json = {}
"""Protocol extensions that we tell servers of, by their ids."""
FAILURES = (ServiceError, OAuthError, StoreError, Refusal)
GRANTS = ("input", "output")
_TELLING_NAME = re.compile(r"key|token|secret|pass|auth|cookie|credential", re.IGNORECASE)
_TELLING_VALUE = re.compile(r"(?=.*\d)[\w.+=-]{20,}|\w+://[^/]*:.*@.*")


class McpError(ServiceError):
    """The message is for the user or the model."""


def detached(error: E) -> E:
    """A copy, for an error that is kept. One that is raised holds each frame that it passes, with its conversation."""
    copy = type(error).__new__(type(error), *error.args)
    vars(copy).update(vars(error))
    return copy


@dataclass(frozen=True)
class Target:
    """A URL, or else a command with its arguments."""

    url: str = ""
    command: tuple[str, ...] = ()
    cwd: str = ""


@dataclass(frozen=True)
class SignIn:
    """OAuth. With no client id, one is registered."""

    client_id: str = ""
    port: int = 0


@dataclass(frozen=True)
class Offer:
    """A server that a Plugin brings. It is reached only through a connection that the user has reviewed."""

    id: str
    name: str
    origin: str
    """The Plugin's name."""
    package: str
    """A digest of the installed package. A new one needs a new review, and credentials again."""
    target: Target
    shown: Target
    """The same for the user to review, with sensitive parameters left as their placeholders."""
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Its environment, or its headers."""
    asks: tuple[str, ...] = ()
    """Variables or headers that each connection must be given."""
    sign_in: SignIn | None = None
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Sensitive parameters, to be kept out of whatever the server says."""


OfferSource = Callable[[Workshop], Awaitable[Iterable[Offer]]]
OFFER_SOURCES: list[OfferSource] = []


def offer_source(source: OfferSource) -> OfferSource:
    """Register what gives packaged servers. Call `Hub.refresh` when its answer changes."""
    OFFER_SOURCES.append(source)
    return source


@dataclass(frozen=True)
class Server:
    """A named connection."""

    id: str
    name: str
    target: Target
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The user's variables or headers, all write-only."""
    sign_in: SignIn | None = None
    enabled: bool = False
    grants: tuple[str, ...] = ()
    patience: float = PATIENCE
    """Seconds that a call may go without progress."""
    offer: Offer | None = None

    @property
    def binding(self) -> str:
        """What a review and the credentials hold for."""
        offer = self.offer
        return _digest([offer.package, asdict(offer.shown), offer.target.url] if offer else asdict(self.target))

    @property
    def account_binding(self) -> str:
        return _digest([self.binding, self.sent, self.sign_in and asdict(self.sign_in), self.enabled])

    @property
    def account(self) -> str:
        return account_of(self.id)

    @property
    def sent(self) -> dict[str, str]:
        return {**(self.offer.values if self.offer else {}), **self.values}

    @property
    def secrets(self) -> list[str]:
        """A folder or a log level may be a variable too, and results would be useless without those words."""
        told = [
            part
            for name, value in self.sent.items()
            if _TELLING_NAME.search(name) or _TELLING_VALUE.fullmatch(value)
            for part in (value, value.rpartition(" ")[2])
        ]
        return [each for each in (*told, *(self.offer.secrets if self.offer else ())) if len(each) >= 6]

    @property
    def stored(self) -> Json:
        return {
            "id": self.id,
            "name": self.name,
            "offer": self.offer.id if self.offer else "",
            **({} if self.offer else asdict(self.target) | {"command": list(self.target.command)}),
            "values": dict(self.values),
            "sign_in": self.sign_in and asdict(self.sign_in),
            "enabled": self.enabled,
            "grants": list(self.grants),
            "patience": self.patience,
            "binding": self.binding,
        }

    @property
    def summary(self) -> Json:
        """For the window."""
        packaged = describe(self.offer) if self.offer else {}
        return packaged | self.stored | {"values": list(self.values)}


def account_of(server_id: str) -> str:
    return f"mcp/{server_id}"


def memory_of(server_id: str) -> str:
    """The file that holds its tools as last listed."""
    return f"mcp/{server_id}.json"


def describe(offer: Offer) -> Json:
    sign_in = offer.sign_in and asdict(offer.sign_in)
    named = {"offer": offer.id, "name": offer.name, "origin": offer.origin, "asks": offer.asks, "sign_in": sign_in}
    return named | asdict(offer.shown)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
