"""The Skills of installed Plugins, as PLUGIN:NAME."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath

from ...extensions.plugins.contents import Folder, PluginError
from ...extensions.plugins.installed import readable
from ...extensions.plugins.plugin import Plugin
from ...host.crunch import crunch
from ...workshop import Refusal, Workshop
from ..skills.library import ROOM, skill_source
from ..skills.skill import LONGEST_BODY, Skill, read_skill


@dataclass(frozen=True)
class Brought:
    plugin: Plugin
    skills: dict[str, Skill] = field(default_factory=dict)
    faults: list[tuple[str, str]] = field(default_factory=list)


class PluginSkills:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._read: dict[str, Brought] = {}

    async def all(self) -> dict[str, Brought]:
        """By Plugin. Each is read again only when it or its parameters have changed."""
        read = {}
        for name, plugin in (await readable(self._shop)).items():
            known = self._read.get(name)
            is_current = known and known.plugin is plugin
            read[name] = known if known and is_current else await crunch(partial(_brought, plugin))
        self._read = read
        return read


@skill_source
async def _skills(shop: Workshop) -> list[Skill]:
    return [skill for brought in (await shop.part(PluginSkills).all()).values() for skill in brought.skills.values()]


def _brought(plugin: Plugin) -> Brought:
    brought, room = Brought(plugin), ROOM
    for path in plugin.package.skills:
        try:
            skill = _skill(plugin, path)
            if skill.id in brought.skills:
                raise Refusal(f"Another of the Plugin's Skills is called {skill.id}.")
            if len(skill.body) > room:
                raise Refusal(f"A Plugin's Skills can have {ROOM:,} characters in all.")
        except (Refusal, PluginError) as error:
            brought.faults.append((path, str(error)))
        else:
            brought.skills[skill.id], room = skill, room - len(skill.body)
    return brought


def _skill(plugin: Plugin, path: str) -> Skill:
    skill = read_skill(Folder(plugin.root).read(path), PurePosixPath(path).parent.name)
    if len(body := plugin.for_skill(skill.body)) > LONGEST_BODY:
        raise Refusal(f"With its parameters filled in, the Skill has more than {LONGEST_BODY:,} characters.")
    origin = replace(skill, source="plugin", package=plugin.package.title, available=plugin.enabled)
    return replace(origin, id=f"{plugin.name}:{skill.id}", description=plugin.for_skill(skill.description), body=body)
