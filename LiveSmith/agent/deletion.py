"""The register of what must stop or let go before a conversation and its folder are deleted."""

from collections.abc import Awaitable, Callable

from .conversation import Conversation

Farewell = Callable[[Conversation], Awaitable[None]]
FAREWELLS: list[Farewell] = []


def before_delete(farewell: Farewell) -> Farewell:
    """It runs after the conversation's own work has stopped. If it raises, nothing is deleted."""
    FAREWELLS.append(farewell)
    return farewell
