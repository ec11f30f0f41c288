"""One call to a model, counted in a conversation's usage."""

from collections.abc import Callable, Sequence

from ...models.client import models_of
from ...models.messages import AssistantMessage, Event, Message, Request, ToolSpec
from ...models.profile import Profile
from ..briefing.prompt import system_prompt, tool_specs
from ..conversation import Conversation


async def call_model(
    conversation: Conversation,
    profile: Profile,
    messages: Sequence[Message],
    hear: Callable[[Event], None] = lambda _: None,
    *,
    system: str | None = None,
    tools: Sequence[ToolSpec] = (),
) -> AssistantMessage:
    """Without `system`, it has the conversation's own prompt and tools."""
    if system is None:
        system, tools = system_prompt(profile.small), tool_specs(profile.small, conversation)
    request = Request(system, tuple(tools), tuple(messages), conversation.id)
    reply = await conversation.shop.part(models_of).reply(profile, request, hear)
    conversation.count(reply.usage)
    return reply
