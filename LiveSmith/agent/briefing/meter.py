"""How full the model's context is: the provider's latest count, and an estimate for whatever came after it."""

import json
from collections.abc import Iterable

from ...models.messages import AssistantMessage, Message, ToolResults, UserMessage
from ...models.profile import Profile
from ..conversation import Conversation
from .prompt import system_prompt, tool_specs
from .recollection import Recollection, texts

BYTES_PER_TOKEN = 3.5
MEDIA_TOKENS = 1500
"""About what an image costs. The provider's count corrects it after one request."""


def weigh(messages: Iterable[Message]) -> int:
    size = media = 0
    for message in messages:
        size += sum(len(text if text.isascii() else text.encode("utf-8", "replace")) for text in texts(message))
        if isinstance(message, UserMessage):
            media += len(message.media)
        elif isinstance(message, ToolResults):
            media += sum(len(result.media) for result in message.results)
    return round(size / BYTES_PER_TOKEN) + media * MEDIA_TOKENS


def fullness(conversation: Conversation, profile: Profile) -> int:
    """The tokens of the next request."""
    recollection, messages = conversation.part(Recollection), conversation.messages
    for index in reversed(range(recollection.checkpoint.made_at, len(messages))):
        if counted := _counted(messages[index]):
            return counted + weigh(recollection.history(index + 1))
    tools = (f"{spec.description}{json.dumps(spec.schema)}" for spec in tool_specs(profile.small, conversation))
    return weigh([UserMessage(system_prompt(profile.small)), *map(UserMessage, tools), *recollection.history()])


def growth(conversation: Conversation, full: int) -> int:
    """How much of `full` has come since the checkpoint, and so could go into another."""
    recollection = conversation.part(Recollection)
    if not (made_at := recollection.checkpoint.made_at):
        return full
    since = conversation.messages[made_at:]
    first = next(filter(None, map(_counted, since)), 0)
    return full - first if first else weigh(since)


def read(conversation: Conversation, profile: Profile, reply: AssistantMessage | None = None) -> None:
    """Move the window's meter. `reply` is not among the conversation's messages yet."""
    counted = _counted(reply) if reply else 0
    used = counted or fullness(conversation, profile) + weigh([reply] if reply else [])
    compacted = conversation.part(Recollection).checkpoint.covers
    conversation.retitle(context={"used": used, "estimated": not counted, "compacted": compacted})
    conversation.shop.changed()


def _counted(message: Message) -> int:
    """0 if there is no count to go by. A reply that searched the web reports the sum of the provider's own rounds."""
    if not isinstance(message, AssistantMessage) or not message.usage.input:
        return 0
    searched = message.raw and any("web_search" in str(item.get("type")) for item in message.raw.items)
    return 0 if searched else message.usage.input + message.usage.output
