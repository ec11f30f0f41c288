"""In a tool's form, the user picks an input by its name, where a model would write its ref or its address."""

from contextlib import suppress

from ...extensions.mcp.servers import McpError
from ...extensions.mcp.tools import Tool
from ...host.tasks import breathe
from ...liveset.names import address, title
from ...liveset.nodes import Node, Role
from ...models.messages import Json
from ..attachments import Attachments
from ..conversation import Conversation
from ..plugins.declaration import HINTS, declaration
from .artifacts import Artifacts

MOST_CHOICES = 200
SOUND, AUDIO_ARTIFACT = "sound", "audio-artifact"
"""As the `format` of a field in one of our own forms."""


async def with_files(conversation: Conversation, tool: Tool) -> Json:
    """The shaped tool's schema, with the latest files of the right kind as each input's choices."""
    properties = dict(tool.schema["properties"])
    with suppress(McpError):  # Its call says what is wrong.
        for name, kind in declared.inputs.items() if (declared := declaration(tool)) else ():
            if files := await _files(conversation, kind):
                about = properties[name]["description"].removesuffix(HINTS[kind]).strip()
                properties[name] = properties[name] | {"description": about} | _choices(files)
    return tool.schema | {"properties": properties}


async def offer_sounds(conversation: Conversation, song: Node, forms: list[Json]) -> None:
    """Gives the fields that ask for audio their choices."""
    fields = [field for form in forms for field in form["schema"]["properties"].values()]
    if wanting := [field for field in fields if field.get("format") == SOUND]:
        choices = _choices(await _files(conversation, "audio") | await _clips(song))
        for field in wanting:
            field.update(choices)
    for field in fields:
        if field.get("format") == AUDIO_ARTIFACT:
            field.update(_choices(await _artifacts(conversation, "audio")))


def _choices(names: dict[str, str]) -> Json:
    return {"enum": [*names], "enumNames": [*names.values()]}


async def _artifacts(conversation: Conversation, kind: str) -> dict[str, str]:
    saved = (await conversation.part(Artifacts).catalogue()).saved.values()
    made = [each for each in reversed(saved) if each.kind == kind][:MOST_CHOICES]
    return {each.ref: f"{each.title} ({each.ref})" for each in made}


async def _files(conversation: Conversation, kind: str) -> dict[str, str]:
    attached = [each for each in await conversation.part(Attachments).all() if each.kind == kind][-MOST_CHOICES:]
    return await _artifacts(conversation, kind) | {each.id: f"{each.name} ({each.id})" for each in reversed(attached)}


async def _clips(song: Node) -> dict[str, str]:
    names: dict[str, str] = {}
    for track in song.children("tracks"):
        for clip in track.clips if track.role is Role.AUDIO else ():
            if len(names) == MOST_CHOICES:
                return names
            names[address(clip)] = title(clip)
            await breathe()
        await breathe()
    return names
