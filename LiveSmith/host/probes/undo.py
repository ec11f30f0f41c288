"""How edits group into Undo steps. Each probe undoes only after a step of its own, so no other is ever reached."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..tasks import next_tick
from .trial import Probe, Trial


@asynccontextmanager
async def _step(trial: Trial) -> AsyncIterator[None]:
    await trial.close_undo_step()
    trial.song.begin_undo_step()
    try:
        yield
    finally:
        trial.song.end_undo_step()
    await trial.close_undo_step()


async def _undo(trial: Trial) -> None:
    trial.song.undo()
    await next_tick()


async def _across_ticks(trial: Trial) -> None:
    track = await trial.track()
    slot = track.clip_slots[0]
    async with _step(trial):
        slot.create_clip(4.0)
        await next_tick()
        trial.add_notes(slot.clip, (60, 0.0, 1.0))
    await _undo(trial)
    trial.expect("After one Undo, the clip is left", False, slot.has_clip)


async def _empty_step(trial: Trial) -> None:
    slot = (await trial.track()).clip_slots[0]
    async with _step(trial):
        slot.create_clip(4.0)
    async with _step(trial):
        pass
    await _undo(trial)
    trial.expect("After an empty step and one Undo, the edit before it is left", False, slot.has_clip)


async def _rename(trial: Trial) -> None:
    track = await trial.track()
    async with _step(trial):
        track.clip_slots[0].create_clip(4.0)
        track.name = "Probe"
    await _undo(trial)
    whole = track.name != "Probe" and not track.clip_slots[0].has_clip
    trial.note("A rename stays in its step", whole)


async def _parameters(trial: Trial) -> None:
    track = await trial.track()
    volume = track.mixer_device.volume
    before = volume.value
    async with _step(trial):
        track.clip_slots[0].create_clip(4.0)
        volume.value = 0.123
        trial.song.sync_parameter_changes()
    await _undo(trial)
    trial.expect("Volume and clip after one Undo", [before, False], [volume.value, track.clip_slots[0].has_clip])


async def _undone_deletion(trial: Trial) -> None:
    track, clip = await trial.clip()
    async with _step(trial):
        track.clip_slots[0].delete_clip()
    await _undo(trial)
    trial.expect("Undo brings a deleted clip back", True, track.clip_slots[0].has_clip)
    trial.note("The old reference stays dead", clip == None)  # noqa: E711


PROBES = (
    Probe("Undo across ticks", _across_ticks),
    Probe("Undo of an empty step", _empty_step),
    Probe("Undo of a rename", _rename),
    Probe("Undo of parameters", _parameters, since=(12, 4)),
    Probe("Undo of a deletion", _undone_deletion),
)
