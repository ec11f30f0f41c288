"""The register of tools, and the one way in which the chat, the Tools panel and outside clients call them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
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
from ..models.messages import Json, Media, ModelError, ToolSpec
from ..music.notes import MusicError, quote
from ..net.oauth import OAuthError
from ..store.disk import StoreError
from ..workshop import Refusal, Workshop
from .conversation import Conversation


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool = False
    closing: str | None = None
    """If set, the request is over and no model need be asked again. It is the reply to show, which may be empty."""
    media: tuple[Media, ...] = ()
    """For the model to see or hear."""
    shown: Json = field(default_factory=dict)
    """More fields for the tool's item in the window."""
    item: str = ""
    """That item's id, which `use` fills in."""


@dataclass(frozen=True)
class Caller:
    conversation: Conversation
    editor: Editor
    approved: bool = False
    """The caller is the user, and has approved in advance."""
    on_plan: Callable[[str, Plan], None] | None = None
    """Hears of each plan of the caller's, with its card's id."""
    by_user: bool = False
    """The user filled in the tool's form, and no model chose it."""
    item: str = ""
    """The running tool's item in the window, if it has one."""

    def report(self, **fields: Any) -> None:
        """Change that item while the tool runs."""
        if self.item:
            self.conversation.update(self.item, **fields)

    @property
    def shop(self) -> Workshop:
        return self.conversation.shop

    @property
    def services(self) -> Services:
        return self.shop.part(Services)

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
    spec: ToolSpec
    parse: Callable[[Mapping[str, Any]], Tool]
    read_only: bool = True
    declared: bool = True
    """Requests describe it. One that they do not can still be called by name."""
    for_clients: bool = False
    """MCP clients are offered it too."""
    guide: str = ""
    """What `guide` says about it."""
    group: str = ""
    """The connection or server that it comes from."""
    form: Json | None = None
    """Its schema with labels for people, if that differs from the model's."""
    listed: bool = True
    """The Tools panel's directory carries its form."""

    @classmethod
    def of(cls, arguments_class: type[Tool], name: str, description: str, **traits: Any) -> "Entry":
        spec = ToolSpec(name, description, arguments.schema(arguments_class))
        return cls(spec, partial(arguments.parse, arguments_class), **traits)


Source = Callable[[Conversation], Iterable[Entry]]
TOOLS: dict[str, Entry] = {}
_SOURCES: list[Source] = []
USER_ERRORS = (Refusal, SetError, MusicError, ModelError, ServiceError, StoreError, OAuthError)
"""Those whose message is written for the user or the model."""


def tool(name: str, description: str, *, for_clients: bool = True, **traits: Any) -> Callable[[T], T]:
    """Register a dataclass of the arguments of a tool that is always there. `traits` are fields of `Entry`."""

    def register(cls: T) -> T:
        TOOLS[name] = Entry.of(cls, name, description, for_clients=for_clients, **traits)
        return cls

    return register


def tool_source(source: Source) -> Source:
    """Register what gives the tools that come and go. It is asked at every call, so it answers from memory."""
    _SOURCES.append(source)
    return source


def entries(conversation: Conversation) -> dict[str, Entry]:
    """Only the user's own conversations get more than the tools for clients."""
    if conversation.record.heading.client:
        return {name: entry for name, entry in TOOLS.items() if entry.for_clients}
    added = {entry.spec.name: entry for source in _SOURCES for entry in source(conversation)}
    return TOOLS | {name: entry for name, entry in added.items() if name not in TOOLS}


async def call(caller: Caller, name: str, given: str | Mapping[str, Any]) -> Answer:
    """`given` may be JSON as a model wrote it. An action's name stands for a plan of that one step."""
    return await use(caller, name, lambda: _parse(entries(caller.conversation), name, given))


async def use(caller: Caller, name: str, choose: Callable[[], Tool]) -> Answer:
    conversation, item = caller.conversation, None
    try:
        chosen = choose()
        if chosen.activity:
            item = conversation.show("tool", title=chosen.activity, state="running", text="")
        with asking_live():
            answer = await chosen.run(replace(caller, item=item) if item else caller)
    except USER_ERRORS as error:
        answer = Answer(str(error), is_error=True)
        item = item or conversation.show("tool", title=_attempt(name), state="running", text="")
    except BaseException as error:
        if item:
            conversation.update(item, state="failed", text="Stopped." if isinstance(error, Cancelled) else "It failed.")
        raise
    if item:
        conversation.update(item, state="failed" if answer.is_error else "done", text=answer.text, **answer.shown)
    return replace(answer, item=item or "")


def _attempt(name: str) -> str:
    return "Prepare a plan" if name == "apply" or name in ACTIONS else f"Use {name[:40]}"


def _parse(offered: Mapping[str, Entry], name: str, given: str | Mapping[str, Any]) -> Tool:
    values = arguments.load_json(given) if isinstance(given, str) else given
    if not isinstance(values, Mapping):
        raise SetError("The arguments should be a JSON object.")
    if name not in offered and (name in ACTIONS or advice(name)):
        name, values = "apply", {"steps": [{**values, "do": name}]}
    if name not in offered:
        raise SetError(
            f"There is no tool {quote(name)}. The tools are: {', '.join(n for n, e in offered.items() if e.declared)}."
        )
    return offered[name].parse(values)
