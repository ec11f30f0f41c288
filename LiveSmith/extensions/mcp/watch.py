"""Who attends to a request while a server works on it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .rpc import Json


@dataclass(frozen=True)
class Watch:
    progress: Callable[[float | None, str], None] | None = None
    """Hears the share that is done, if that is known, and the server's words."""
    ask: Callable[[str, Json], Awaitable[Json | None]] | None = None
    """Puts a server's question and its schema to the user. Gives the values, or None if they decline."""
