"""Which model to ask, where, and with what key."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..net.address import is_loopback, server_of
from .evidence import EFFORTS, FORMATS, LARGEST_COUNT, Evidence, Support
from .messages import ErrorKind, Json, ModelError
from .presets import CUSTOM, LOCAL_SERVERS, PRESETS, SIGN_INS, Preset, Protocol, Quirks

if TYPE_CHECKING:
    from .account import SignedIn

__all__ = ["LOCAL_SERVERS", "PRESETS", "Profile", "Protocol", "clean_url"]

COMPACT_SHARE = 0.9
LONGEST_FIELD = 4096
_WRAPPING = " \t\r\n\u00a0\u200b\ufeff\"'`\u201c\u201d\u2018\u2019<>"
_KEY_LABEL = re.compile(r"^((export +)?[A-Z_]+_KEY *=|(Authorization: *)?Bearer |x-api-key:)", re.IGNORECASE)
_ENDPOINT = re.compile(r"(/chat/completions|/responses|/messages|/models|/api/chat|/api/generate)$")


@dataclass(frozen=True)
class Profile:
    """One model of a saved Profile, with its connection."""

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
    id: str = ""
    window: int | None = None
    threshold: int | None = None
    """This and `window` are the user's own figures for `compact_at` and `context_window`."""
    search: bool = False
    inputs: dict[str, bool] = field(default_factory=dict, hash=False)
    """The user's word on kinds of file, which outranks the provider's."""
    evidence: Evidence = field(default_factory=Evidence, repr=False)
    sign_in: str = ""
    """One of SIGN_INS, in place of a key."""
    account: SignedIn | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if (
            (self.api_key or self.sign_in)
            and not self.base_url.startswith("https://")
            and not is_loopback(self.base_url)
        ):
            raise invalid(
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
        id: str = "",
        window: int | None = None,
        threshold: int | None = None,
        search: bool = False,
        inputs: dict[str, bool] | None = None,
        evidence: Json | None = None,
        sign_in: str = "",
    ) -> Profile:
        """A profile from what someone pasted, or from `dump`. With no model it can only list models.

        `preset` names the service behind a gateway; otherwise the address decides.
        """
        texts = (protocol, base_url, model, api_key, name, effort, max_tokens_field, preset, id, sign_in)
        if not all(isinstance(text, str) and len(text) <= LONGEST_FIELD for text in texts):
            raise invalid(f"The address, model, key and name must be text of at most {LONGEST_FIELD} characters.")
        _one_of("protocol", protocol, tuple(Protocol))
        _one_of("sign-in", sign_in or "chatgpt", tuple(SIGN_INS))
        _one_of("reasoning effort", effort or "none", EFFORTS)
        _one_of("output limit's field", max_tokens_field or "max_tokens", ("max_tokens", "max_completion_tokens"))
        counts = (max_output, window, threshold)
        if not all(count is None or (type(count) is int and 0 < count <= LARGEST_COUNT) for count in counts):
            raise invalid(f"A limit or a threshold must be a whole number of tokens, from 1 to {LARGEST_COUNT:,}.")
        inputs, evidence = inputs or {}, evidence or {}
        said = isinstance(inputs, dict) and all(kind in FORMATS and type(on) is bool for kind, on in inputs.items())
        if not (said and isinstance(evidence, dict)):
            raise invalid("A model's inputs are image, pdf and audio, each true or false.")
        if not (idle_limit is None or (type(idle_limit) in (int, float) and 0 < idle_limit <= 3600)):
            raise invalid("The idle limit must be above 0 and at most 3600 seconds.")
        url, known = _address(base_url, protocol)
        service = SIGN_INS.get(sign_in) or next((each for each in PRESETS if each.id == preset), known)
        key = "" if sign_in else _key(api_key)
        if known.needs_key and not (key or sign_in):
            raise invalid(f"{known.name} needs an API key. Make one at {known.key_url} and paste it.")
        name = name.strip() or service.name or server_of(url)
        settings = (max_output, effort, max_tokens_field, idle_limit, service, id, window, threshold, bool(search))
        model = model.strip(_WRAPPING)
        return cls(
            name, Protocol(protocol), url, model, key, bool(small), *settings, inputs, Evidence(evidence), sign_in
        )

    def dump(self) -> Json:
        """For storage, key included: `Profile.checked(**dumped)` reads it back."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "account"}
        return values | {"protocol": str(self.protocol), "preset": self.preset.id, "evidence": self.evidence.facts}

    @property
    def context_window(self) -> int | None:
        return self.window or self.evidence.context_window

    @property
    def compact_at(self) -> int | None:
        """Tokens of context at which the conversation is compacted."""
        return self.threshold or int((self.context_window or 0) * COMPACT_SHARE) or None

    @property
    def efforts(self) -> tuple[str, ...]:
        """The reasoning levels to offer: all of them, unless the provider says which."""
        return EFFORTS if (listed := self.evidence.efforts) is None else listed

    def carries(self, kind: str) -> bool:
        """Whether the connection has a form for this kind of file."""
        is_deaf = self.protocol is Protocol.ANTHROPIC or self.quirks.subscription
        return kind in FORMATS and not (kind == "audio" and is_deaf)

    def support(self, kind: str) -> Support:
        if not self.carries(kind):
            return Support.UNSUPPORTED
        if kind in self.inputs:
            return Support.of(self.inputs[kind])
        return self.evidence.takes(kind, self.quirks.files_are_pdfs)

    def accepts(self, kind: str) -> bool:
        """Many providers say nothing, so an image or a PDF is worth a try. Someone's song is not sent on a guess."""
        support = self.support(kind)
        return support is Support.SUPPORTED or (support is Support.UNVERIFIED and kind != "audio")

    @property
    def search_support(self) -> Support:
        hosted = self.protocol is not Protocol.CHAT and not self.quirks.subscription
        return self.evidence.searches if hosted else Support.UNSUPPORTED

    @property
    def searches(self) -> bool:
        return self.search and self.search_support is not Support.UNSUPPORTED

    @property
    def quirks(self) -> Quirks:
        return self.preset.quirks

    @property
    def patience(self) -> float:
        """Seconds of silence after which a request has stalled."""
        return self.idle_limit or self.preset.idle_limit

    @property
    def source(self) -> str:
        """Opaque reasoning is replayed only to the source that wrote it, and searches only while search is on."""
        marks = " search" * self.searches + " subscription" * self.quirks.subscription
        return f"{self.protocol} {self.base_url} {self.model}{marks}"


def invalid(message: str) -> ModelError:
    return ModelError(message, ErrorKind.PROFILE)


def _one_of(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise invalid(f"The {what} must be one of: {', '.join(choices)}.")


def _key(pasted: str) -> str:
    key = _KEY_LABEL.sub("", pasted.strip(_WRAPPING)).strip(_WRAPPING)
    if not re.fullmatch(r"[!-~]*", key):
        raise invalid("The key has a space, a line break or an unusual character inside it. Copy it again, whole.")
    return key


def _address(pasted: str, protocol: str) -> tuple[str, Preset]:
    """The base that endpoints hang from, and the service known to be there. Errors never quote it: it may be a key."""
    text = pasted.strip(_WRAPPING)
    unusable = invalid("That is not a server's address. It should look like https://api.example.com/v1.")
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise unusable from None
    if parts.username is not None or parts.query:
        raise invalid("The address must have no password and nothing after a ?. A key goes in the key field.")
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
