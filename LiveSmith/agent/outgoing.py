"""A message on its way out, and the register of what may be enclosed with it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from ..models.messages import Json, Media, UserMessage
from .conversation import Conversation


@dataclass
class Outgoing:
    text: str
    steering: bool = False
    """It joins a request that is under way."""
    before: list[str] = field(default_factory=list)
    """Blocks that the model reads ahead of the user's words."""
    media: list[Media] = field(default_factory=list)
    shown: Json = field(default_factory=dict)
    """More fields for the message's item in the window."""
    when_taken: list[Callable[[], Awaitable[None]]] = field(default_factory=list)
    """Run once the message is on disk. Until then an enclosure changes nothing, so a refusal loses nothing."""

    def message(self, about_the_set: str) -> UserMessage:
        return UserMessage(about_the_set + "\n".join([*self.before, self.text]), tuple(self.media))

    async def taken(self) -> None:
        for consume in self.when_taken:
            await consume()


Enclosure = Callable[[Conversation, Outgoing], Awaitable[None]]
_ENCLOSURES: list[Enclosure] = []


def enclosure(add: Enclosure) -> Enclosure:
    """Register what adds to each message as the user submits it, or refuses it."""
    _ENCLOSURES.append(add)
    return add


async def enclose(conversation: Conversation, outgoing: Outgoing) -> Outgoing:
    for add in _ENCLOSURES:
        await add(conversation, outgoing)
    return outgoing
