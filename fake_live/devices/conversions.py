"""The functions of Live.Conversions that make devices. Each is an undo step of its own."""

from dataclasses import replace
from typing import Any

from ..lom import World, provides
from ..lom.errors import require, within
from ..lom.track import Kind
from .catalogue import DRUM_RACK
from .chains import FIRST_PAD, PAD_COUNT, DrumPad
from .placement import place
from .presets import Preset, SampleFile, kit, pad, simpler
from .simpler import SAMPLE_REPLACED, SLICING, Simpler


def _simpler_from(clip: Any) -> Preset:
    require(clip.is_audio_clip, "Cannot convert MIDI clip.")
    return simpler(SampleFile(*clip.file))


@provides("Conversions.create_midi_track_with_simpler")
def create_midi_track_with_simpler(world: World, song: Any, clip: Any) -> None:
    source = _simpler_from(clip)
    with world.history.apart():
        place(song.create_midi_track(-1), source)


@provides("Conversions.create_drum_rack_from_audio_clip")
def create_drum_rack_from_audio_clip(world: World, song: Any, clip: Any) -> None:
    source = kit(DRUM_RACK.name, pad("", FIRST_PAD, _simpler_from(clip)))
    with world.history.apart():
        place(song.create_midi_track(-1), source)


@provides("Conversions.create_midi_track_from_drum_pad")
def create_midi_track_from_drum_pad(world: World, song: Any, source: DrumPad) -> None:
    require(source.chains, "The drum pad is empty.")
    with world.history.apart():
        track = song.create_midi_track(-1)
        track.devices = tuple(device.copy(track) for device in source.chains[0].devices)


@provides("Conversions.move_devices_on_track_to_new_drum_rack_pad")
def move_devices_on_track_to_new_drum_rack_pad(world: World, song: Any, index: int) -> Any:
    track = song.tracks[within(index, 0, len(song.tracks) - 1, "Invalid track index.")]
    require(track.kind is Kind.MIDI, "Only the devices of a MIDI track can move to a drum pad.")
    has_clips = track.arrangement_clips or any(slot.clip for slot in track.clip_slots)
    if track.group_track and not has_clips and sum(each.group_track is track.group_track for each in song.tracks) == 1:
        world.crash("The devices of a group's only track, which has no clips, were moved to a drum pad.")
    with world.history.apart():
        rack: Any = place(song.create_midi_track(index + 1), kit(DRUM_RACK.name, pad("", FIRST_PAD)))
        rack.chains[0].devices = tuple(device.copy(rack.chains[0]) for device in track.devices)
        track.devices = ()
        if not has_clips:
            song.delete_track(index)
    return rack.drum_pads[FIRST_PAD]


@provides("Conversions.sliced_simpler_to_drum_rack")
def sliced_simpler_to_drum_rack(world: World, song: Any, device: Simpler) -> None:
    sample: Any = device.sample
    require(sample and device.playback_mode == SLICING, "Can only convert to drum rack if sliced")
    if world.this_callback[SAMPLE_REPLACED]:
        world.crash("replace_sample and sliced_simpler_to_drum_rack were called in one callback.")
    file, starts = SampleFile(sample.file_path, sample.length, sample.sample_rate), sample.slices
    ends = (*starts[1:], sample.end_marker)
    pads = []
    for note, start, end in zip(range(FIRST_PAD, PAD_COUNT), starts, ends, strict=False):
        part = replace(file, properties={"start_marker": start, "end_marker": end})
        pads.append(pad("", note, simpler(part, f"Slice {note - FIRST_PAD + 1}")))
    with world.history.apart():
        place(device.parent, kit(device.name, *pads), replacing=device)
