"""Checks that the Live we run in behaves as Live Smith expects. The simulator is held to the same ones."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any

from . import arrangement, audio, browser, devices, notes, objects, undo
from .trial import Probe, Trial

PROBES: tuple[Probe, ...] = tuple(
    probe for part in (objects, undo, notes, arrangement, audio, devices, browser) for probe in part.PROBES
)


@dataclass(frozen=True)
class ProbeResult:
    name: str
    ok: bool | None
    """None when this Live is too old for the probe."""
    detail: str


def refusal(song: Any) -> str | None:
    """Why the probes may not run here, if so. They edit the Set and call Undo, so it must hold nobody's work."""
    return _refusal(song, _template(song))


def _template(song: Any) -> list[Any]:
    """Devices are nobody's work while there is nothing to undo: they came with the user's default Set."""
    return [] if song.can_undo else [device for track in song.tracks for device in track.devices]


def _refusal(song: Any, template: list[Any]) -> str | None:
    if song.file_path:
        reason = "This Set has been saved"
    elif song.is_playing or song.record_mode or song.session_record:
        return "Live is playing or set to record. Stop it, and run the probes again."
    elif len(song.cue_points):
        reason = "This Set has locators"
    elif used := next((track for track in song.tracks if _holds_work(track, template)), None):
        reason = f"The track “{used.name}” has clips or devices"
    else:
        return None
    return f"{reason}. The probes need an empty, unsaved Set: choose File > New Live Set, and delete any clips."


def _holds_work(track: Any, template: list[Any]) -> bool:
    if any(device not in template for device in track.devices):
        return True
    if track.is_foldable:
        return False
    lanes = [track, *getattr(track, "take_lanes", ())]
    return any(slot.has_clip for slot in track.clip_slots) or any(len(lane.arrangement_clips) for lane in lanes)


async def run_probes(song: Any) -> list[ProbeResult]:
    """Run every probe, leaving the Set as it was. Stops if the Set is closed, played or worked in meanwhile."""
    live = importlib.import_module("Live")
    application = live.Application.get_application()
    version = (application.get_major_version(), application.get_minor_version(), application.get_bugfix_version())
    results: list[ProbeResult] = []
    template = _template(song)
    for probe in PROBES:
        closed = song == None  # noqa: E711 (it equals None once closed)
        if reason := "The Set was closed." if closed else _refusal(song, template):
            return [*results, ProbeResult("The remaining probes", False, f"Not run. {reason}")]
        if version < probe.since:
            results.append(ProbeResult(probe.name, None, f"Needs Live {'.'.join(map(str, probe.since))}."))
            continue
        trial = Trial(live, song)
        await trial.run(probe)
        detail = " ".join([*trial.differences, *trial.remarks]) or "As expected."
        results.append(ProbeResult(probe.name, not trial.differences, detail))
    return results
