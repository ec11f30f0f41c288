"""In a tool's form, the user picks an input by its name, where a model would write its ref."""

from contextlib import suppress

from ...extensions.mcp.servers import McpError
from ...extensions.mcp.tools import Tool
from ...models.messages import Json
from ..artifacts import Artifacts
from ..attachments import Attachments
from ..conversation import Conversation
from .declaration import HINTS, declaration

MOST_CHOICES = 200


async def with_files(conversation: Conversation, tool: Tool) -> Json:
    """The shaped tool's schema, with the latest files of the right kind as each input's choices."""
    properties = dict(tool.schema["properties"])
    with suppress(McpError):  # Its call says what is wrong.
        for name, kind in declared.inputs.items() if (declared := declaration(tool)) else ():
            if files := await _files(conversation, kind):
                about = properties[name]["description"].removesuffix(HINTS[kind]).strip()
                properties[name] = properties[name] | {
                    "description": about,
                    "enum": [*files],
                    "enumNames": [*files.values()],
                }
    return tool.schema | {"properties": properties}


async def _files(conversation: Conversation, kind: str) -> dict[str, str]:
    saved = (await conversation.part(Artifacts).catalogue()).saved.values()
    made = [each for each in reversed(saved) if each.kind == kind][:MOST_CHOICES]
    attached = [each for each in await conversation.part(Attachments).all() if each.kind == kind][-MOST_CHOICES:]
    names = {each.ref: each.title for each in made} | {each.id: each.name for each in reversed(attached)}
    return {ref: f"{name} ({ref})" for ref, name in names.items()}
