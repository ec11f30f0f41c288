"""What can go wrong at a service, and what follows from it for a job."""

import re
from collections.abc import Iterator
from enum import Enum

from ..connections import Connection, ServiceError


class Passing(ServiceError):
    """Asking again may work. An order is never sent again, and if `unsure` it may have been taken."""

    def __init__(self, message: str, unsure: bool = False) -> None:
        super().__init__(message)
        self.unsure = unsure


class Failed(ServiceError):
    """The service has ended the job for good."""


class Cause(Enum):
    KEY = "{name} did not accept its key. Check it in Settings, under Extensions."
    QUOTA = "{name} has no credit or quota left for this. Top up the account, or wait for it to renew."
    MODERATION = "{name}'s moderation refused this. Reword it, without artists' names or others' lyrics."
    BUSY = "{name} has too many requests at the moment. Try again in a minute."
    FORBIDDEN = "{name} does not offer this to your plan or region."
    INPUT = "{name} refused the request."
    MISSING = "{name} does not know that address or job."
    MOVED = "{name} answered with a redirect, which a key never follows. Check its address in Settings."
    DOWN = "{name} had an error of its own."
    FAILED = "{name} could not finish the job."
    CANCELLED = "The job was cancelled at {name}."


_BY_STATUS = {
    401: Cause.KEY,
    402: Cause.QUOTA,
    403: Cause.FORBIDDEN,
    404: Cause.MISSING,
    429: Cause.BUSY,
    451: Cause.MODERATION,
}
# Services answer 400, 401 or 429 to all three, so only the words tell them apart.
_BY_WORDS = {
    Cause.MODERATION: r"bad_prompt|moderat|sensitive.[wc]|safety|prohibited|content.polic|copyright|artist.name",
    Cause.QUOTA: r"quota|credits?\b|balance|insufficient.(funds|minutes)|not.enough.minutes|minutes.left",
    Cause.KEY: r"invalid.(api.|license.)?key|(api|license).key.(is.)?(not.valid|invalid|expired)",
}
_TELLING = ("error", "errors", "detail", "status", "code", "message", "msg", "data", "prompt_suggestion")
LONGEST_QUOTE = 400


def refusal(connection: Connection, status: int, document: object, cause: Cause | None = None) -> ServiceError:
    """For an answer that is not a success. `cause` is for a service whose numbers are not HTTP's."""
    said = _said(connection, document)
    if cause is None and (status >= 500 or status == 408):
        return Passing(_sentence(connection, Cause.DOWN, said or str(status)), unsure=True)
    cause = cause or (Cause.MOVED if 300 <= status < 400 else _by_words(said) or _BY_STATUS.get(status, Cause.INPUT))
    return (Passing if cause is Cause.BUSY else ServiceError)(_sentence(connection, cause, said))


def failure(connection: Connection, reason: object, cause: Cause = Cause.FAILED) -> Failed:
    said = _said(connection, reason)
    return Failed(_sentence(connection, _by_words(said) or cause, said))


def misshapen(connection: Connection) -> Passing:
    return Passing(f"{connection.name} answered in a form that Live Smith does not know.", unsure=True)


def _by_words(said: str) -> Cause | None:
    return next((cause for cause, words in _BY_WORDS.items() if re.search(words, said, re.IGNORECASE)), None)


def _sentence(connection: Connection, cause: Cause, said: str) -> str:
    sentence = cause.value.format(name=connection.name)
    return f'{sentence} It said: "{said}"' if said else sentence


def _said(connection: Connection, document: object) -> str:
    """Without the key, and without links, which may carry tokens."""
    text = connection.scrub(": ".join(dict.fromkeys(_texts(document))))[: 10 * LONGEST_QUOTE]
    return " ".join(re.sub(r"https?://\S+", "[link]", text).split())[:LONGEST_QUOTE]


def _texts(value: object, depth: int = 5) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif depth and isinstance(value, dict | list):
        for each in value[:5] if isinstance(value, list) else map(value.get, _TELLING):
            yield from _texts(each, depth - 1)
