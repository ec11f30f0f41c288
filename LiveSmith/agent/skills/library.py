"""Every Skill there is: the built-in ones, the user's, and those that Plugins add."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from pathlib import Path

from ...models.messages import Json
from ...store.document import Document
from ...workshop import Refusal, Workshop
from .skill import Skill, read_skill

MOST_IMPORTED = 100
ROOM = 1_000_000
"""Characters of all imported Skills together."""
_WRAP = re.compile(r"(?<=[^\n|])\n *(?![-\n]|\d\.)")
"""A line break in our own files that is only there for the width of the page."""

Source = Callable[[Workshop], Awaitable[Iterable[Skill]]]
_SOURCES: list[Source] = []


def skill_source(source: Source) -> Source:
    """Register what adds Skills. It is asked often, so it remembers; when they change, it tells the topic "skills"."""
    _SOURCES.append(source)
    return source


class Library:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._imported = Document(shop.disk, "skills.json", 1, shop.notice, _is_whole)
        self._built_in: dict[str, Skill] = {}

    async def all(self) -> dict[str, Skill]:
        self._built_in = self._built_in or await self._shop.workers.run(_read_built_in, "disk")
        stored = (await self._imported.load()).get("skills", {})
        own = {name: Skill(name, each["description"], each["body"]) for name, each in sorted(stored.items())}
        added = {skill.id: skill for source in _SOURCES for skill in await source(self._shop)}
        return self._built_in | own | added

    async def get(self, skill_id: str) -> Skill:
        if not (skill := (await self.all()).get(skill_id)):
            raise Refusal("That Skill is no longer in the library.")
        return skill

    async def add(self, skill: Skill, overwrite: bool) -> bool:
        """False if another of that name stands in its way."""
        known = (await self.all()).get(skill.id)
        if known and known.source != "user":
            raise Refusal(f"A built-in Skill is called {skill.id}. Give yours another name.")
        entry = {"description": skill.description, "body": skill.body}

        def put(value: Json) -> Json:
            skills = value.get("skills", {})
            skills = skills | {skill.id: entry} if overwrite else {skill.id: entry} | skills
            if len(skills) > MOST_IMPORTED or sum(len(each["body"]) for each in skills.values()) > ROOM:
                raise Refusal(f"The library holds {MOST_IMPORTED} Skills, or {ROOM:,} characters. Remove one first.")
            return {"skills": skills}

        saved: bool = (await self._imported.change(put))["skills"][skill.id] == entry
        self._shop.tell("skills")
        return saved

    async def remove(self, skill_id: str) -> None:
        if (await self.get(skill_id)).source != "user":
            raise Refusal("Only a Skill that you imported can be removed here.")
        await self._imported.change(
            lambda value: {"skills": {name: each for name, each in value.get("skills", {}).items() if name != skill_id}}
        )
        self._shop.tell("skills")


def _is_whole(stored: Json) -> bool:
    skills = stored.get("skills", {}).values()
    return all(isinstance(each.get(key), str) for each in skills for key in ("description", "body"))


def _read_built_in() -> dict[str, Skill]:
    skills = (read_skill(path.read_bytes()) for path in sorted(Path(__file__).with_name("built_in").glob("[a-z]*.md")))
    return {skill.id: replace(skill, source="built_in", body=_WRAP.sub(" ", skill.body)) for skill in skills}
