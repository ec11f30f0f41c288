"""The saved Profiles. A key goes in, and to the server that it was saved for, and nowhere else."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from ..store.accounts import Accounts
from ..workshop import Workshop
from .account import SignedIn
from .catalogue import Catalogue
from .messages import Json, ModelError
from .profile import Profile, clean_url, invalid
from .saved import SavedProfile

MOST_PROFILES = 20


def new_profile_id() -> str:
    return os.urandom(8).hex()


class Profiles:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._stored: list[Json] = []
        self._saved: dict[str, SavedProfile] = {}
        self._listed: dict[tuple[str, ...], Catalogue] = {}
        """What each server last said about its models."""

    @property
    def saved(self) -> dict[str, SavedProfile]:
        """By id, the one in use first. One that cannot be read is passed over, and stays in the file."""
        if self._stored is not (stored := self._shop.settings.current.profiles):
            before = {str(each["id"]): each for each in _with_ids(self._stored)}
            self._stored, known, self._saved = stored, self._saved, {}
            for entry in _with_ids(stored):
                with suppress(ModelError):
                    is_same = before.get(key := str(entry["id"])) == entry and key in known
                    self._saved[key] = known[key] if is_same else SavedProfile.read(entry)
        return self._saved

    @property
    def active(self) -> Profile | None:
        return self.resolve({})

    def resolve(self, choice: Json) -> Profile | None:
        """`choice` is a conversation's: a Profile's id, a model and a reasoning level."""
        if saved := self.saved.get(str(choice.get("profile"))):
            return self.with_account(saved.chosen(choice))
        return next((self.with_account(saved.default) for saved in self.saved.values()), None)

    def with_account(self, profile: Profile) -> Profile:
        if not profile.sign_in:
            return profile
        return replace(profile, account=SignedIn(self._shop.part(Accounts), profile.id, profile.name))

    def required(self, choice: Json | None = None) -> Profile:
        if (profile := self.resolve(choice or {})) is None:
            raise invalid("Connect a model first, in Settings.")
        return profile

    def named(self, profile_id: object) -> SavedProfile:
        if (saved := self.saved.get(str(profile_id))) is None:
            raise invalid("That Profile has been removed.")
        return saved

    def draft(self, given: Json) -> SavedProfile:
        """With no id it stands for the Profile in use, and with an empty one for a new Profile.

        With no key given, the saved one is used if the address is the same. A sign-in's address cannot be changed.
        """
        given = {"id": next(iter(self.saved), "")} | given
        if given.get("sign_in"):
            signed = self.named(given["id"]).default
            given |= {"protocol": signed.protocol, "base_url": signed.base_url, "sign_in": signed.sign_in}
        protocol = str(given.get("protocol", ""))
        url = clean_url(protocol, str(given.get("base_url", "")))
        before = self.saved.get(str(given["id"]))
        before = before if before and before.default.base_url == url else None
        if given.get("api_key") is None:
            given["api_key"] = before.default.api_key if before else ""
        draft = SavedProfile.read(given)
        known = {each.model: each.evidence for each in before.models} if before else {}
        if listed := self._listed.get(_server(draft.default)):
            known |= listed.evidence
        models = tuple(replace(each, evidence=known.get(each.model, each.evidence)) for each in draft.models)
        return SavedProfile(models[draft.models.index(draft.default)], models)

    def learn(self, profile: Profile, listed: Catalogue) -> None:
        self._listed[_server(profile)] = listed

    async def keep(self, draft: SavedProfile) -> str:
        """It becomes the Profile in use. Returns its id."""
        if not draft.default.model:
            raise invalid("Choose a model, or type its name.")
        for each in draft.models:
            if each.threshold and each.context_window and each.threshold >= each.context_window:
                raise invalid(f"{each.model} must compact below its context window of {each.context_window:,} tokens.")
        profile_id = draft.default.id or new_profile_id()

        def first(others: list[Json]) -> list[Json]:
            if len(others) >= MOST_PROFILES:
                raise invalid(f"There can be at most {MOST_PROFILES} Profiles. Remove one first.")
            names = (draft.default.name if number == 1 else f"{draft.default.name} {number}" for number in count(1))
            name = next(name for name in names if all(name != other.get("name") for other in others))
            return [draft.dump() | {"id": profile_id, "name": name}, *others]

        await self._change(profile_id, first)
        return profile_id

    async def vouch(self, profile_id: str, model: str, kind: str) -> None:
        """Say that a model takes a kind of input. Which Profile is in use does not change."""
        saved, place = self.named(profile_id), list(self.saved).index(profile_id)
        if all(each.model != model for each in saved.models):
            raise invalid("That Profile no longer has this model.")
        models = tuple(
            replace(each, inputs={**each.inputs, kind: True}) if each.model == model else each for each in saved.models
        )
        stored = SavedProfile(models[saved.models.index(saved.default)], models).dump()
        await self._change(profile_id, lambda others: [*others[:place], stored, *others[place:]])

    async def delete(self, profile_id: str) -> None:
        await self._change(profile_id, lambda others: others)

    async def _change(self, profile_id: str, edit: Callable[[list[Json]], list[Json]]) -> None:
        """`edit` is given the other Profiles."""
        shop = self._shop
        await shop.settings.revise("profiles", lambda now: edit([p for p in _with_ids(now) if p["id"] != profile_id]))
        shop.changed()
        shop.tell("profiles")


def _with_ids(stored: list[Json]) -> list[Json]:
    """A Profile from before there were ids goes by its place, until the next save writes that down."""
    return [{"id": f"p{place}"} | each for place, each in enumerate(stored)]


def _server(profile: Profile) -> tuple[str, ...]:
    """OpenAI lists other models for a plan than for a key, at the same address."""
    return profile.protocol, profile.base_url, profile.sign_in
