"""Turns whatever went wrong into its cause in a producer's words, and says whether trying again could help."""

from __future__ import annotations

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..net.address import server_of
from ..net.call import Fault, Head, NetError
from .messages import ErrorKind, Json, ModelError
from .profile import Profile

LONGEST_QUOTE = 300
_KEY_PART = 8
"""Characters of the key that give away a word as an echo of it."""


class Refusal(Exception):
    """A server's own account of a failure: an answer's body with its head, or an event of a stream that began well."""

    def __init__(self, body: Json | bytes, head: Head | None = None) -> None:
        super().__init__()
        self.body = body
        self.head = head


@dataclass(frozen=True)
class Failure:
    error: ModelError
    transient: bool = False
    wait: float | None = None
    """Seconds that the server asked for."""


@dataclass(frozen=True)
class _Cause:
    kind: ErrorKind
    statuses: tuple[int, ...]
    words: str
    sentence: str

    def matches(self, status: int, evidence: str) -> bool:
        return status in self.statuses or bool(re.search(self.words, evidence))


_CAUSES = (
    _Cause(
        ErrorKind.CREDIT,
        (),
        "subscription_sharing_usage_limit_exceeded",
        "Your ChatGPT plan has reached its limit for now. See chatgpt.com/settings/usage, or choose another Profile.",
    ),
    _Cause(
        ErrorKind.CREDIT,
        (),
        "subscription_sharing_user_not_eligible",
        "This ChatGPT account cannot be used in other apps. That needs Plus or Pro.",
    ),
    _Cause(
        ErrorKind.CREDIT,
        (402,),
        "insufficient_quota|enforced_spend_limit|credit balance|billing_error|insufficient (balance|credits)",
        "Your {name} account is out of credit, or has reached its spending limit. Top it up and try again.",
    ),
    _Cause(
        ErrorKind.KEY,
        (401,),
        "authentication_error|invalid.api.key|api.key.invalid|api key (not valid|expired)|pass a valid api key",
        "{name} did not accept the API key. Check that it is whole, still active, and made for this provider.",
    ),
    _Cause(
        ErrorKind.CONTEXT,
        (),
        "request too large for",
        "This conversation is more than your {name} account may send in a minute. Start a new one, or raise the limit.",
    ),
    _Cause(
        ErrorKind.BUSY,
        (429, 529),
        "rate.limit|overloaded",
        "{name} is busy, or is limiting how fast you can ask. Try again in a little while.",
    ),
    _Cause(
        ErrorKind.CONTEXT,
        (413,),
        "context.(length|window|size|limit)|(prompt|input) is too long|input token count.*exceeds|request_too_large",
        "This conversation is too long for {model}. Start a new one, or use a model with a larger context.",
    ),
    _Cause(
        ErrorKind.MODEL,
        (),
        "does not support tools|support tool use|requires? --jinja",
        "{model} cannot call tools on this server. Choose another model, or start llama.cpp with --jinja.",
    ),
    _Cause(
        ErrorKind.PROFILE,
        (),
        "function tools.*reasoning_effort|only supported in v1/responses",
        "{model} cannot call tools over Chat Completions. Choose the Responses protocol for it.",
    ),
    _Cause(
        ErrorKind.MODEL,
        (),
        r"model.not.(found|exist)|not_found_error model:|(unknown|invalid|no such) model|not a valid model"
        r"|models?[ /]\S+ (is |was )?(not found|does not exist)",
        "{name} has no model called {model}, or your account may not use it. Choose one from its list.",
    ),
    _Cause(ErrorKind.KEY, (403,), "permission_error", "{name} does not allow this key to make the request."),
    _Cause(
        ErrorKind.PROFILE,
        (404, 405),
        "unexpected endpoint",
        "{name} has nothing at this address. Check the address and protocol.",
    ),
    _Cause(
        ErrorKind.REJECTED, (), "invalid_request|invalid_prompt|unsupported_capability", "{name} refused the request."
    ),
)
"""The first that matches the status or the words is the cause."""
_FILE_CAUSES = (
    _Cause(
        ErrorKind.MEDIA,
        (413,),
        "request_too_large|string too long",
        "The files are too large for {name}. Send shorter or fewer ones, or try again to go on without them.",
    ),
    _Cause(
        ErrorKind.MEDIA,
        (),
        r"image|pdf|audio|vision|multi.?modal|\bfile|media.type|mime|content.*(string|type)|message format",
        "{model} could not take the files. Choose another model, or try again to go on without them.",
    ),
)
"""For a request that carries files, and that was refused for what it holds."""
_REJECTED = _CAUSES[-1]
_BROKEN = _Cause(ErrorKind.SERVER, (), "", "{name} had a fault of its own. Try again in a little while.")
_KINDS = {
    Fault.STALLED: ErrorKind.STALLED,
    Fault.CERTIFICATE: ErrorKind.CERTIFICATE,
    Fault.ROOTS: ErrorKind.CERTIFICATE,
    Fault.CUT: ErrorKind.CUT,
    Fault.NOT_HTTP: ErrorKind.GARBLED,
    Fault.OVERSIZED: ErrorKind.OVERSIZED,
}


