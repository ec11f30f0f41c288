"""Copying, moving, deleting and switching off devices."""

from typing import Any

from ...liveset.names import address
from ...liveset.nodes import Kind, Node, Role, SetError, alive
from ..arguments import Value, truth
from ..change import Change, Journal, confirm
from ..deletion import deleter, destroy
from ..devices.signal import Spot, Stage, delete_device, move_device, place_of, spots, stage_of
from ..draft import Draft
from ..permissions import Risk, Scope, scopes_with_contents
from ..properties import prop, set_parameter
from ..relocation import COPIERS, MOVERS, Destination, relocates
from ..tracks import passing_track, require_thawed
from .appearance import keep_name

UNLINKS = "Its automation, envelopes or macro mappings may not follow it."


@prop("on", Kind.DEVICE)
def switch(device: Node, value: Value) -> list[Change]:
    """The switch is always the first parameter, whatever it is called."""
    return [set_parameter(device.children("parameters")[0], "max" if truth(value) else "min")]


@deleter(Kind.DEVICE)
async def remove(draft: Draft, device: Node) -> list[Change]:
    require_thawed(device)
    return [await destroy(draft, device, lambda: delete_device(device.live))]


def _destination(draft: Draft, device: Node, to: str, moving: bool) -> Spot:
    found = spots(draft, to) if to else [Spot(device.parent or device, device)]
    if len(found) != 1 or found[0].holder.kind is Kind.PAD:
        raise SetError("to must name one track, chain or filled pad, or a device to go before or after.")
    spot, stage = found[0], stage_of(device)
    require_thawed(device)
    spot.check(stage, device.name)
    if moving and device in spot.holder.lineage:
        raise SetError("A rack cannot go inside itself.")
    if stage is Stage.INSTRUMENT and (there := spot.instrument) and not (moving and there is device):
        raise SetError(f"There is room for one instrument, and {address(there)} is there. Delete it first.")
    return spot


async def _send(song: Any, live: Any, spot: Spot) -> None:
    holder = spot.holder.live
    index = spot.live_index(Stage(int(live.type)), live)
    move_device(song, live, holder, index)
    await confirm(lambda: place_of(live) == (holder, index), "Live put it somewhere else.")


@relocates(MOVERS, Kind.DEVICE)
async def _move(draft: Draft, device: Node, destination: Destination) -> list[Change]:
    spot, source = _destination(draft, device, destination.to, moving=True), device.parent or device
    stage, name, song = stage_of(device), address(device), draft.song.live
    index = device.siblings.index(device) if spot.beside is device else spot.index(stage, device)
    unlinks = spot.holder is not source and not device.is_new and _is_linked(device, spot.holder)

    async def run(journal: Journal) -> None:
        live = device.live
        holder, was = place_of(live)
        if spot.beside is device or (holder, was) == (spot.holder.live, spot.live_index(stage, live)):
            return
        keep_name(journal, spot.holder)
        try:
            await _send(song, live, spot)
        finally:
            if place_of(live) != (holder, was):
                journal.undo(
                    lambda: move_device(song, live, holder, was) if alive(live) else None,
                    lambda: (place_of(live), list(holder.devices)),
                )
                if unlinks:
                    journal.lost(f"moved {name} away from its automation or macros")

    change = Change(
        device,
        f"Move {name}",
        scopes_with_contents(device),
        Risk.PROTECTED,
        run,
        after=str(spot),
        warning=UNLINKS if unlinks else "",
        irreversible=unlinks,
        uses=(source, spot.holder),
    )
    # Deleting a new track would not put the device back where it came from.
    change.cover = None
    draft.remove(device)
    device.parent, device.moved_by = spot.holder, draft.step
    spot.devices.insert(index, device)
    return [change]


def _is_linked(device: Node, holder: Node) -> bool:
    """A mapping ends at its rack, and automation belongs to the track."""
    if any(not parameter.is_enabled for parameter in device.live.parameters):
        return True
    if device.track is None or holder.track is device.track:
        return False
    devices = [each.live for each in (device, *device.descend()) if each.kind is Kind.DEVICE and each.exists]
    automated = any(parameter.automation_state for each in devices for parameter in each.parameters)
    return automated or any(clip.exists and clip.live.has_envelopes for clip in device.track.clips)


@relocates(COPIERS, Kind.DEVICE)
async def _copy(draft: Draft, device: Node, destination: Destination) -> list[Change]:
    spot, stage, song = _destination(draft, device, destination.to, moving=False), stage_of(device), draft.song.live
    direct = stage is not Stage.INSTRUMENT and hasattr(song.master_track, "duplicate_device")
    track = device.track
    if track is None or not (direct or track.role in (Role.MIDI, Role.AUDIO)):
        raise SetError("Copying a device from a group, a return or Main needs Live 12.3.")
    text, scopes = f"Copy {address(device)}", scopes_with_contents(device) | {Scope.DEVICES}
    traits = ("class_display_name", "can_have_chains", "can_have_drum_pads")
    known = {trait: device.get(trait) for trait in traits}
    place = str(spot)
    twin = draft.create(spot.holder, "devices", spot.index(stage), name=device.name, type=stage, **known)

    async def keep(journal: Journal, live: Any) -> None:
        journal.created(twin, live, lambda: delete_device(live))
        await _send(song, live, spot)

    async def run(journal: Journal) -> None:
        keep_name(journal, spot.holder)
        holder, index = place_of(device.live)
        if direct:
            holder.duplicate_device(index)
            await keep(journal, holder.devices[index + 1])
            return
        # Live will not duplicate an instrument, nor any device before 12.3, but it will duplicate their track.
        with passing_track(journal, song, lambda: song.duplicate_track(track.live_index)) as double:
            await keep(journal, _counterpart(device.live, track.live, double))

    return [Change(twin, text, scopes, Risk.LOW, run, after=place, creates=True, uses=(device,))]


def _counterpart(live: Any, track: Any, double: Any) -> Any:
    """What lies at the same place in the copy of a track."""
    if live == track:
        return double
    parent = live.canonical_parent
    for collection in ("devices", "chains", "return_chains"):
        if live in (members := list(getattr(parent, collection, ()))):
            return getattr(_counterpart(parent, track, double), collection)[members.index(live)]
    raise SetError("Live's copy of the track does not hold the device.")
