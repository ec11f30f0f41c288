"""The register of what can write a continuation's next section."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from ...models.messages import Json
from ...music.time import Meter
from ..conversation import Conversation


@dataclass(frozen=True)
class Order:
    """What one section is to follow."""

    conditioning: bytes
    """A MIDI file at 960 PPQ: a track for each source clip, then a track for each part of the previous section."""
    sources: int
    """How many of its parts are source clips."""
    source_beats: float
    """Where the sources end, and the previous section, if there is one, starts."""
    number: int
    """The section's, from 1."""
    beats: float
    """Its length in quarter notes. Its own notes start at 0."""
    tempo: float
    meter: Meter
    direction: str = ""
    """What the user asked of every section."""
    arguments: Json = field(default_factory=dict)
    """The values of the generator's `form`."""
    pads: tuple[dict[int, str], ...] = ()
    """For each source, its Drum Rack's pad names."""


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
