"""Installing and managing Plugins."""

from ...agent.desk import Desk
from ...agent.plugins.skills import Brought, PluginSkills
from ...extensions.mcp.hub import Hub
from ...extensions.plugins.installed import Plugins
from ...extensions.plugins.parameters import Parameter, is_empty
from ...extensions.plugins.plugin import Plugin
from ...models.messages import Json
from ...store.files import LARGEST_UPLOAD
from ...workshop import Workshop
from ..command import command, need


@command("plugin/list")
async def listing(shop: Workshop, _: Json) -> Json:
    await shop.part(Plugins).all()
    await shop.part(Hub).load()
    cards = [_card(each, shop.part(Hub)) for each in (await shop.part(PluginSkills).all()).values()]
    return {"plugins": cards, "largest": LARGEST_UPLOAD}


def _card(brought: Brought, hub: Hub) -> Json:
    plugin, package = brought.plugin, brought.plugin.package
    about = {key: getattr(package, key) for key in ("name", "title", "version", "description", "author", "layout")}
    return about | {
        "digest": plugin.digest,
        "enabled": plugin.enabled,
        "damage": plugin.damage,
        "missing": plugin.missing,
        "parameters": [_field(plugin, each) for each in package.parameters.values()],
        "skills": list(brought.skills),
        "servers": [server.name for server in package.servers],
        "connections": hub.roster.packaged(f"{plugin.name}/"),
        "unsupported": package.unsupported,
        "faults": package.faults + brought.faults + ([] if plugin.missing else plugin.servers[1]),
    }


def _field(plugin: Plugin, parameter: Parameter) -> Json:
    return {
        "key": parameter.key,
        "schema": parameter.schema,
        "required": parameter.required,
        "is_set": not is_empty(plugin.values[parameter.key]),
        "value": plugin.public.get(parameter.key),
        "default": None if parameter.sensitive else parameter.default,
    }


@command("plugin/install")
async def install(shop: Workshop, body: Json) -> Json:
    """If it would be an update, and `update` is not set, nothing is installed and the upload waits."""
    path, waits = shop.files.uploaded(need(body, "upload", str)), False
    name, update = need(body, "name", str, ""), need(body, "update", bool, False)
    try:
        package, installed = await shop.part(Plugins).install(path, name, update)
        waits = not installed
    finally:
        if not waits:
            await shop.files.discard(path)
    return {"installed": installed, "name": package.name, "title": package.title, "version": package.version}


@command("plugin/switch")
async def switch(shop: Workshop, body: Json) -> None:
    await shop.part(Plugins).switch(need(body, "name", str), need(body, "on", bool))


@command("plugin/parameters")
async def save_parameters(shop: Workshop, body: Json) -> None:
    await shop.part(Plugins).set_values(need(body, "name", str), need(body, "values", dict))


@command("plugin/remove")
async def remove(shop: Workshop, body: Json) -> None:
    """Its Skills are switched off in open conversations. The others list them as gone."""
    name = need(body, "name", str)
    await shop.part(Plugins).remove(name)
    for conversation in shop.part(Desk).opened:
        enabled = conversation.record.heading.skills
        if (others := [each for each in enabled if not each.startswith(f"{name}:")]) != enabled:
            await conversation.amend(skills=others)
    shop.changed()
