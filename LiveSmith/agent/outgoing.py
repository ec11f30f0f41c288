"""A message on its way out, and the register of what may be enclosed with it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from ..models.messages import Json, Media, UserMessage
from ..store.disk import StoreError
from ..workshop import Refusal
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

    async def taken(self, conversation: Conversation) -> None:
        """The message is sent by now, so a failure must not read as if it were not."""
        for consume in self.when_taken:
            try:
                await consume()
            except StoreError as error:
                conversation.shop.notice(str(error))


Enclosure = Callable[[Conversation, Outgoing], Awaitable[None]]
_ENCLOSURES: list[Enclosure] = []
Return = Callable[[Conversation, Json], Awaitable[None]]
_RETURNS: list[Return] = []


def enclosure(add: Enclosure) -> Enclosure:
    """Register what adds to each message as the user submits it, or refuses it."""
    _ENCLOSURES.append(add)
    return add


async def enclose(conversation: Conversation, outgoing: Outgoing) -> Outgoing:
    for add in _ENCLOSURES:
        await add(conversation, outgoing)
    check_worded(outgoing.text, outgoing.shown)
    return outgoing


def check_worded(text: str, shown: Json) -> None:
    if not (text.strip() or shown.get("files")):
        raise Refusal("Write a message, or attach a file.")


def on_withdrawal(give_back: Return) -> Return:
    """Register what undoes an enclosure when a waiting message is removed. It is given the message's `shown`."""
    _RETURNS.append(give_back)
    return give_back


async def withdraw(conversation: Conversation, shown: Json) -> None:
    for give_back in _RETURNS:
        await give_back(conversation, shown)
