"""What a provider says about one of its models, and what follows from that. Nothing is guessed from a model's name."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from .messages import Json

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
FORMATS = {
    "image": ("image/png", "image/jpeg", "image/webp"),
    "pdf": ("application/pdf",),
    "audio": ("audio/wav", "audio/mpeg"),
}
"""All that Live Smith sends of each kind."""
LARGEST_COUNT = 100_000_000
LONGEST_FACT = 2000

_NAMES = ("display_name", "name")
_WINDOWS = (
    "loaded_context_length",
    "n_ctx",
    "num_ctx",
    "max_input_tokens",
    "inputTokenLimit",
    "context_window",
    "context_length",
    "max_model_len",
)
_MODALITIES = ("input_modalities", "architecture.input_modalities")
_MEDIA_TYPES = ("supported_mime_types", "supportedMimeTypes")
_LEVELS = ("supported_reasoning_levels", "reasoning.supported_efforts")
_FLAGS = {
    "image": ("capabilities.image_input.supported", "capabilities.vision", "modalities.vision"),
    "pdf": ("capabilities.pdf_input.supported",),
    "audio": ("modalities.audio",),
    "video": (),
}
_SEARCH = "capabilities.server_tools.web_search.supported"
_THINKS = ("capabilities.thinking.supported", "thinking")
_STOPS_THINKING = "capabilities.thinking.types.disabled.supported"
_GRADED = {level: f"capabilities.effort.{level}.supported" for level in EFFORTS}
_FACTS = (
    *(*_NAMES, *_WINDOWS, *_MODALITIES, *_MEDIA_TYPES, *_LEVELS, *_THINKS, *_GRADED.values()),
    *(path for paths in _FLAGS.values() for path in paths),
    *(_SEARCH, _STOPS_THINKING, "supported_parameters", "features", "type"),
)
_ALIASES = {"audio/mp3": "audio/mpeg", "audio/x-wav": "audio/wav", "audio/wave": "audio/wav"}


class Support(StrEnum):
    SUPPORTED = auto()
    UNVERIFIED = auto()
    UNSUPPORTED = auto()

    @classmethod
    def of(cls, claim: bool | None) -> Support:
        return cls.UNVERIFIED if claim is None else cls.SUPPORTED if claim else cls.UNSUPPORTED


@dataclass(frozen=True)
class Evidence:
    facts: Json = field(default_factory=dict, hash=False)
    """The provider's own values, by their path in its entry. Any may have the wrong type."""

    @classmethod
    def within(cls, entry: Json) -> Evidence:
        facts = {}
        for path in _FACTS:
            value: Any = entry
            for name in path.split("."):
                value = value.get(name) if isinstance(value, dict) else None
            if value is not None and value != "model" and len(json.dumps(value)) <= LONGEST_FACT:
                facts[path] = value
        return cls(facts)

    @property
    def label(self) -> str:
        return str(self._first(_NAMES, str) or "")[:80]

    @property
    def context_window(self) -> int | None:
        counts = (self.facts.get(path) for path in _WINDOWS)
        return next((count for count in counts if type(count) is int and 0 < count <= LARGEST_COUNT), None)

    @property
    def searches(self) -> Support:
        return Support.of(self._first((_SEARCH,), bool))

    def takes(self, kind: str, files_are_pdfs: bool = False) -> Support:
        """`kind` is one of FORMATS, or video."""
        if kind in FORMATS and (listed := self._words(_MEDIA_TYPES)):
            types = {_ALIASES.get(each, each) for each in listed}
            covered = [each in types or f"{kind}/*" in types for each in FORMATS[kind]]
            return Support.of(all(covered) or (None if any(covered) else False))
        if (flag := self._first(_FLAGS[kind], bool)) is not None:
            return Support.of(flag)
        if modalities := self._words(_MODALITIES):
            if kind != "pdf" or "pdf" in modalities:
                return Support.of(kind in modalities)
            if "file" in modalities and files_are_pdfs:
                return Support.SUPPORTED
            # Few lists have a word for PDF, and a server may turn one into pictures or text.
            return Support.of(None if {"file", "image"} & set(modalities) else False)
        if kind == "image" and (features := self._words(("features",))):
            return Support.of("vision" in features)
        if kind == "image" and self.facts.get("type") in ("llm", "vlm"):
            return Support.of(self.facts["type"] == "vlm")
        return Support.UNVERIFIED

    @property
    def efforts(self) -> tuple[str, ...] | None:
        """None if the provider does not say whether the model reasons."""
        if (listed := self._first(_LEVELS, list)) is not None:
            named = [each.get("effort") if isinstance(each, dict) else each for each in listed]
            return tuple(level for level in EFFORTS if level in named)
        thinks = self._first(_THINKS, bool)
        if words := self._words(("supported_parameters", "features")):
            thinks = bool({"reasoning", "reasoning_effort", "thinking"} & set(words))
        if not thinks:
            return None if thinks is None else ()
        graded = tuple(level for level, path in _GRADED.items() if self.facts.get(path) is True)
        return ("none",) * (self.facts.get(_STOPS_THINKING) is True) + (graded or ("low", "medium", "high"))

    def _first(self, paths: tuple[str, ...], kind: type) -> Any:
        return next((value for path in paths if isinstance(value := self.facts.get(path), kind)), None)

    def _words(self, paths: tuple[str, ...]) -> list[str]:
        listed = self._first(paths, list) or [name for name, on in (self._first(paths, dict) or {}).items() if on]
        return [each.lower() for each in listed if isinstance(each, str)]
