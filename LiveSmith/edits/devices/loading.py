"""Brings devices and samples into the Set: by Live's own calls where it has them, and else through the browser."""

import contextlib
from collections.abc import Callable
from typing import Any

import Live

from ...host.tasks import Cancelled
from ...liveset.browser import browser, locate
from ...liveset.catalogue import Item, Sort
from ...liveset.nodes import Kind, Node, SetError, alive
from ..change import Journal, confirm
from ..tracks import keep_until_failure, passing_track, track_of
from .signal import Spot, Stage, delete_device, live_instrument, move_device, place_of, rack_of

LONGEST_LOAD = 180.0
"""Seconds. A plug-in's first load can take over a minute."""
ON_DISK = "disk"
"""The root of an audio file that is given by its path, which is then its only folder."""
_INSERTED_AS = {"Drum Sampler": "DrumSampler"}
_STAGES = {
    "instruments": Stage.INSTRUMENT,
    "drums": Stage.INSTRUMENT,
    "audio_effects": Stage.AUDIO_EFFECT,
    "midi_effects": Stage.MIDI_EFFECT,
}


def item_stage(item: Item) -> Stage:
    return Stage.INSTRUMENT if item.sort is Sort.SAMPLE else _STAGES.get(item.root, Stage.UNKNOWN)


def takes_files() -> bool:
    """Whether a Simpler can be given a file by its path, as it can from Live 12.4."""
    return hasattr(Live.SimplerDevice.SimplerDevice, "replace_sample")


async def load(
    journal: Journal, item: Item, aim: Callable[[], None], arrived: Callable[[], Any], swap: Any = None
) -> Any:
    """Ask once and wait for `arrived` to give the result: a second request would load a second copy."""
    held = await locate(item)
    if held is None:
        raise SetError(f"{item.name} is no longer in Live's browser.")
    source = browser()
    # The user's own hot-swap would redirect the load.
    users = source.hotswap_target
    try:
        aim()
        if swap != users:
            source.hotswap_target = swap
        source.load_item(held[-1])
        try:
            await confirm(arrived, f"{item.name} has not appeared. Look before loading it again.", LONGEST_LOAD)
        except (SetError, Cancelled):
            journal.lost(f"asked Live for {item.name}, which may still arrive")
            raise
        return arrived()
    finally:
        _restore_hotswap(source, users if alive(users) else None)


def _restore_hotswap(source: Any, target: Any) -> None:
    """It never raises, or the caller would not record what was loaded.

    Live may refuse a target that only its own window can choose, such as a pad. Hot-swap is then switched off.
    """
    for wanted in (target, None):
        with contextlib.suppress(TypeError, RuntimeError):
            if source.hotswap_target != wanted:
                source.hotswap_target = wanted
            return


class Installation:
    """Putting one item in one spot. `old` is the instrument that the preview said would make way."""

    def __init__(self, journal: Journal, item: Item, device: Node, spot: Spot, old: Node | None) -> None:
        self._journal, self._item, self._device, self._spot, self._old = journal, item, device, spot, old
        self._song = device.root.live
        self._stage = item_stage(item)
        self._replaces = old is not None and not old.is_new
        self._old_name = old.name if old else ""

    async def run(self) -> None:
        try:
            if self._item.root == ON_DISK and not takes_files():
                await self._convert()
            elif not self._insert():
                await self._browse()
        finally:
            if self._replaces and self._old and not alive(self._old.live):
                self._journal.lost(f"replaced {self._old_name}")
        holder = self._spot.holder.live
        await confirm(lambda: place_of(self._device.live)[0] == holder, "Live put it somewhere else.")

    def _insert(self) -> bool:
        item, holder = self._item, self._spot.holder.live
        native = item.sort is Sort.DEVICE and item.root in _STAGES
        if not (native or item.root == ON_DISK) or not hasattr(holder, "insert_device"):
            return False
        self._make_way(self._stage)
        name, index = "Simpler" if item.root == ON_DISK else item.name, self._spot.live_index(self._stage)
        try:
            holder.insert_device(_INSERTED_AS.get(name, name), index)
        except ValueError:
            return False  # The Max devices that come with Live are listed among its own.
        self._record(holder.devices[index])
        if item.root == ON_DISK:
            self._device.live.replace_sample(item.folders[0])
        return True

    async def _convert(self) -> None:
        """Live makes a Simpler of an audio clip, on a track of its own."""
        song, journal = self._song, self._journal
        journal.splits_undo = True
        with passing_track(journal, song, lambda: song.create_audio_track(-1)) as spare:
            slot = spare.clip_slots[0]
            slot.create_audio_clip(self._item.folders[0])
            await confirm(lambda: slot.has_clip, "Live made no clip of the file.", LONGEST_LOAD)
            with passing_track(
                journal, song, lambda: Live.Conversions.create_midi_track_with_simpler(song, slot.clip)
            ) as made:
                await confirm(lambda: live_instrument(made) is not None, "Live made no Simpler of the file.")
                self._settle(live_instrument(made))

    async def _browse(self) -> None:
        """The browser loads onto a track, never into a chain, and an instrument replaces whatever plays there."""
        holder, song = self._spot.holder, self._song
        track = track_of(holder).live
        playing = live_instrument(track)
        if holder.kind is not Kind.TRACK:
            direct = self._stage is Stage.AUDIO_EFFECT
        elif playing is None or self._stage in (Stage.AUDIO_EFFECT, Stage.MIDI_EFFECT):
            direct = True
        else:
            direct = self._stage is Stage.INSTRUMENT and self._old is not None and self._item.sort is not Sort.SAMPLE
        if direct:
            await self._load_on(track)
        else:
            with passing_track(self._journal, song, lambda: song.create_midi_track(-1)) as spare:
                await self._load_on(spare)

    async def _load_on(self, track: Any) -> None:
        song, name = self._song, self._item.name
        tracks, devices = list(song.tracks), list(track.devices)

        def arrived() -> Any:
            if len(song.tracks) > len(tracks):
                for stray in song.tracks:
                    if stray not in tracks and any(device.name == name for device in stray.devices):
                        return stray
            return next((device for device in track.devices if device not in devices), None)

        live = await load(self._journal, self._item, lambda: setattr(song.view, "selected_track", track), arrived)
        if isinstance(live, Live.Track.Track):
            keep_until_failure(self._journal, song, live)
            raise SetError(f"{name} needs MIDI, so Live gave it a track of its own. Put it on a MIDI track.")
        self._settle(live)

    def _settle(self, live: Any) -> None:
        self._record(live)
        stage = Stage(int(live.type))
        self._spot.check(stage, self._item.name)
        self._make_way(stage, live)
        move_device(self._song, live, self._spot.holder.live, self._spot.live_index(stage, live))

    def _make_way(self, stage: Stage, new: Any = None) -> None:
        playing = live_instrument(self._spot.holder.live)
        if stage is not Stage.INSTRUMENT or playing is None or playing == new:
            return
        planned = [device.live for device in self._spot.devices if device.exists]
        # A new track may come with the instrument of the user's default track.
        if not (self._old or (self._spot.holder.is_new and playing not in planned)):
            raise SetError(
                f"{self._item.name} is an instrument, and {playing.name} plays there already. "
                "To replace it, delete it in an earlier step."
            )
        delete_device(playing)

    def _record(self, live: Any) -> None:
        """Once the old instrument is gone for good, a failure further on had better leave the new one."""
        old = self._old if self._replaces else None
        self._device.planned["type"] = int(live.type)
        self._journal.created(self._device, live, lambda: None if old and not alive(old.live) else delete_device(live))


