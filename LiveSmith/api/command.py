"""The registers of the window's commands and of the state that it shows."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..agent.conversation import Conversation
from ..agent.desk import Desk
from ..models.messages import Json
from ..net.server import Request
from ..workshop import Workshop

T = TypeVar("T")
Command = Callable[[Workshop, Json], Any]
"""Plain or async. It answers with a JSON object, a `Response` or nothing."""
RawCommand = Callable[[Workshop, Request], Any]
Reader = Callable[[Workshop], object]

COMMANDS: dict[str, Command] = {}
RAW_COMMANDS: dict[str, RawCommand] = {}
STATE: dict[str, Reader] = {}
LARGEST_NUMBER = 2**53
"""What JavaScript can count to. A larger one would overflow a float or a file's offset."""


class BadRequest(Exception):
    pass


def command(name: str) -> Callable[[Command], Command]:
    """`POST /api/NAME` with a JSON object."""
    return lambda run: COMMANDS.setdefault(name, run)


def raw_command(name: str) -> Callable[[RawCommand], RawCommand]:
    return lambda run: RAW_COMMANDS.setdefault(name, run)


def state(key: str) -> Callable[[Reader], Reader]:
    """It is read at every change, the selection's included, so it is small and comes from memory."""
    return lambda read: STATE.setdefault(key, read)


def need(body: Json, name: str, kind: type[T], default: T | None = None) -> T:
    value = body.get(name, default)
    if not isinstance(value, kind):
        raise BadRequest(f'"{name}" should be a {kind.__name__}.')
    if isinstance(value, int) and abs(value) > LARGEST_NUMBER:
        raise BadRequest(f'"{name}" is too large.')
    return value


def shown(shop: Workshop, body: Json) -> Conversation:
    """The conversation that the window names, so that a late command never lands in another; or the one on show."""
    desk = shop.part(Desk)
    return desk.get(need(body, "conversation", str, desk.current.id))
