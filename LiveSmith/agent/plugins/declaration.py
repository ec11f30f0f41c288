"""What a tool's `_meta` says of the files that it reads and writes."""

from dataclasses import dataclass, replace
from typing import Any

from ...extensions.mcp.servers import McpError, Server
from ...extensions.mcp.tools import Tool, plain
from ...models.messages import Json
from ..outside.calling import tool_shaper

KEY = "live-smith/artifacts"
MOST_FILES = 8
HINTS = {
    "midi": "A MIDI artifact or attachment, such as a1.v2 or f1.",
    "audio": "An audio artifact or attachment, such as a1.v2 or f1.",
}


@dataclass(frozen=True)
class Declaration:
    inputs: dict[str, str]
    """Each argument's kind: "midi" or "audio"."""
    outputs: dict[str, str]
    """Also "stem", for audio that is a component of its source."""
    required: list[str]
    order: str
    """The argument that says which section to write, if the tool continues MIDI."""

    def without_ours(self, schema: Json) -> Json:
        """Less the arguments that we fill in."""
        ours = {*self.outputs, *([self.order, *self.inputs] if self.order else ())}
        properties = {name: each for name, each in schema["properties"].items() if name not in ours}
        for name in properties.keys() & self.inputs.keys():
            about = f"{properties[name].get('description', '')} {HINTS[self.inputs[name]]}".strip()
            titled = {"title": properties[name]["title"]} if "title" in properties[name] else {}
            properties[name] = {"type": "string", "description": about} | titled
        required = [name for name in schema.get("required", ()) if name not in ours]
        return schema | {"properties": properties, "required": required}


def declaration(tool: Tool) -> Declaration | None:
    """None for a tool that handles no files. Raises McpError for one that declares them wrongly."""
    if (given := tool.meta.get(KEY)) is None:
        return None
    if not isinstance(given, dict) or given.keys() - {"inputs", "outputs", "continuation"}:
        raise McpError(f"The tool's {KEY} can have only inputs, outputs and continuation. Tell its author.")
    inputs, outputs = _kinds(given.get("inputs", {}), *HINTS), _kinds(given.get("outputs", {}), *HINTS, "stem")
    order = given.get("continuation", "")
    if not isinstance(order, str) or (order and not [*inputs.values()] == [*outputs.values()] == ["midi"]):
        raise McpError("A continuation names an argument, and has one MIDI input and one MIDI output. Tell its author.")
    names = [*inputs, *outputs, *filter(None, [order])]
    schema = plain(tool.listed["inputSchema"])  # `tool.schema` may have been shaped already.
    if len(set(names)) < len(names) or set(names) - schema["properties"].keys():
        raise McpError(f"The tool's {KEY} must name arguments of the tool, each once. Tell its author.")
    return Declaration(inputs, outputs, schema.get("required", []), order)


def _kinds(given: Any, *known: str) -> dict[str, str]:
    if not isinstance(given, dict) or len(given) > MOST_FILES or not all(kind in known for kind in given.values()):
        raise McpError(f"A tool has at most {MOST_FILES} inputs and outputs each, of MIDI or audio. Tell its author.")
    return given


def require_grant(server: Server, grant: str) -> None:
    if grant in server.grants:
        return
    if server.target.url:
        raise McpError(f"{server.name} is a web server, and only a program on this computer can be given files.")
    if grant == "input":
        raise McpError(
            f"{server.name} may not read attachments or artifacts. "
            "The user can allow it by editing the connection, in Extensions > MCP servers."
        )
    raise McpError(
        f"{server.name} may not save artifacts. "
        "The user can allow it by editing the connection, in Extensions > MCP servers."
    )


@tool_shaper
def _shape(_: Server, tool: Tool) -> Tool | None:
    """A tool that lacks a grant, or is declared wrongly, stays in view so that its call can say why."""
    try:
        declared = declaration(tool)
    except McpError:
        return tool
    if declared is None:
        return tool
    return None if declared.order else replace(tool, schema=declared.without_ours(tool.schema))
