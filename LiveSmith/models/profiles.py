"""The saved model connection. Its key goes in, and to the server that it was saved for, and nowhere else."""

from typing import Any

from ..workshop import Workshop
from .messages import ErrorKind, Json, ModelError
from .profile import Profile, clean_url

_GIVEN = ("model", "name", "small", "max_output", "effort", "max_tokens_field", "idle_limit", "preset")


class Profiles:
    def __init__(self, shop: Workshop) -> None:
        self.settings = shop.settings

    @property
    def active(self) -> Profile | None:
        try:
            return Profile.checked(**self.settings.current.profiles[0])
        except (IndexError, TypeError, ModelError):
            return None

    def required(self, choice: Json | None = None) -> Profile:
        if (profile := self.active) is None:
            raise ModelError("Connect a model first, in Settings.", ErrorKind.PROFILE)
        return profile

    def draft(self, given: dict[str, Any]) -> Profile:
        """With no key given, the saved one is used if the address is the same."""
        protocol, base_url, key = str(given.get("protocol", "")), str(given.get("base_url", "")), given.get("api_key")
        saved = self.active
        if key is None:
            key = saved.api_key if saved and saved.base_url == clean_url(protocol, base_url) else ""
        return Profile.checked(
            protocol, base_url, api_key=key, **{name: given[name] for name in _GIVEN if name in given}
        )

    async def save(self, given: dict[str, Any]) -> None:
        profile = self.draft(given)
        if not profile.model:
            raise ModelError("Choose a model, or type its name.", ErrorKind.PROFILE)
        await self.settings.change(profiles=[profile.dump(), *self.settings.current.profiles[1:]])

    async def delete(self) -> None:
        await self.settings.change(profiles=self.settings.current.profiles[1:])

    def summary(self) -> Json | None:
        if (profile := self.active) is None:
            return None
        shown = {name: getattr(profile, name) for name in ("name", "protocol", "base_url", "model", "small")}
        return shown | {"has_key": bool(profile.api_key)}
