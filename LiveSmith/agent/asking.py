"""One request to the conversation's model."""

from collections.abc import Callable

from ..models.client import models_of
from ..models.messages import AssistantMessage, Event, Request
from ..models.profile import Profile
from .conversation import Conversation
from .prompt import system_prompt, tool_specs


async def ask(conversation: Conversation, profile: Profile, hear: Callable[[Event], None]) -> AssistantMessage:
    system, tools = system_prompt(profile.small), tool_specs(profile.small, conversation)
    request = Request(system, tools, tuple(conversation.messages), conversation.id)
    reply = await conversation.shop.part(models_of).reply(profile, request, hear)
    conversation.count(reply.usage)
    return reply
