"""The answers that need no Live, in either revision. The server and the bridge give the same ones."""

from dataclasses import dataclass

from ... import __version__
from ...agent.briefing.workflows import WORKFLOWS
from ...extensions.mcp import revisions
from ...extensions.mcp.rpc import Call, Code, Id, Json, RpcError, as_id
from . import prompts

CALL_TOOL = "tools/call"
CANCELLED = "notifications/cancelled"
PROGRESS = "notifications/progress"
_IDENTITY = {"name": "live-smith", "title": "Live Smith", "version": __version__}
_FRESHNESS = {"ttlMs": 60_000, "cacheScope": "private"}


@dataclass(frozen=True)
class Offer:
    """One tool set, as it goes over the wire."""

    instructions: str
    tools: list[Json]
    has_prompts: bool


def answer(call: Call, offer: Offer, modern: bool) -> Json:
    """For any request but a tool's call."""
    capabilities: Json = {"tools": {}, "prompts": {}}
    about = {"capabilities": capabilities, "instructions": offer.instructions}
    workflows = WORKFLOWS if offer.has_prompts else {}
    listed: Json
    match call.method:
        case "initialize" if not modern:
            agreed = revisions.agree(call.params.get("protocolVersion"))
            return {"protocolVersion": agreed, "serverInfo": _IDENTITY, **about}
        case "ping" if not modern:
            return {}
        case "server/discover" if modern:
            listed = {"supportedVersions": [revisions.MODERN], **about}
        case "tools/list":
            listed = {"tools": offer.tools}
        case "prompts/list":
            listed = {"prompts": [prompts.entry(name, workflow) for name, workflow in workflows.items()]}
        case "prompts/get":
            name, given = _named(call, list(workflows), "prompt")
            return _complete(prompts.filled(workflows[name], given), modern)
        case _:
            raise RpcError(Code.NO_SUCH_METHOD, "Live Smith serves tools and prompts, and has no such method.")
    if call.params.get("cursor"):
        raise RpcError(Code.INVALID_PARAMS, "The list has one page, so leave out the cursor.")
    return _complete(listed | _FRESHNESS if modern else listed, modern)


def chosen_tool(call: Call, offer: Offer) -> tuple[str, Json]:
    return _named(call, [tool["name"] for tool in offer.tools], "tool")


def tool_result(text: str, is_error: bool, modern: bool) -> Json:
    return _complete({"content": [{"type": "text", "text": text}], "isError": is_error}, modern)


def progress_token(call: Call) -> Id | None:
    return as_id(call.meta.get("progressToken"))


def progress(token: Id, seconds: float, message: str) -> Call:
    return Call(PROGRESS, {"progressToken": token, "progress": seconds, "message": message})


def _named(call: Call, names: list[str], noun: str) -> tuple[str, Json]:
    name, given = call.params.get("name"), call.params.get("arguments")
    if name not in names:
        raise RpcError(Code.INVALID_PARAMS, f"There is no such {noun}. The {noun}s are: {', '.join(names) or 'none'}.")
    if not isinstance(given, dict | None):
        raise RpcError(Code.INVALID_PARAMS, "The arguments should be a JSON object.")
    return str(name), given or {}


def _complete(result: Json, modern: bool) -> Json:
    return result | {"resultType": "complete", "_meta": {revisions.SERVER_INFO: _IDENTITY}} if modern else result
