"""One request to the conversation's model."""

from collections.abc import Callable, Sequence

from ...models.messages import AssistantMessage, ErrorKind, Event, ModelError, ToolSpec, UserMessage
from ...models.profile import Profile
from ..briefing import guidance, meter
from ..briefing.compaction import compact_after_overflow, compact_if_full
from ..briefing.recollection import Recollection
from ..conversation import Conversation
from .calling import call_model


async def ask(conversation: Conversation, profile: Profile, hear: Callable[[Event], None]) -> AssistantMessage:
    """The conversation is compacted first if it is nearly full, or afterwards if the provider finds it too long."""
    recollection = conversation.part(Recollection)

    async def attempt() -> AssistantMessage:
        await recollection.guide(await guidance.standing(conversation))
        return await call_model(conversation, profile, recollection.history(), hear)

    await recollection.load()
    await compact_if_full(conversation, profile)
    try:
        reply = await attempt()
    except ModelError as error:
        if error.kind is not ErrorKind.CONTEXT or not await compact_after_overflow(conversation, profile):
            raise
        reply = await attempt()
    meter.read(conversation, profile, reply)
    return reply


async def ask_once(
    conversation: Conversation, system: str, text: str, tools: Sequence[ToolSpec] = ()
) -> AssistantMessage:
    """A request outside the history. Custom Instructions and the saved brief go ahead of `text`."""
    message = UserMessage("\n".join([*(await guidance.preferences(conversation)).values(), text]))
    return await call_model(conversation, conversation.profile, [message], system=system, tools=tools)
