"""The register of what can write a continuation's next section."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from ...models.messages import Json
from ...music.continuation import Order
from ..conversation import Conversation


@dataclass(frozen=True)
class Generator:
    id: str
    name: str
    configuration: str
    """Stands for all that decides its results, with no secret. When it changes, the buffer needs a new setup."""
    generate: Callable[[Conversation, Order], Awaitable[bytes]]
    """Gives the section as a MIDI file, which is checked before it enters the buffer."""
    form: Json | None = None
    """A JSON Schema of what else the user can set."""


Source = Callable[[Conversation], Awaitable[Iterable[Generator]]]
_SOURCES: list[Source] = []


def generator_source(source: Source) -> Source:
    """Register what gives the generators that a conversation may use now."""
    _SOURCES.append(source)
    return source


async def generators(conversation: Conversation) -> dict[str, Generator]:
    return {each.id: each for source in _SOURCES for each in await source(conversation)}
