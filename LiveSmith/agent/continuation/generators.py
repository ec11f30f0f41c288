"""The register of what can write a continuation's next section."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace

from ...models.messages import Json
from ...music.score import Score, check_size
from ..conversation import Conversation

MOST_NOTES = 4096


@dataclass(frozen=True)
class Order:
    """What one section is to follow."""

    context: Score
    """A part for each source clip, with the tempo and meter."""
    previous: Score | None
    """The section before, which starts at its own 0."""
    number: int
    """The section's, from 1."""
    beats: float
    """Its length in quarter notes. Its own notes start at 0."""
    direction: str = ""
    """What the user asked of every section."""
    arguments: Json = field(default_factory=dict)
    """The values of the generator's `form`."""

    def conditioning(self) -> bytes:
        """A MIDI file at 960 PPQ: a track for each source, and after their end one for each part of `previous`.

        On Live's thread, `crunch` it.
        """
        context, previous = self.context, self.previous or Score()
        later = [
            replace(v, name=f"{v.name} (previous)", notes=[replace(n, start=n.start + context.beats) for n in v.notes])
            for v in previous.voices
        ]
        whole = replace(context, voices=[*context.voices, *later], beats=context.beats + previous.beats)
        check_size(len(whole.voices), whole.count, MOST_NOTES)
        return whole.file()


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
