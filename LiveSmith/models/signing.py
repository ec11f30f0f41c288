"""Signing a Profile in and out. One sign-in is under way at a time, and it outlives the window that began it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from ..host.tasks import Task
from ..net import oauth
from ..store.accounts import Accounts
from ..store.disk import StoreError
from ..workshop import Workshop
from .account import account_key
from .client import models_of
from .messages import Json, ModelError
from .presets import SIGN_INS
from .profile import Profile, invalid
from .profiles import Profiles, new_profile_id
from .saved import MOST_MODELS, SavedProfile


class Signing:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._accounts, self._profiles = shop.part(Accounts), shop.part(Profiles)
        self._task: Task[None] | None = None
        self.waiting: Json | None = None
        """The Profile whose sign-in is in the browser, and the page."""

    async def begin(self, service: str, profile_id: str, when_made: Callable[[], Awaitable[None]]) -> None:
        """With no id, success makes a Profile. The outcome is news."""
        issuers = await self._issuers()
        profile = self._profiles.named(profile_id).default if profile_id else None
        if profile is None and (preset := SIGN_INS.get(service)):
            profile = Profile.checked(preset.protocol, issuers.base_url(service), id=new_profile_id(), sign_in=service)
        if profile is None or not profile.sign_in:
            raise invalid("Only ChatGPT and OpenRouter have a sign-in. Other providers take an API key.")
        self.cancel()
        self._task = self._shop.scheduler.spawn(self._sign_in(profile, not profile_id, when_made), "sign in")

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def standing(self, profile_id: str) -> Json:
        await self._accounts.load()
        account = self._accounts.get(account_key(profile_id))
        return {
            "signed_in": bool(account and account.tokens),
            "email": account.notes.get("email", "") if account else "",
        }

    async def sign_out(self, profile_id: str, *, forget: bool = False) -> None:
        """The tokens leave this computer whatever the service says. The registration stays, unless `forget`."""
        if self.waiting and self.waiting["profile"] == profile_id:
            self.cancel()
        await self._accounts.load()
        if (account := self._accounts.get(key := account_key(profile_id))) is None:
            return
        await self._accounts.put(key, None if forget else replace(account, tokens=None, notes={}))
        self._shop.tell("profiles")
        if not await (await self._issuers()).revoke(self._shop, account):
            self._shop.notice("Signed out here, but ChatGPT did not confirm it. Disconnect Live Smith in its settings.")

    async def _sign_in(self, profile: Profile, is_new: bool, when_made: Callable[[], Awaitable[None]]) -> None:
        shop, key = self._shop, account_key(profile.id)

        async def show(page: str) -> None:
            self.waiting = {"profile": profile.id, "service": profile.sign_in, "new": is_new, "page": page}
            shop.changed()
            await oauth.visit(shop.workers, page)

        outcome = None
        try:
            await self._accounts.load()
            await self._accounts.put(key, await (await self._issuers()).ROUND_TRIPS[profile.sign_in](shop, key, show))
            if is_new:
                await self._profiles.keep(await self._furnished(profile))
                await when_made()
            shop.tell("profiles")
            outcome = ""
        except (oauth.OAuthError, ModelError, StoreError) as error:
            outcome = str(error)
        finally:
            if self.waiting and self.waiting["profile"] == profile.id:
                self.waiting = None
                shop.changed()
            if outcome is not None:
                shop.tell("sign-in", profile=profile.id, new=is_new, error=outcome)
            if profile.id not in self._profiles.saved:
                await self.sign_out(profile.id, forget=True)

    async def _furnished(self, profile: Profile) -> SavedProfile:
        """With all of a plan's few models, or the one to start with from OpenRouter's hundreds."""
        listed = await self._shop.part(models_of).list_models(self._profiles.with_account(profile))
        if listed.suggested is None:
            raise invalid(f"{profile.name} offers this account no model that Live Smith can use.")
        names = listed.models[:MOST_MODELS] if profile.quirks.subscription else (listed.suggested,)
        models = tuple(replace(profile, model=name, evidence=listed.evidence[name]) for name in names)
        return SavedProfile(models[0], models)

    async def _issuers(self) -> Any:
        return await self._shop.load(".issuers", __package__)
