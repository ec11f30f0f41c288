"""What is asked of an audio service, in the same words for all of them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum

from ...edits.arguments import Text
from ...models.messages import Json
from ..connections import ServiceError

Offer = Mapping[str, Json]
"""The fields of an order that a service takes, each with JSON Schema's keywords for its limits."""
NEEDED: Json = {"needed": True}


class Work(StrEnum):
    MUSIC = "generate_music"
    SOUND = "generate_sound"
    LYRICS = "write_lyrics"
    STEMS = "separate_stems"


@dataclass(frozen=True)
class Order:
    prompt: Text = ""
    lyrics: Text = ""
    instrumental: bool = False
    seconds: float | None = None
    title: str = ""
    loop: bool = False
    influence: float | None = None
    singer: str = ""
    voice: str = ""
    count: int | None = None
    model: str = ""
    at: str = ""
    bars: str = ""
    stems: list[str] = field(default_factory=list)
    extraction: str = ""
    dereverb: bool = False
    source: str = ""
    service: str = ""

    @property
    def given(self) -> Json:
        return {name: value for name, value in asdict(self).items() if value or (name, value) == ("influence", 0)}

    @property
    def wishes(self) -> Json:
        """Without what only names things here."""
        return {name: value for name, value in self.given.items() if name not in ("at", "bars", "source")}

    def check(self, offer: Offer, service: str) -> None:
        given = self.given
        if unknown := [name for name in given if name not in offer]:
            raise ServiceError(f"{service} takes no {', '.join(unknown)}. It takes: {', '.join(offer)}.")
        for name, limits in offer.items():
            if name in given:
                check_field(name, given[name], limits, service)
            elif limits.get("needed"):
                raise ServiceError(f"{name} must be given.")
        if self.lyrics and self.instrumental:
            raise ServiceError("An instrumental has no lyrics. Leave out one of the two.")


def longest(characters: int) -> Json:
    return {"maxLength": characters}


def between(least: float, most: float) -> Json:
    return {"minimum": least, "maximum": most}


def check_field(name: str, value: object, limits: Json, service: str) -> None:
    if isinstance(value, str) and len(value) > (most := limits.get("maxLength", len(value))):
        raise ServiceError(f"{name} has {len(value)} characters, and {service} takes at most {most} here.")
    if isinstance(value, int | float) and "minimum" in limits and not limits["minimum"] <= value <= limits["maximum"]:
        raise ServiceError(f"{name} is from {limits['minimum']:g} to {limits['maximum']:g} at {service}.")
    choices = limits.get("items", limits).get("enum")
    if choices and not set(value if isinstance(value, list) else [value]) <= set(choices):
        raise ServiceError(f"The choices for {name} are: {', '.join(choices)}.")
