"""The Tools panel's forms: the model's schemas, with labels and examples for people."""

import copy

from ..agent.conversation import Conversation
from ..agent.outside.shelf import Shelf
from ..agent.toolbox import entries
from ..edits import arguments
from ..edits.action import ACTIONS
from ..extensions.mcp.hub import Hub
from ..models.messages import Json
from ..workshop import Refusal, Workshop

_FIELDS = {
    "at": ("Where", "Such as Bass, Bass/slot 1, Bass/@9 (bar 9), Bass/EQ Eight, scene 2 or selected clip"),
    "to": ("To", "Such as Keys/slot 3 or Keys/@17"),
    "after": ("After", "What it comes after. Otherwise it goes last"),
    "notes": ("Notes", "Such as 1| C3/4 E3/4 G3/2, or 1-4| Kick: x... x... x... x..."),
    "script": ("Transform", "Such as quantise 1/16 50%, or hats: humanise 10ms"),
    "length": ("Length", "In bars, or such as 2 beats"),
    "bars": ("Bars", "Such as 1-5, which is four bars"),
    "range": ("Range", "Such as 9-17, which is eight bars, or a locator's name"),
    "chords": ("Chords", "Such as Am7 Dm7 | G7 | Cmaj7"),
    "follow": ("Follow", "A clip whose chords to use instead, such as Keys/slot 1"),
    "on": ("Rhythm", "A pad or clip, such as Drums/Kick"),
    "key": ("Key", "Such as A minor"),
    "service": ("Service", "THIRI, or the name of a connection in Settings"),
    "query": ("Words", "Such as 909 kit"),
}
_OWN = {("add_locator", "at"): ("Bar", "Such as 17"), ("seek", "to"): ("Bar", "Such as 17")}


def directory(conversation: Conversation) -> Json:
    """`apply` is left out, since each action has a form of its own."""
    tools = [
        _form(name, entry.spec.description, copy.deepcopy(entry.form or entry.spec.schema)) | {"group": entry.group}
        for name, entry in entries(conversation).items()
        if name != "apply" and entry.listed
    ]
    actions = [
        _form(name, f"{each.summary} {each.details}".strip(), arguments.schema(each.cls))
        for name, each in ACTIONS.items()
    ]
    return {"tools": tools, "actions": actions, "servers": _servers(conversation)}


def outside_form(shop: Workshop, name: str) -> Json:
    """Fetched one at a time, since there may be thousands."""
    if (found := shop.part(Shelf).tools.get(name)) is None:
        raise Refusal("That tool is no longer offered. Reload the tools.")
    tool, server = found.tool, found.link.server
    known_as = {"server": server.id, "tool": tool.name, "meta": tool.meta}
    return {"name": name, "description": tool.description, "schema": tool.schema, **known_as}


def _servers(conversation: Conversation) -> list[Json]:
    if conversation.record.heading.client:
        return []
    hub = conversation.shop.part(Hub)
    servers = {
        key: {"id": key, "name": server.name, "binding": server.binding, "tools": [], **hub.status(key)}
        for key, server in hub.roster.all.items()
        if key in hub.links
    }
    for each in conversation.shop.part(Shelf).tools.values():
        servers[each.link.server.id]["tools"].append({"name": each.name, "title": each.tool.title})
    return list(servers.values())


def _form(name: str, description: str, schema: Json) -> Json:
    for key, field in schema["properties"].items():
        if "title" not in field and (words := _OWN.get((name, key), _FIELDS.get(key))):
            field["title"], field["description"] = words
    return {"name": name, "description": description[:1].upper() + description[1:], "schema": schema}
