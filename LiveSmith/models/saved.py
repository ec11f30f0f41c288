"""A Profile as it is saved: one connection, and the models chosen for it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .messages import Json
from .profile import Profile, invalid

MOST_MODELS = 50
CONNECTION_FIELDS = (
    "id",
    "name",
    "protocol",
    "base_url",
    "api_key",
    "sign_in",
    "preset",
    "max_tokens_field",
    "idle_limit",
)
MODEL_FIELDS = ("model", "small", "max_output", "effort", "window", "threshold", "search", "inputs", "evidence")


@dataclass(frozen=True)
class SavedProfile:
    default: Profile
    models: tuple[Profile, ...]
    """The default is among them."""

    @classmethod
    def read(cls, stored: Json) -> SavedProfile:
        """A model's fields at the top level are the default's, which is how a Profile of one model was stored."""
        connection: Json = {"protocol": "", "base_url": ""} | _only(stored, CONNECTION_FIELDS)
        listed = stored.get("models") or []
        if not isinstance(listed, list) or len(listed) > MOST_MODELS or not all(isinstance(m, dict) for m in listed):
            raise invalid(f"A Profile has a list of at most {MOST_MODELS} models.")
        own: Json = next((each for each in listed if each.get("model") == stored.get("model")), {})
        default = Profile.checked(**connection, **_only(own | stored, MODEL_FIELDS))
        models = {
            each.model: each for each in (Profile.checked(**connection, **_only(m, MODEL_FIELDS)) for m in listed)
        }
        models.pop("", None)
        return cls(default, tuple((models | {default.model: default}).values()))

    def dump(self) -> Json:
        """For storage, key included."""
        models = [_only(each.dump(), MODEL_FIELDS) for each in self.models]
        return _only(self.default.dump(), (*CONNECTION_FIELDS, "model")) | {"models": models}

    def chosen(self, choice: Json) -> Profile:
        """A model or a level that is no longer offered gives way to the default."""
        profile = next((each for each in self.models if each.model == choice.get("model")), None)
        if profile and choice.get("effort") in ("", *profile.efforts):
            return replace(profile, effort=choice["effort"])
        return profile or self.default


def _only(document: Json, names: tuple[str, ...]) -> Json:
    return {name: document[name] for name in names if name in document}
