"""Where a device may stand on a track or in a chain, and the calls that put it there or take it away."""

from collections.abc import Sequence
from typing import Any

from ..lom import inserted, without
from ..lom.errors import require, within
from ..lom.track import Track, track_of
from .catalogue import UNMODELLED, installed
from .catalogue.controls import Role
from .device import Device, make_device
from .presets import Preset, preset

_SIGNAL_ORDER = (Role.MIDI_EFFECT, Role.INSTRUMENT, Role.AUDIO_EFFECT)
_INSERTED_AS = {"Drum Sampler": "DrumSampler"}


def refusal(container: Any, role: Role, others: Sequence[Device]) -> str:
    """Why no position in this track or chain will do, if none will."""
    if track_of(container).is_frozen:
        return "The track is frozen."
    if role is not Role.AUDIO_EFFECT and not container.has_midi_input:
        return "Only audio effects can be inserted into an audio track or chain."
    if (
        role is not Role.MIDI_EFFECT
        and isinstance(container.parent, Device)
        and container.parent.type is Role.MIDI_EFFECT
    ):
        return "Only MIDI effects can be inserted into a MIDI effect chain."
    if role is Role.INSTRUMENT and any(other.type is role for other in others):
        return "Device chains cannot have more than one instrument each."
    return ""


def nearest_position(role: Role, others: Sequence[Device], wanted: int) -> int:
    rank = _SIGNAL_ORDER.index(role)
    ranks = [_SIGNAL_ORDER.index(other.type) for other in others]
    return min(max(wanted, sum(other < rank for other in ranks)), sum(other <= rank for other in ranks))


def instrument_of(container: Any) -> Device | None:
    return next((device for device in container.devices if device.type is Role.INSTRUMENT), None)


def place(container: Any, source: Preset, wanted: int | None = None, replacing: Device | None = None) -> Device:
    """Put a new device as near to `wanted` (the end, by default) as it may stand, and select it."""
    others = without(container.devices, replacing) if replacing else container.devices
    if replacing:
        wanted = container.devices.index(replacing)
    device = make_device(container, source)
    position = nearest_position(device.type, others, len(others) if wanted is None else wanted)
    container.devices = inserted(others, position, device)
    track_of(container).view.selected_device = device
    if device.type is Role.INSTRUMENT and isinstance(container, Track):
        container.instrument_loaded(device.name)
    return device


def insert_device(container: Any, name: str, index: int) -> Device:
    world = container.world
    models = installed(world.version, world.edition.name.lower()).values()
    model = next((each for each in models if _INSERTED_AS.get(each.name, each.name) == name), None)
    if model is None:
        if any(each.name == name for each in UNMODELLED):
            raise world.missing(f"A new {name}")
        raise ValueError(f"Device {name} not found.")
    devices = container.devices
    reason = refusal(container, model.role, devices)
    require(not reason, f"Can not insert device '{name}': {reason}")
    index = len(devices) if index == -1 else index
    valid = nearest_position(model.role, devices, index)
    require(index == valid, f"Invalid insert index for device '{name}'. A valid index would be {valid}.")
    return place(container, preset(model), index)


def _device_at(container: Any, index: int) -> Device:
    require(not track_of(container).is_frozen, "The track is frozen.")
    device: Device = container.devices[within(index, 0, len(container.devices) - 1, "Invalid device index.")]
    return device


def delete_device(container: Any, index: int) -> None:
    container.devices = without(container.devices, _device_at(container, index))


def duplicate_device(container: Any, index: int) -> None:
    source = _device_at(container, index)
    require(source.type is not Role.INSTRUMENT, "Can not duplicate instrument.")
    twin = source.copy(container)
    container.devices = inserted(container.devices, index + 1, twin)
    track_of(container).view.selected_device = twin


def find_device_position(device: Device, target: Any, position: int) -> int:
    """Positions count the gaps of the chain as it stands, the moving device included; -1 means that none will do."""
    within(position, 0, len(target.devices), "Couldn't move device. target_index out of range.")
    others = without(target.devices, device)
    if refusal(target, device.type, others) or any(node is target for node in device.walk()):
        return -1
    return nearest_position(device.type, others, position - (device in target.devices[:position]))


def move_device(device: Device, target: Any, position: int) -> int:
    position = find_device_position(device, target, position)
    require(position >= 0 and not track_of(device).is_frozen, "Couldn't move device.")
    source = device.parent
    if device.rack is not None and target.parent is not device.rack:
        for each in device.outer_parameters:
            each.mapping = None
    if source is not target:
        source.devices = without(source.devices, device)
        device.parent = target
    target.devices = inserted(without(target.devices, device), position, device)
    return position
