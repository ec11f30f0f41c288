"""Connecting models."""

import os
from dataclasses import asdict

from ...models.client import models_of
from ...models.messages import Json
from ...models.profile import LOCAL_SERVERS, PRESETS
from ...models.profiles import Profiles
from ...workshop import Workshop
from ..command import command, state

_PRESET_FIELDS = ("id", "name", "protocol", "base_url", "key_prefix", "key_url", "needs_key")


@state("profile")
def summary(shop: Workshop) -> Json | None:
    return shop.part(Profiles).summary()


@command("typing")
def warm(shop: Workshop, _: Json) -> None:
    if profile := shop.part(Profiles).active:
        shop.scheduler.spawn(shop.part(models_of).warm(profile))


@command("models/presets")
def presets(_: Workshop, __: Json) -> Json:
    return {"presets": [{name: getattr(preset, name) for name in _PRESET_FIELDS} for preset in PRESETS]}


@command("models/discover")
async def discover(shop: Workshop, _: Json) -> Json:
    chosen = os.environ.get("LIVESMITH_LOCAL_SERVERS")
    servers = LOCAL_SERVERS if chosen is None else dict(each.split("=", 1) for each in chosen.split(",") if "=" in each)
    return {"servers": [asdict(server) for server in await shop.part(models_of).discover(servers)]}


@command("models/list")
async def list_models(shop: Workshop, body: Json) -> Json:
    return asdict(await shop.part(models_of).list_models(shop.part(Profiles).draft(body)))


@command("profile/save")
async def save(shop: Workshop, body: Json) -> None:
    await shop.part(Profiles).save(body)
    shop.changed()


@command("profile/delete")
async def delete(shop: Workshop, _: Json) -> None:
    await shop.part(Profiles).delete()
    shop.changed()
