"""Picks, from a server's list, the models that can hold a conversation, and one to start with."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from .evidence import Evidence
from .messages import Json
from .presets import Preset

_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|moderation|whisper|transcribe|dall-e|imagen|^(babbage|davinci|sora|veo|lyria|aqa|bge|all-minilm)"
    r"|\b(tts|image|audio|realtime|live)\b|turbo-instruct",
    re.IGNORECASE,
)
"""For lists that say nothing but a model's name."""


@dataclass(frozen=True)
class Catalogue:
    models: tuple[str, ...]
    suggested: str | None
    evidence: dict[str, Evidence] = field(default_factory=dict)


def catalogue(entries: Iterable[Json], preset: Preset) -> Catalogue:
    # Gemini lists "models/NAME" and is asked for NAME; elsewhere that may be a real folder.
    found = {each["id"].removeprefix(preset.quirks.id_prefix): Evidence.within(each) for each in entries if _fit(each)}
    models = tuple(found)
    favourites = [model for model in models if preset.favourite and re.search(preset.favourite, model)]
    return Catalogue(models, max(favourites, key=_version, default=models[0] if models else None), found)


def _fit(entry: Json) -> bool:
    shutdown = entry.get("shutdown_date")
    if entry.get("lifecycle") == "retired" or (isinstance(shutdown, str) and shutdown <= time.strftime("%Y-%m-%d")):
        return False
    if "visibility" in entry and "slug" in entry:
        return bool(entry["visibility"] == "list")
    if isinstance(parameters := entry.get("supported_parameters"), list):
        return "tools" in parameters
    # llama.cpp's id can be a whole path, whose folders say nothing of the model.
    return not _NOT_FOR_CHAT.search(re.split(r"[/\\]", entry["id"])[-1])


def _version(model: str) -> list[int]:
    return [int(number) for number in re.findall(r"\b\d{1,2}\b", model)]
