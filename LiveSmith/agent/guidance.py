"""Custom Instructions, the brief and Skills, as the model reads them.

None is part of the system prompt. Each is told once, and again when it changes, so a request's prefix stays as it was.
"""

from collections.abc import Mapping

from .conversation import Conversation
from .outgoing import Outgoing, enclosure
from .skills.choice import enabled, mentioned
from .skills.skill import Skill
from .writings import Instructions


def block(tag: str, about: str, text: str) -> str:
    inert = text.replace(f"</{tag}", f"< /{tag}")
    return f"<{tag}>\n({about})\n{inert}\n</{tag}>"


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
    skills = {f"the Skill {each.id}": _skill(each, "until withdrawn") for each in await enabled(conversation)}
    return await preferences(conversation) | skills


def changes(told: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """What has to be said. An empty block withdraws."""
    return {key: now.get(key, "") for key in {**told, **now} if told.get(key, "") != now.get(key, "")}


def wording(said: Mapping[str, str]) -> str:
    return "\n".join(text or f"(The user has withdrawn {key}: no longer follow it.)" for key, text in said.items())


def _skill(skill: Skill, span: str) -> str:
    about = f"{skill.id}, chosen by the user {span}. Follow it where it fits the request. It grants no permissions."
    return block("skill", about, skill.body)


class Errand:
    """The request under way, for a checkpoint that falls in the middle of it to repeat."""

    def __init__(self, _: Conversation) -> None:
        self.words: list[str] = []
        self.skills: list[str] = []


@enclosure
async def named_skills(conversation: Conversation, outgoing: Outgoing) -> None:
    skills = await mentioned(conversation, outgoing.text)
    blocks = [_skill(skill, "for this request only") for skill in skills]
    outgoing.before += blocks
    if skills:
        outgoing.shown["skills"] = [skill.id for skill in skills]

    async def remember() -> None:
        errand = conversation.part(Errand)
        if not outgoing.steering:
            errand.words, errand.skills = [], []
        errand.words.append(outgoing.text)
        errand.skills += blocks

    outgoing.when_taken.append(remember)