def explain(profile: Profile, error: Refusal | NetError, has_files: bool = False) -> Failure:
    if isinstance(error, NetError):
        kind = _KINDS.get(error.fault, ErrorKind.UNREACHABLE)
        explained = ModelError(error.describe(server_of(profile.base_url)), kind)
    else:
        explained = _explain_refusal(profile, error, has_files)
    headers = error.head.headers if error.head else {}
    transient = explained.kind in (ErrorKind.BUSY, ErrorKind.SERVER, ErrorKind.CUT)
    transient = {"true": True, "false": False}.get(headers.get("x-should-retry", ""), transient)
    return Failure(explained, transient, _asked_wait(headers.get("retry-after-ms", ""), headers.get("retry-after", "")))


def garbled(profile: Profile) -> ModelError:
    message = f"{profile.name} answered in a form that Live Smith cannot read. Check the address and protocol."
    return ModelError(message, ErrorKind.GARBLED)


def _explain_refusal(profile: Profile, refusal: Refusal, has_files: bool) -> ModelError:
    said, codes = _read(refusal.body)
    # Inside a stream, some servers give the status as the error's code.
    status = next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), 0)
    status = refusal.head.status if refusal.head and refusal.head.status != 200 else status
    passing = status in (408, 409) or status >= 500
    if 300 <= status < 400:
        message = f"{profile.name} redirects to another address, and Live Smith does not follow. Use the final address."
        return ModelError(message, ErrorKind.PROFILE)
    if status == 401 and profile.account:
        return ModelError(
            f"{profile.name} no longer accepts this sign-in. Sign in again, in Settings.", ErrorKind.SIGN_IN
        )
    if status == 401 and not profile.api_key:
        return ModelError(f"{profile.name} needs an API key, and none is set.", ErrorKind.KEY)
    is_page = said.startswith("<")
    if is_page and status not in (401, 413, 429):
        advice = "It may be down; try again soon." if passing else "Check the address, and any network sign-in."
        message = f"{profile.name} answered with a web page (HTTP {status or 200}) and not as a model. {advice}"
        return ModelError(message, ErrorKind.SERVER if passing else ErrorKind.GARBLED)
    if isinstance(refusal.body, bytes) and not status and not codes:
        return garbled(profile)
    evidence = "" if is_page else " ".join((*codes, said)).lower()
    matching = (each for each in _CAUSES if each.matches(status, evidence))
    cause = next(matching, _REJECTED if status else _BROKEN)
    # OpenRouter says with a 404, and llama.cpp with a 500, that a model takes no such input.
    if has_files and (cause is _REJECTED or status in (404, 413)):
        cause = next((each for each in _FILE_CAUSES if each.matches(status, evidence)), cause)
    cause = _BROKEN if cause is _REJECTED and passing else cause
    sentence = cause.sentence.format(name=profile.name, model=_without_key(profile.model, profile.api_key, whole=True))
    # What a server says about a wrong key tends to be part of the key.
    if said and not is_page and status != 401:
        quote = _without_key(said, profile.api_key)
        sentence += f' It said: "{quote[:LONGEST_QUOTE]}{"..." * (len(quote) > LONGEST_QUOTE)}"'
    return ModelError(f"{sentence} (HTTP {status})" if status else sentence, cause.kind)


def _read(body: Any) -> tuple[str, list[str]]:
    """The server's sentence on one line, and its codes. There are codes, if only an empty one, if it names an error."""
    if isinstance(body, bytes):
        body = body.decode("utf-8-sig", "replace")
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    if isinstance(body, list) and body:
        body = body[0]
    codes = []
    if isinstance(body, dict) and body.get("error"):
        body, codes = body["error"], [""]
    if isinstance(body, dict):
        details = body["details"] if isinstance(body.get("details"), dict) else {}
        codes += [str(code) for code in (details.get("error_code"), body.get("code"), body.get("type")) if code]
        # OpenRouter's own sentence is only "Provider returned error".
        inner = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
        body = inner or body.get("message") or body.get("detail") or ""
    return " ".join(str(body)[: LONGEST_QUOTE * 10].split()), codes


def _without_key(text: str, key: str, whole: bool = False) -> str:
    """Servers echo a key whole, shortened, starred or escaped, so any word with a part of it goes."""
    if not key:
        return text
    if whole or len(key) < _KEY_PART:
        return re.sub(rf"(?<![\w-]){re.escape(key)}(?![\w-])", "[key]", text)
    parts = {key[start : start + _KEY_PART] for start in range(len(key) - _KEY_PART + 1)}

    def is_echo(word: str) -> bool:
        return "***" in word or any(word[start : start + _KEY_PART] in parts for start in range(len(word)))

    return " ".join("[key]" if is_echo(word) else word for word in text.split(" "))


def _asked_wait(milliseconds: str, after: str) -> float | None:
    for text, unit in ((milliseconds, 0.001), (after, 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", text):
            return float(text) * unit
    if after:
        from email.utils import parsedate_to_datetime  # Slow to import, and rarely needed.

        with suppress(ValueError, OverflowError):
            return max(0, parsedate_to_datetime(after).timestamp() - time.time())
    return None
