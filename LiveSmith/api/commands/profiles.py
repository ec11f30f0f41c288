"""Connecting models."""

import os
from dataclasses import asdict

from ...agent.chat.follow_ups import FollowUps
from ...agent.conversation import Conversation
from ...agent.desk import Desk
from ...host.tasks import breathe
from ...models.client import models_of
from ...models.evidence import FORMATS, Support
from ...models.messages import Json
from ...models.profile import LOCAL_SERVERS, PRESETS, Profile, invalid
from ...models.profiles import Profiles
from ...models.saved import SavedProfile
from ...models.signing import Signing
from ...workshop import Workshop
from ..command import command, need, shown, state

_PRESET_FIELDS = ("id", "name", "protocol", "base_url", "key_prefix", "key_url", "needs_key")
_SUMMARY_FIELDS = ("id", "name", "protocol", "base_url", "model", "small", "effort", "efforts", "searches", "sign_in")


def _current(shop: Workshop) -> Profile | None:
    return shop.part(Profiles).resolve(shop.part(Desk).current.record.heading.model)


@state("profile")
def summary(shop: Workshop) -> Json | None:
    """The model of the conversation on show."""
    if (profile := _current(shop)) is None:
        return None
    return {name: getattr(profile, name) for name in (*_SUMMARY_FIELDS, "context_window", "compact_at")} | {
        "has_key": bool(profile.api_key),
        "accepts": {kind: profile.accepts(kind) for kind in FORMATS},
        "may_hear": profile.support("audio") is Support.UNVERIFIED,
    }


def _abilities(profile: Profile) -> Json:
    evidence = profile.evidence
    reasons = None if evidence.efforts is None else bool(evidence.efforts)
    return {
        "label": evidence.label,
        "support": {kind: profile.support(kind) for kind in FORMATS}
        | {"reasoning": Support.of(reasons), "search": profile.search_support},
        "carried": [kind for kind in FORMATS if profile.carries(kind)],
        "video": evidence.takes("video") is Support.SUPPORTED,
        "efforts": profile.efforts,
        "context_window": profile.context_window,
        "compact_at": profile.compact_at,
    }


def _described(saved: SavedProfile) -> Json:
    """Everything but the key."""
    stored = saved.dump()
    models = [own | {"abilities": _abilities(each)} for own, each in zip(stored["models"], saved.models, strict=True)]
    return stored | {"api_key": None, "has_key": bool(stored["api_key"]), "models": models}


@command("typing")
def warm(shop: Workshop, _: Json) -> None:
    if profile := _current(shop):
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
    profile = shop.part(Profiles).with_account(shop.part(Profiles).draft(body).default)
    listed = await shop.part(models_of).list_models(profile)
    shop.part(Profiles).learn(profile, listed)
    return {"models": listed.models, "suggested": listed.suggested}


@command("profile/list")
async def list_profiles(shop: Workshop, _: Json) -> Json:
    described = []
    for saved in list(shop.part(Profiles).saved.values()):
        standing = await shop.part(Signing).standing(saved.default.id) if saved.default.sign_in else {}
        described.append(_described(saved) | standing)
        await breathe()
    return {"profiles": described}


@command("profile/preview")
def preview(shop: Workshop, body: Json) -> Json:
    """A draft as it would be if it were saved."""
    return _described(shop.part(Profiles).draft(body))


@command("profile/save")
async def save(shop: Workshop, body: Json) -> Json:
    profiles = shop.part(Profiles)
    draft = profiles.draft(body)
    before = profiles.saved.get(draft.default.id)
    profile_id = await profiles.keep(draft)
    if before and before.default.sign_in != draft.default.sign_in:
        await shop.part(Signing).sign_out(profile_id, forget=True)
    shop.part(models_of).refused.clear()
    # Adjusting the model that a conversation has chosen must not take it away from that conversation.
    chosen = shop.part(Desk).current.record.heading.model.get("profile")
    if not (before and chosen == profile_id and before.default.model == draft.default.model):
        await _follow_the_default(shop)
    return {"id": profile_id}


@command("profile/use")
async def use(shop: Workshop, body: Json) -> None:
    await shop.part(Profiles).keep(shop.part(Profiles).named(need(body, "id", str)))
    await _follow_the_default(shop)


@command("profile/delete")
async def delete(shop: Workshop, body: Json) -> None:
    profiles = shop.part(Profiles)
    profile_id = need(body, "id", str, next(iter(profiles.saved), ""))
    for conversation in shop.part(Desk).opened:
        # What waits was written for this Profile, and must not go unasked to the one that takes its place.
        if (own := profiles.resolve(conversation.record.heading.model)) and own.id == profile_id:
            conversation.part(FollowUps).pause()
    await profiles.delete(profile_id)
    await shop.part(Signing).sign_out(profile_id, forget=True)


@state("sign_in")
def sign_in_page(shop: Workshop) -> Json | None:
    return shop.part(Signing).waiting


@command("sign-in/begin")
async def sign_in(shop: Workshop, body: Json) -> None:
    service, profile_id = need(body, "service", str, ""), need(body, "id", str, "")
    await shop.part(Signing).begin(service, profile_id, lambda: _follow_the_default(shop))


@command("sign-in/cancel")
def cancel_sign_in(shop: Workshop, _: Json) -> None:
    shop.part(Signing).cancel()


@command("sign-in/end")
async def sign_out(shop: Workshop, body: Json) -> None:
    await shop.part(Signing).sign_out(need(body, "id", str))


@command("model/choose")
async def choose(shop: Workshop, body: Json) -> None:
    """For one conversation, from its next message on. With no level given, the model's own applies."""
    choice = {
        name: need(body, name, str) for name in ("profile", "model", "effort") if name != "effort" or name in body
    }
    profile = shop.part(Profiles).named(choice["profile"]).chosen(choice)
    if (profile.model, profile.effort) != (choice["model"], choice.get("effort", profile.effort)):
        raise invalid("That Profile no longer has this model or reasoning level.")
    shop.part(models_of).refused.clear()
    await _assign(shown(shop, body), choice)


@command("model/hears")
async def vouch(shop: Workshop, body: Json) -> None:
    """The user's word that one model takes audio, as if given in its Profile."""
    await shop.part(Profiles).vouch(need(body, "profile", str), need(body, "model", str), "audio")


async def _follow_the_default(shop: Workshop) -> None:
    if (conversation := shop.part(Desk).current).record.heading.model:
        await _assign(conversation, {})


async def _assign(conversation: Conversation, choice: Json) -> None:
    conversation.retitle(model=choice)
    conversation.shop.changed()
    await conversation.save()
