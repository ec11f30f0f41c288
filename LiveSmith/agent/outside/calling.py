"""One call to an outside tool, and the register of what wraps every such call."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from ...extensions.mcp.servers import Server
from ...extensions.mcp.tools import Tool
from ...extensions.mcp.watch import Watch
from ...models.messages import Json
from ..toolbox import Caller

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link


@dataclass
class Invocation:
    caller: Caller
    link: "Link"
    tool: Tool
    arguments: Json
    """A hook may replace them before it proceeds."""
    meta: Json = field(default_factory=dict)
    """Sent as the request's `_meta`."""
    notes: list[str] = field(default_factory=list)
    """Our own lines for the model, after the result."""
    shown: Json = field(default_factory=dict)
    """More fields for the call's item in the window."""


Proceed = Callable[[], Awaitable[Json]]
Hook = Callable[[Invocation, Proceed], Awaitable[Json]]
Shaper = Callable[[Server, Tool], Tool | None]
_HOOKS: list[Hook] = []
_SHAPERS: list[Shaper] = []


def around_call(hook: Hook) -> Hook:
    """Register what prepares a call, awaits `proceed()`, and returns its result or another."""
    _HOOKS.append(hook)
    return hook


def tool_shaper(shaper: Shaper) -> Shaper:
    """Register what changes a tool's `schema` and `description` for the model and the form, or with None hides it."""
    _SHAPERS.append(shaper)
    return shaper


def shaped(server: Server, tool: Tool) -> Tool | None:
    result: Tool | None = tool
    for shaper in _SHAPERS:
        result = result and shaper(server, result)
    return result


async def invoke(invocation: Invocation, watch: Watch | None = None) -> Json:
    """The result in MCP's own form. It shows nothing and saves nothing, apart from what hooks do."""

    async def call() -> Json:
        return await invocation.link.call(invocation.tool, invocation.arguments, watch, invocation.meta)

    proceed: Proceed = call
    for hook in _HOOKS:
        proceed = partial(hook, invocation, proceed)
    return await proceed()
