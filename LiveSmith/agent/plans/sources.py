"""A step can name only this conversation's files. Each is fixed here, so that what is previewed is applied."""

from collections.abc import Sequence
from functools import partial

from ...edits.action import ACTIONS
from ...edits.actions.midi_files import ADD_MIDI
from ...edits.arguments import Json
from ...edits.project import Import, plan_import
from ...liveset.nodes import SetError
from ...workshop import Refusal
from ..audio.sounds import Stored, sounds
from ..library.materials import Material, is_ref, material, timing_of
from ..toolbox import Caller, entries

_AUDIO = {"add_clip": ("file",), "add_device": ("name",), "add_track": ("instrument", "devices")}
"""The arguments that may hold the ref of a sound."""


async def with_sources(caller: Caller, steps: Sequence[Json]) -> list[Json]:
    sources, resolved = _Sources(caller), []
    tools = entries(caller.conversation).keys() - ACTIONS.keys()
    for number, step in enumerate(steps, 1):
        try:
            if str(step.get("do")) in tools:
                raise SetError("That is a tool, not an action. Call it by itself, outside the plan.")
            resolved.append(step | await sources.of(step))
        except (Refusal, SetError) as error:
            raise SetError(f"Step {number} ({step['do']}): {error}") from error
    return resolved


class _Sources:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._imports: dict[str, Import] = {}

    async def of(self, step: Json) -> Json:
        if step.get("do") == ADD_MIDI and step.get("source") is not None:
            return {"source": (await self._material(str(step["source"]), "midi")).file.path}
        if step.get("do") == "transcribe" and isinstance(step.get("at"), str):
            return {"at": await self._heard(step["at"])}
        return {key: await self._audio(step[key]) for key in _AUDIO.get(str(step.get("do")), ()) if key in step}

    async def _material(self, ref: str, kind: str) -> Material:
        return await material(self._caller.conversation, ref, kind, self._caller.by_user)

    async def _audio(self, value: object) -> object:
        if isinstance(value, list):
            return [await self._audio(each) if isinstance(each, str) else each for each in value]
        if not (isinstance(value, str) and is_ref(value)):
            return value
        shop, found = self._caller.shop, await self._material(value, "audio")
        if found.ref not in self._imports:
            source, taken = shop.files.locate(found.file.path), {each.casefold() for each in self._imports.values()}
            place = partial(
                plan_import, source, found.name, self._caller.editor.song.file_path, shop.disk.folder, taken
            )
            self._imports[found.ref] = await shop.workers.run(place, "disk")
            self._imports[found.ref].timing = await timing_of(self._caller.conversation, found.ref)
        return self._imports[found.ref]

    async def _heard(self, at: str) -> str:
        if not is_ref(at.partition("@")[0].rstrip("/ ")):
            return at
        found = (await sounds(self._caller.conversation, self._caller.song(), at))[0]
        if found.clip:  # A track has that name.
            return at
        stored = Stored(at)
        stored.sound = found
        return stored
