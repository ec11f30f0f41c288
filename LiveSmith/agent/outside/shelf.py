"""Outside tools as entries of the toolbox. Past a budget, requests describe only how to look them up."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...edits import arguments
from ...extensions.mcp.hub import Hub
from ...extensions.mcp.servers import McpError
from ...extensions.mcp.tools import Tool
from ...host.tasks import breathe
from ...models.messages import Json, ToolSpec
from ...models.schemas import simplify, wire_name
from ...music.notes import quote
from ...workshop import Workshop
from ..toolbox import Answer, Caller, Entry
from .attending import Attendant
from .calling import Invocation, invoke, shaped
from .results import answer_of

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link

BUDGET = 6000
"""Characters of outside tools that a request may describe."""
INDEX_BUDGET = 1000
MOST_FOUND = 5
LONGEST_FINDING = 12_000


@dataclass(frozen=True)
class Shelved:
    name: str
    """The server's, and then the tool's."""
    link: "Link"
    tool: Tool

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.tool.description or self.tool.title, self.tool.schema)

    @property
    def reference(self) -> str:
        schema = json.dumps(simplify(self.tool.schema), ensure_ascii=False, separators=(",", ":"))
        return f"{self.name}: {self.spec.description}\n{schema}"


@dataclass(frozen=True)
class Use:
    shelved: Shelved
    given: Mapping[str, Any]

    @property
    def activity(self) -> str:
        return f"{self.shelved.link.server.name}: {self.shelved.tool.title}"

    async def run(self, caller: Caller) -> Answer:
        link, tool = self.shelved.link, self.shelved.tool
        if missing := [name for name in tool.schema.get("required", ()) if name not in self.given]:
            raise McpError(f"{quote(missing[0])} is missing. {self.shelved.reference[:LONGEST_FINDING]}")
        invocation = Invocation(caller, link, tool, dict(self.given))
        with Attendant(caller, link) as watch:
            result = await invoke(invocation, watch)
        if not link.listed:
            link.load()
        return await answer_of(invocation, result)


@dataclass(frozen=True)
class FindTools:
    query: str

    @property
    def activity(self) -> str:
        return f"Look up tools for {self.query[:60]}"

    async def run(self, caller: Caller) -> Answer:
        shelf = list(caller.shop.part(Shelf).tools.values())
        words = [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", self.query.casefold())[:20]]
        scores = {}
        for each in shelf:
            name, about = (
                f"{each.name} {each.link.server.name} {each.tool.title}".casefold(),
                each.tool.description.casefold(),
            )
            exact = self.query.strip() in (each.name, each.tool.name)
            scores[each.name] = 100 * exact + sum(3 * (word in name) + (word in about) for word in words)
            await breathe()
        ranked = sorted((each for each in shelf if scores[each.name]), key=lambda each: -scores[each.name])
        found = ranked[: 1 if ranked and scores[ranked[0].name] >= 100 else MOST_FOUND]
        others = ", ".join(each.name for each in (ranked[len(found) :] if ranked else shelf)[:60])
        lines = [each.reference[: LONGEST_FINDING // len(found)] for each in found] or ["Nothing matches."]
        return Answer("\n".join([*lines, f"Others: {others}" if others else ""]).strip())


_USE_TOOL = ToolSpec(
    "use_tool",
    "Call a tool that find_tools described.",
    {
        "type": "object",
        "properties": {"name": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": True}},
        "required": ["name"],
    },
)


class Shelf:
    """It is asked at every call, so it is built again only when a server's tools or settings have changed."""

    def __init__(self, shop: Workshop) -> None:
        self._hub = shop.part(Hub)
        self._built_from: list[object] = []
        self._tools: dict[str, Shelved] = {}
        self._entries: list[Entry] = []

    @property
    def tools(self) -> dict[str, Shelved]:
        self._follow()
        return self._tools

    @property
    def entries(self) -> list[Entry]:
        self._follow()
        return self._entries

    def _follow(self) -> None:
        links = [self._hub.links[key] for key in self._hub.roster.all if key in self._hub.links]
        now: list[object] = [part for link in links for part in (link, link.server, link.tools)]
        if list(map(id, now)) == list(map(id, self._built_from)):
            return
        self._built_from, self._tools = now, {}
        prefixes: list[str] = []
        for link in links:
            prefix = "_".join(re.findall(r"[a-z0-9]+", link.server.name.lower()))[:20].lstrip("0123456789_") or "mcp"
            prefixes.append(f"{prefix}_{link.server.id[:4]}" if prefix in prefixes else prefix)
            for listed in link.tools.values():
                if listed.visible_to("model") and (tool := shaped(link.server, listed)):
                    name = wire_name(f"{prefixes[-1]}__{tool.name}")
                    self._tools[name] = Shelved(name, link, tool)
        fits = self._fits()
        self._entries = [
            Entry(each.spec, partial(Use, each), declared=fits, group=each.link.server.name, listed=False)
            for each in self._tools.values()
        ]
        if not fits:
            finder = Entry.of(FindTools, "find_tools", self._index(), listed=False)
            self._entries += [finder, replace(finder, spec=_USE_TOOL, parse=self._choose)]

    def _fits(self) -> bool:
        size = 0
        return all((size := size + len(each.reference)) <= BUDGET for each in self._tools.values())

    def _index(self) -> str:
        names: dict[str, list[str]] = {}
        for each in self._tools.values():
            names.setdefault(each.link.server.name, []).append(each.tool.name)
        share = INDEX_BUDGET // len(names)
        lines = []
        for server, tools in names.items():
            joined = ", ".join(tools)
            some = joined if len(joined) <= share else f"{joined[:share].rpartition(',')[0]}... ({len(tools)} tools)"
            lines.append(f"{server}: {some}")
        return "\n".join(["Look up the user's outside tools by keywords or name, for use_tool.", *lines])

    def _choose(self, given: Mapping[str, Any]) -> Use:
        name, values = str(given.get("name", "")), given.get("arguments") or {}
        named = [self.tools[name]] if name in self.tools else [e for e in self.tools.values() if e.tool.name == name]
        if len(named) != 1:
            raise McpError(f"There is no single tool {quote(name)}. Use a name that find_tools gives.")
        parsed: Json = arguments.load_json(values) if isinstance(values, str) else values
        if not isinstance(parsed, Mapping):
            raise McpError("The arguments should be a JSON object.")
        return Use(named[0], parsed)
