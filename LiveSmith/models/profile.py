"""Which model to ask, where, and with what key."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, fields
from urllib.parse import urlsplit

from ..net.address import is_loopback, server_of
from .messages import ErrorKind, Json, ModelError
from .presets import CUSTOM, LOCAL_SERVERS, PRESETS, Preset, Protocol, Quirks

__all__ = ["LOCAL_SERVERS", "PRESETS", "Profile", "Protocol", "clean_url"]

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
LONGEST_FIELD = 4096
_WRAPPING = " \t\r\n\u00a0\u200b\ufeff\"'`\u201c\u201d\u2018\u2019<>"
_KEY_LABEL = re.compile(r"^((export +)?[A-Z_]+_KEY *=|(Authorization: *)?Bearer |x-api-key:)", re.IGNORECASE)
_ENDPOINT = re.compile(r"(/chat/completions|/responses|/messages|/models|/api/chat|/api/generate)$")


@dataclass(frozen=True)
class Profile:
    name: str
    protocol: Protocol
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    small: bool = False
    max_output: int | None = None
    effort: str = ""
    max_tokens_field: str = ""
    """This and `idle_limit` override the preset's."""
    idle_limit: float | None = None
    preset: Preset = field(default=CUSTOM, repr=False)

    def __post_init__(self) -> None:
        if self.api_key and not self.base_url.startswith("https://") and not is_loopback(self.base_url):
            raise _invalid(
                f"A key sent to {server_of(self.base_url)} over plain http could be read by others. "
                "Use an https:// address, or leave the key empty."
            )

    @classmethod
    def checked(
        cls,
        protocol: str,
        base_url: str,
        model: str = "",
        api_key: str = "",
        name: str = "",
        small: bool = False,
        *,
        max_output: int | None = None,
        effort: str = "",
        max_tokens_field: str = "",
        idle_limit: float | None = None,
        preset: str = "",
    ) -> Profile:
        """A profile from what someone pasted, or from `dump`. With no model it can only list models.

        `preset` names the service behind a gateway; otherwise the address decides.
        """
        texts = (protocol, base_url, model, api_key, name, effort, max_tokens_field, preset)
        if not all(isinstance(text, str) and len(text) <= LONGEST_FIELD for text in texts):
            raise _invalid(f"The address, model, key and name must be text of at most {LONGEST_FIELD} characters.")
        _one_of("protocol", protocol, tuple(Protocol))
        _one_of("reasoning effort", effort or "none", EFFORTS)
        _one_of("output limit's field", max_tokens_field or "max_tokens", ("max_tokens", "max_completion_tokens"))
        if not (max_output is None or (type(max_output) is int and max_output > 0)):
            raise _invalid("The output limit must be a whole number of tokens, above 0.")
        if not (idle_limit is None or (type(idle_limit) in (int, float) and 0 < idle_limit <= 3600)):
            raise _invalid("The idle limit must be above 0 and at most 3600 seconds.")
        url, known = _address(base_url, protocol)
        service = next((each for each in PRESETS if each.id == preset), known)
        key = _key(api_key)
        if known.needs_key and not key:
            raise _invalid(f"{known.name} needs an API key. Make one at {known.key_url} and paste it.")
        name = name.strip() or service.name or server_of(url)
        settings = (max_output, effort, max_tokens_field, idle_limit, service)
        return cls(name, Protocol(protocol), url, model.strip(_WRAPPING), key, bool(small), *settings)

    def dump(self) -> Json:
        """For storage, key included: `Profile.checked(**dumped)` reads it back."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return values | {"protocol": str(self.protocol), "preset": self.preset.id}

    @property
    def quirks(self) -> Quirks:
        return self.preset.quirks

    @property
    def patience(self) -> float:
        """Seconds of silence after which a request has stalled."""
        return self.idle_limit or self.preset.idle_limit

    @property
    def source(self) -> str:
        """Opaque reasoning is replayed only to the source that wrote it."""
        return f"{self.protocol} {self.base_url} {self.model}"


def _invalid(message: str) -> ModelError:
    return ModelError(message, ErrorKind.PROFILE)


def _one_of(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise _invalid(f"The {what} must be one of: {', '.join(choices)}.")


def _key(pasted: str) -> str:
    key = _KEY_LABEL.sub("", pasted.strip(_WRAPPING)).strip(_WRAPPING)
    if not re.fullmatch(r"[!-~]*", key):
        raise _invalid("The key has a space, a line break or an unusual character inside it. Copy it again, whole.")
    return key


def _address(pasted: str, protocol: str) -> tuple[str, Preset]:
    """The base that endpoints hang from, and the service known to be there. Errors never quote it: it may be a key."""
    text = pasted.strip(_WRAPPING)
    unusable = _invalid("That is not a server's address. It should look like https://api.example.com/v1.")
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise unusable from None
    if parts.username is not None or parts.query:
        raise _invalid("The address must have no password and nothing after a ?. A key goes in the key field.")
    named = parts.scheme or port or "." in host or host == "localhost"
    if not (named and re.fullmatch(r"[!-~]+", text) and re.fullmatch(r"[\w.:-]+", host)):
        raise unusable
    scheme = parts.scheme or ("http" if is_loopback(parts.geturl()) or port not in (None, 443) else "https")
    if scheme not in ("http", "https"):
        raise unusable
    server = parts.netloc.lower().removesuffix(":443" if scheme == "https" else ":80")
    same = server.replace("localhost:", "127.0.0.1:")
    known = next((preset for preset in PRESETS if server_of(preset.base_url) == same), CUSTOM)
    path = _ENDPOINT.sub("", parts.path.rstrip("/"))
    usual = "/v1" if known is CUSTOM else urlsplit(known.base_url).path
    if f"{usual}/".startswith(f"{path}/") or (path == "/api" and known.name in LOCAL_SERVERS):
        path = usual
    if protocol == Protocol.ANTHROPIC and not path.endswith("/v1"):
        path += "/v1"
    return f"{scheme}://{server}{path}", known


def clean_url(protocol: str, base_url: str) -> str:
    """The address as a checked profile would hold it, to compare with one that is saved."""
    return _address(base_url, protocol)[0]
