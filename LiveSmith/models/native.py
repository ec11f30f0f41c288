"""Evidence from a server's own API, where its OpenAI-style list gives little but names."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Sequence

from .messages import ErrorKind, Json, ModelError
from .profile import Profile

Fetch = Callable[[str, Json | None], Awaitable[Json]]
"""Takes a path from the server's root, and a body if it is a POST."""
MOST_SHOWN = 100


async def _gemini(fetch: Fetch, _: Sequence[str]) -> dict[str, Json]:
    listed = (await fetch("/v1beta/models?pageSize=1000", None))["models"]
    return {each["name"]: each | {"name": each.get("displayName")} for each in listed}


async def _lm_studio(fetch: Fetch, _: Sequence[str]) -> dict[str, Json]:
    return {each["id"]: each for each in (await fetch("/api/v0/models", None))["data"]}


async def _llama_cpp(fetch: Fetch, models: Sequence[str]) -> dict[str, Json]:
    props = await fetch("/props", None)
    facts = {"n_ctx": props["default_generation_settings"].get("n_ctx"), "modalities": props.get("modalities")}
    # With several models it is a router, whose own properties describe none of them.
    return {models[0]: facts} if len(models) == 1 else {}


async def _ollama(fetch: Fetch, models: Sequence[str]) -> dict[str, Json]:
    found = {}
    for model in models[:MOST_SHOWN]:
        try:
            shown = await fetch("/api/show", {"model": model})
        except ModelError as error:
            if error.kind in (ErrorKind.MODEL, ErrorKind.SERVER, ErrorKind.REJECTED):
                continue  # One broken model says nothing of the rest.
            raise
        # The length that it was trained with says nothing of the one that it is run with.
        length = re.search(r"^num_ctx\s+(\d{1,9})$", shown.get("parameters") or "", re.MULTILINE)
        found[model] = {"features": shown.get("capabilities"), "num_ctx": length and int(length[1])}
    return found


_READERS = {"gemini": _gemini, "lmstudio": _lm_studio, "llamacpp": _llama_cpp, "ollama": _ollama}


async def native_entries(profile: Profile, fetch: Fetch, models: Sequence[str]) -> dict[str, Json]:
    read = _READERS.get(profile.preset.id)
    return await read(fetch, models) if read else {}
