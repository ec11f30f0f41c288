"""Which Skills apply: those enabled for the conversation, and those that a message names with a $."""

import re
from collections.abc import Collection, Mapping

from ...workshop import Refusal
from ..conversation import Conversation
from .library import Library
from .skill import Skill

MOST_ENABLED = 4
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


async def usable(conversation: Conversation, ids: Collection[str]) -> list[Skill]:
    """Less any that have left the library, or whose Plugin is disabled."""
    if not ids:
        return []
    known = await conversation.shop.part(Library).all()
    return [known[each] for each in ids if each in known and known[each].available]


async def switch(conversation: Conversation, skill_id: str, on: bool) -> list[str]:
    """The ids that are enabled with this one switched on or off."""
    if on:
        _require_available(await conversation.shop.part(Library).get(skill_id))
    ids = [each for each in conversation.record.heading.skills if each != skill_id] + [skill_id] * on
    if len(ids) > MOST_ENABLED:
        raise Refusal(f"A conversation can have {MOST_ENABLED} Skills enabled. Turn one off first.")
    return ids


async def mentioned(conversation: Conversation, text: str) -> list[Skill]:
    """Those that the text names, and that are not enabled anyway."""
    if "$" not in text:
        return []
    named = mentions(text, await conversation.shop.part(Library).all())
    skills = [skill for skill in named if skill.id not in conversation.record.heading.skills]
    for skill in named:
        _require_available(skill)
    if len(skills) > MOST_ENABLED:
        raise Refusal(f"A message can name at most {MOST_ENABLED} Skills.")
    return skills


def mentions(text: str, known: Mapping[str, Skill]) -> list[Skill]:
    """Any other $ is just text. Chinese has no spaces, so only Latin letters and digits run on into a name."""
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    found = re.findall(rf"(?<![a-z0-9\\$])\$({names})(?![-:]?[a-z0-9_])", _CODE.sub(" ", text).lower())
    return [known[name] for name in dict.fromkeys(found)]


def _require_available(skill: Skill) -> None:
    if not skill.available:
        raise Refusal(f"The Skill {skill.id} belongs to a Plugin that is disabled. Enable the Plugin first.")