async def fill_pad(journal: Journal, item: Item, chain: Node, device: Node, opener: Item | None) -> None:
    """`opener` is a sample that the browser drops on the pad, which before 12.3 is the only way to give it a chain."""
    pad = next(node for node in chain.lineage if node.kind is Kind.PAD)
    rack = rack_of(pad).live
    if opener:
        await _drop_on_pad(journal, opener, rack, pad, chain)
    else:
        await _insert_drum_chain(journal, rack, pad, chain)
    if opener == item:
        device.live = chain.live.devices[0]
    else:
        await Installation(journal, item, device, Spot(chain), None).run()


async def _drop_on_pad(journal: Journal, sample: Item, rack: Any, pad: Node, chain: Node) -> None:
    shown = rack.view.selected_drum_pad

    def aim() -> None:
        pad.root.live.view.select_device(rack)
        rack.view.selected_drum_pad = pad.live

    try:
        await load(journal, sample, aim, lambda: any(len(each.devices) for each in pad.live.chains))
        journal.created(chain, pad.live.chains[0], pad.live.delete_all_chains)
    finally:
        if not alive(rack):
            journal.lost("replaced the Drum Rack")
        elif alive(shown) and rack.view.selected_drum_pad != shown:
            rack.view.selected_drum_pad = shown


async def _insert_drum_chain(journal: Journal, rack: Any, pad: Node, chain: Node) -> None:
    """A new chain lands on C1, beside whatever is there, and only a whole pad can be cleared."""
    rack.insert_chain(-1)
    live = rack.chains[len(rack.chains) - 1]

    def remove() -> None:
        if live.in_note != pad.live.note:
            live.in_note = pad.live.note
        pad.live.delete_all_chains()

    journal.created(chain, live, remove)
    live.in_note = pad.live.note
    await confirm(lambda: len(pad.live.chains), "The pad is still empty.")


async def swap_sample(journal: Journal, item: Item, simpler: Node) -> None:
    live = simpler.live
    old = live.sample if alive(live.sample) else None
    if item.root == ON_DISK:
        live.replace_sample(item.folders[0])
    else:
        holder, index = place_of(live)

        def arrived() -> bool:
            now = holder.devices[index]
            return bool(now != live or (alive(now.sample) and now.sample != old))

        await load(journal, item, lambda: simpler.root.live.view.select_device(live), arrived, swap=live)
        simpler.live = holder.devices[index]
    journal.lost(f"changed the sample of a Simpler to {item.name}")
    await confirm(lambda: alive(simpler.live.sample), "The Simpler is empty.")


async def load_clip(journal: Journal, item: Item, slot: Node, clip: Node) -> None:
    """Only with Session View in front does a sample go to the highlighted slot."""
    window = Live.Application.get_application().view
    shown = window.focused_document_view

    def aim() -> None:
        window.focus_view("Session")
        slot.root.live.view.highlighted_clip_slot = slot.live

    try:
        await load(journal, item, aim, lambda: slot.live.has_clip)
        journal.created(clip, slot.live.clip, slot.live.delete_clip)
    finally:
        if window.focused_document_view != shown:
            window.focus_view(shown)
