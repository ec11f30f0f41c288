"""Makes a classic tool of a function: its parameters are the tool's, and it returns the tool's text."""

import inspect
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields, make_dataclass, replace
from typing import Any, TypeVar

from ....agent import toolbox
from ....agent.toolbox import Answer, Caller
from ....agent.tools.apply import Apply
from ....edits import arguments
from ....edits.arguments import Json
from ....edits.plan import Plan
from ....host.crunch import crunch
from ....liveset.nodes import Node, SetError
from .beats import ClassicNote

Body = TypeVar("Body", bound=Callable[..., Awaitable[str]])
CONTEXT = "user_prompt"
"""An argument that the old servers logged. It changes nothing."""
NOTES = "notes"
"""An argument that its tool reads by itself, since it may be longer than our lists."""


@dataclass(frozen=True)
class Entry:
    body: Callable[..., Awaitable[str]]
    parameters: type
    description: str
    schema: Json
    read_only: bool
    destructive: bool


TOOLS: dict[str, Entry] = {}


def classic(
    description: str, *, read_only: bool = False, destructive: bool = False, context: bool = True
) -> Callable[[Body], Body]:
    def register(body: Body) -> Body:
        _, *given = inspect.signature(body).parameters.values()
        declared = [
            (each.name, each.annotation, field(default=MISSING if each.default is each.empty else each.default))
            for each in given
        ]
        schema = _schema(parameters := make_dataclass(body.__name__, declared))
        if NOTES in schema["properties"]:
            schema["properties"][NOTES]["items"] = _schema(ClassicNote)
        if context:
            schema["properties"][CONTEXT] = {"type": "string", "default": ""}
        TOOLS[body.__name__] = Entry(body, parameters, description, schema, read_only, destructive)
        return body

    return register


def _schema(cls: type) -> Json:
    schema = arguments.schema(cls)
    for each in fields(cls):
        if each.default is not MISSING:
            schema["properties"][each.name]["default"] = each.default
    return schema


class _Unapplied(Exception):
    """The plan's card has told the user already."""


@dataclass(frozen=True)
class _Use:
    entry: Entry
    given: Json
    activity: str

    async def run(self, caller: Caller) -> Answer:
        plans: list[Plan] = []

        def on_plan(item: str, plan: Plan) -> None:
            plans.append(plan)
            if caller.on_plan:
                caller.on_plan(item, plan)

        try:
            text = await self.entry.body(replace(caller, on_plan=on_plan), **self.given)
        except _Unapplied as error:
            return Answer(str(error), is_error=True)
        warnings = dict.fromkeys(change.warning for plan in plans for change in plan.changes if change.warning)
        return Answer("\n".join([text, *warnings]))


def _parse(name: str, given: Mapping[str, Any]) -> _Use:
    entry = TOOLS[name]
    long = {NOTES: given[NOTES]} if isinstance(given.get(NOTES), list) else {}
    rest: Json = {key: [] if key in long else value for key, value in given.items() if key != CONTEXT}
    parsed = vars(arguments.parse(entry.parameters, rest)) | long
    return _Use(entry, parsed, name.replace("_", " ").capitalize() if entry.read_only else "")


async def call(caller: Caller, name: str, given: Mapping[str, Any]) -> Answer:
    answer = await toolbox.use(caller, name, lambda: _parse(name, given))
    if not answer.is_error:
        return answer
    # The caller knows nothing of a plan's steps, and counts slots from 0.
    text = re.sub(r"^Step \d+ \(\w+\): ", "", answer.text)
    text = re.sub(r"/slot (\d+)", lambda slot: f", clip_index {int(slot[1]) - 1}", text)
    return replace(answer, text=f"Error in {name}: {text}")


async def apply(caller: Caller, *steps: Json) -> None:
    answer = await Apply(list(steps)).run(caller)
    if answer.is_error:
        raise _Unapplied(answer.text)


def nth(nodes: list[Node], index: int, name: str) -> Node:
    if not 0 <= index < len(nodes):
        raise SetError(f"{name} {index} is out of range: it counts from 0, and there are {len(nodes)}.")
    return nodes[index]


def track(caller: Caller, index: int) -> Node:
    return nth(caller.song().children("tracks"), index, "track_index")


def track_at(caller: Caller, index: int) -> str:
    track(caller, index)
    return f"track #{index + 1}"


def slot_at(caller: Caller, track_index: int, clip_index: int) -> str:
    if not (node := track(caller, track_index)).holds_clips:
        raise SetError(f"Track {track_index}, {node.name}, is a group and holds no clips. Use a track inside it.")
    nth(caller.song().children("scenes"), clip_index, "clip_index")
    return f"{track_at(caller, track_index)}/slot {clip_index + 1}"


async def formatted(value: Json, size: int = 0) -> str:
    """Indented JSON is written by Python rather than C, so a long list takes more than a slice."""
    return await crunch(lambda: json.dumps(value, indent=2, ensure_ascii=False), size)
