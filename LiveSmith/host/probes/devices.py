"""The mixer, routing and devices that every edition has. Main is never chosen as an input: that can crash Live."""

from __future__ import annotations

from ..tasks import next_tick
from .trial import Probe, Trial

_DECIBELS = {1.0: 6.0, 0.85: 0.0, 0.7: -6.0, 0.4: -18.0, 0.25: -28.9, 0.2: -34.4}


async def _volume(trial: Trial) -> None:
    volume = (await trial.track(audio=True)).mixer_device.volume
    shown = [float(volume.str_for_value(value).split()[0]) for value in _DECIBELS]
    trial.expect(f"Decibels at {list(_DECIBELS)}", list(_DECIBELS.values()), shown, within=0.25)
    volume.value = 0.85
    trial.expect("0.85 as a 32-bit float", 0.8500000238418579, volume.value, within=0)
    trial.expect_error("A value out of range", lambda: setattr(volume, "value", 1.5))
    trial.expect_error("A continuous parameter's value_items", lambda: volume.value_items)


async def _display_values(trial: Trial) -> None:
    mixer = (await trial.track(audio=True)).mixer_device
    mixer.volume.display_value, mixer.panning.display_value = -6.0, -25.0
    trial.expect("Raw values of -6 dB and 25L", [0.7, -0.5], [mixer.volume.value, mixer.panning.value], within=0.005)
    trial.expect("Pan as text", "25L", mixer.panning.str_for_value(mixer.panning.value))
    mixer.volume.display_value = 40.0
    trial.expect("The raw value of +40 dB", 1, mixer.volume.value)
    trial.expect_error("Text as a display value", lambda: setattr(mixer.volume, "display_value", "-6 dB"))


async def _routing(trial: Trial) -> None:
    source, track = await trial.track(audio=True), await trial.track(audio=True)

    def offered() -> list[object]:
        return [kind for kind in track.available_input_routing_types if kind.attached_object == source]

    await trial.expect_soon("Times that a new track is offered as an input", 1, lambda: len(offered()))
    track.input_routing_type = offered()[0]
    trial.expect("The input is that track", True, track.input_routing_type.attached_object == source)
    trial.expect("Its channels, read at once", 3, len(track.available_input_routing_channels))
    track.current_monitoring_state = 2
    await trial.expect_soon("Monitoring, set to Off", 2, lambda: track.current_monitoring_state)


async def _inserting(trial: Trial) -> None:
    track = await trial.track()
    for name in "Simpler", "Utility":
        track.insert_device(name)
        await next_tick()
    trial.expect("Class names", ["OriginalSimpler", "StereoGain"], [device.class_name for device in track.devices])
    trial.expect_error("A name in the wrong case", lambda: track.insert_device("utility"), ValueError)
    trial.expect_error("A second instrument", lambda: track.insert_device("Simpler"))
    track.devices[1].parameters[0].value = 0.0
    await trial.expect_soon(
        "A device is active after its first parameter is 0", False, lambda: track.devices[1].is_active
    )
    audio = await trial.track(audio=True)
    trial.expect_error("An instrument on an audio track", lambda: audio.insert_device("Simpler"), RuntimeError)


async def _drum_rack(trial: Trial) -> None:
    track = await trial.track()
    track.insert_device("Drum Rack")
    await next_tick()
    rack = track.devices[0]
    trial.expect("A new Drum Rack's pads and chains", [128, 0], [len(rack.drum_pads), len(rack.chains)])
    rack.insert_chain()
    trial.expect("A new chain's note", 36, rack.chains[0].in_note)
    rack.chains[0].in_note = 38
    await next_tick()
    trial.expect("Pads with chains after it moves", [38], [pad.note for pad in rack.drum_pads if len(pad.chains)])


PROBES = (
    Probe("The volume curve", _volume),
    Probe("Display values", _display_values, since=(12, 2)),
    Probe("Routing", _routing),
    Probe("Inserting devices", _inserting, since=(12, 3)),
    Probe("Drum Racks", _drum_rack, since=(12, 3)),
)
