"""The browser. It is read a little at a time, with parents kept, and `sounds` is left alone: each avoids a crash."""

from __future__ import annotations

from typing import Any

from ..tasks import next_tick
from .trial import Probe, Trial


async def _device(name: str, root: Any, kept: list[Any]) -> Any:
    """Some versions sort their devices into folders."""
    folders = [root]
    for folder in folders:
        kept.append(folder)
        for item in folder.children:
            await next_tick()
            if item.is_device and item.name == name:
                return item
            if folder is root and item.is_folder:
                folders.append(item)
    raise LookupError(f"The browser has no {name}")


async def _loading(trial: Trial) -> None:
    browser, kept = trial.live.Application.get_application().browser, list[Any]()
    trial.expect("A root is a folder", False, browser.instruments.is_folder)
    utility = await _device("Utility", browser.audio_effects, kept)
    simpler = await _device("Simpler", browser.instruments, kept)
    rack = await _device("Instrument Rack", browser.instruments, kept)
    trial.expect("An item has a _live_ptr", False, hasattr(utility, "_live_ptr"))
    trial.expect("A URI's scheme", "query", utility.uri.partition(":")[0])
    track = await trial.track()
    for item, classes in (
        (utility, ["StereoGain"]),
        (rack, ["InstrumentGroupDevice", "StereoGain"]),
        (simpler, ["OriginalSimpler", "StereoGain"]),
    ):
        if browser.hotswap_target is not None:
            raise RuntimeError("Hot-Swap is on, and would send the load to one of your devices")
        trial.song.view.selected_track = track
        browser.load_item(item)
        what = f"The selected track's devices after loading {item.name}"
        await trial.expect_soon(what, classes, lambda: [device.class_name for device in track.devices])


PROBES = (Probe("Loading from the browser", _loading),)
