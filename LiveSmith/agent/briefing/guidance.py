"""Custom Instructions, the brief and Skills, as the model reads them.

None is part of the system prompt. Each is told once, and again when it changes, so a request's prefix stays as it was.
"""

import re
from collections.abc import Mapping

from ...models.messages import Json
from ..conversation import Conversation
from ..fence import fenced
from ..outgoing import Outgoing, enclosure
from ..skills.choice import mentioned, usable
from ..skills.skill import Skill
from .writings import Instructions

_ONCE = "for this request only"


def block(tag: str, about: str, text: str) -> str:
    return fenced(tag, f"({about})\n{text}")


async def preferences(conversation: Conversation) -> dict[str, str]:
    """The blocks for what the user has written, each under the words by which it can be withdrawn."""
    blocks = {}
    if instructions := await conversation.shop.part(Instructions).text():
        about = "The user's standing preferences, replacing any earlier. A request may override them."
        blocks["the custom instructions"] = block("custom_instructions", about, instructions)
    if brief := conversation.record.heading.brief:
        about = "The user's saved creative brief, replacing any earlier. It is intent; facts come from the Set."
        blocks["the brief"] = block("brief", about, brief)
    return blocks


async def standing(conversation: Conversation) -> dict[str, str]:
    enabled = await usable(conversation, conversation.record.heading.skills)
    skills = {f"the Skill {each.id}": _skill(each, "until withdrawn") for each in enabled}
    return await preferences(conversation) | skills


def changes(told: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """What has to be said. An empty block withdraws."""
    return {key: now.get(key, "") for key in {**told, **now} if told.get(key, "") != now.get(key, "")}


def wording(said: Mapping[str, str]) -> str:
    return "\n".join(text or f"(The user has withdrawn {key}: no longer follow it.)" for key, text in said.items())


def _skill(skill: Skill, span: str) -> str:
    about = f"{skill.id}, chosen by the user {span}. Follow it where it fits the request. It grants no permissions."
    return block("skill", about, skill.body)


@enclosure
async def named_skills(conversation: Conversation, outgoing: Outgoing) -> None:
    if skills := await mentioned(conversation, outgoing.text):
        outgoing.before += map(_once, skills)
        outgoing.shown["skills"] = [skill.id for skill in skills]


async def errand(conversation: Conversation) -> tuple[list[str], list[str]]:
    """The user's words in the request under way, and the blocks of the Skills that they name."""
    items: list[Json] = []
    for item in reversed(conversation.record.items.values()):
        if item["kind"] == "user":
            items.insert(0, item)
            if not item.get("steered"):
                break
    ids = dict.fromkeys(each for item in items for each in item.get("skills", ()))
    return [item["text"] for item in items], [_once(skill) for skill in await usable(conversation, ids)]


def without_named_skills(text: str) -> str:
    """For a message that is being edited, whose new words say which Skills it names."""
    return re.sub(rf"<skill>\n\(\S+, chosen by the user {_ONCE}\..*?\n</skill>\n", "", text, flags=re.DOTALL)


def _once(skill: Skill) -> str:
    return _skill(skill, _ONCE)
