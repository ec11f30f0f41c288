"""The register of tools, and the one way in which the chat, the Tools panel and outside clients call them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from ..edits import arguments
from ..edits.action import ACTIONS
from ..edits.editor import Editor
from ..edits.limits import advice
from ..edits.plan import Plan
from ..extensions.connections import ServiceError
from ..extensions.services import Services
from ..host.tasks import Cancelled
from ..liveset.nodes import Node, SetError, asking_live, read_set
from ..models.messages import ToolSpec
from ..music.notes import MusicError, quote
from .conversation import Conversation


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool = False
    closing: str | None = None
    """If set, the request is over and no model need be asked again. It is the reply to show, which may be empty."""


@dataclass(frozen=True)
class Caller:
    conversation: Conversation
    editor: Editor
    services: Services
    approved: bool = False
    """The caller is the user, and has approved in advance."""
    on_plan: Callable[[str, Plan], None] | None = None
    """Hears of each plan of the caller's, with its card's id."""

    def song(self) -> Node:
        return read_set(self.editor.song)


class Tool(Protocol):
    @property
    def activity(self) -> str:
        """What the window says that it does, or nothing if it shows itself."""

    async def run(self, caller: Caller) -> Answer: ...


T = TypeVar("T", bound=type[Tool])


@dataclass(frozen=True)
class Entry:
    cls: type[Tool]
    spec: ToolSpec
    read_only: bool


TOOLS: dict[str, Entry] = {}


def tool(name: str, description: str, *, read_only: bool = True) -> Callable[[T], T]:
    """Register a dataclass of a tool's arguments."""

    def register(cls: T) -> T:
        TOOLS[name] = Entry(cls, ToolSpec(name, description, arguments.schema(cls)), read_only)
        return cls

    return register


async def call(caller: Caller, name: str, given: str | Mapping[str, Any]) -> Answer:
    """`given` may be JSON as a model wrote it. An action's name stands for a plan of that one step."""
    return await use(caller, name, lambda: _parse(name, given))


async def use(caller: Caller, name: str, choose: Callable[[], Tool]) -> Answer:
    conversation, item = caller.conversation, None
    try:
        chosen = choose()
        if chosen.activity:
            item = conversation.show("tool", title=chosen.activity, state="running", text="")
        with asking_live():
            answer = await chosen.run(caller)
    except (SetError, MusicError, ServiceError) as error:
        answer = Answer(str(error), is_error=True)
        item = item or conversation.show("tool", title=_attempt(name), state="running", text="")
    except BaseException as error:
        if item:
            conversation.update(item, state="failed", text="Stopped." if isinstance(error, Cancelled) else "It failed.")
        raise
    if item:
        conversation.update(item, state="failed" if answer.is_error else "done", text=answer.text)
    return answer


def _attempt(name: str) -> str:
    return "Prepare a plan" if name == "apply" or name in ACTIONS else f"Use {name[:40]}"


def _parse(name: str, given: str | Mapping[str, Any]) -> Tool:
    values = arguments.load_json(given) if isinstance(given, str) else given
    if not isinstance(values, Mapping):
        raise SetError("The arguments should be a JSON object.")
    if name not in TOOLS and (name in ACTIONS or advice(name)):
        name, values = "apply", {"steps": [{**values, "do": name}]}
    if name not in TOOLS:
        raise SetError(f"There is no tool {quote(name)}. The tools are: {', '.join(TOOLS)}.")
    return arguments.parse(TOOLS[name].cls, values)
