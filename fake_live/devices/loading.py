"""Where load_item puts things. It takes no destination, so the selection decides."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..lom.audio_clip import AudioClip
from ..lom.audio_files import AudioFile
from ..lom.midi_clip import MidiClip
from ..lom.notes import Note, numbered
from ..lom.track import Kind
from .catalogue.controls import Role
from .chains import DrumPad
from .device import Device, MaxDevice, Plugin
from .library import Entry, LiveClip
from .placement import instrument_of, place
from .presets import Preset, SampleFile, pad, simpler
from .racks import Rack
from .simpler import Simpler

_LEFT_OF_SELECTION, _RIGHT_OF_SELECTION = 1, 2


def load(song: Any, entry: Entry) -> None:
    track, content = song.view.selected_track, entry.content
    if isinstance(content, LiveClip):
        _load_clip(song, Path(entry.name).stem, content)
    elif track.is_frozen:
        return
    elif isinstance(content, SampleFile):
        _load_sample(song, track, content)
    elif content:
        _when_ready(track, content, lambda: _load_device(song, track, content))


def _when_ready(target: Any, source: Preset, work: Callable[[], object]) -> None:
    if source.model.class_name in (*Plugin.class_names, *MaxDevice.class_names):
        target.world.later(lambda: target.dead or work(), target.world.quirks.plugin_seconds)
    else:
        work()


def _load_device(song: Any, track: Any, source: Preset) -> None:
    role = source.model.role
    if role is not Role.AUDIO_EFFECT and not track.has_midi_input:
        track = song.create_midi_track(-1)
    selected, mode, wanted = track.view.selected_device, track.view.insert_mode, None
    if selected in track.devices and mode in (_LEFT_OF_SELECTION, _RIGHT_OF_SELECTION):
        wanted = track.devices.index(selected) + (mode == _RIGHT_OF_SELECTION)
    place(track, source, wanted, replacing=instrument_of(track) if role is Role.INSTRUMENT else None)


def _load_sample(song: Any, track: Any, file: SampleFile) -> None:
    instrument: Any = instrument_of(track)
    slot = song.view.highlighted_clip_slot
    if instrument and instrument.can_have_drum_pads:
        _fill_pad(instrument.view.selected_drum_pad, simpler(file))
    elif track.has_midi_input:
        _load_device(song, track, simpler(file))
    elif track.kind is Kind.AUDIO and slot and song.world.application.view.focused_document_view == "Session":
        slot.clip = AudioClip.of(
            slot, AudioFile(file.path, file.frames, file.rate), warped=song.world.quirks.imports_warped
        )


def _fill_pad(target: DrumPad, source: Preset) -> None:
    rack: Rack = target.parent
    target.delete_all_chains()
    rack.chains += (rack.new_chain(pad("", target.note, source)),)


def _load_clip(song: Any, name: str, source: LiveClip) -> None:
    track = song.create_midi_track(-1)
    place(track, source.instrument)
    slot, bounds = track.clip_slots[0], (0.0, source.length)
    notes = numbered([Note(*note) for note in source.notes])
    slot.clip = MidiClip(slot, name=name, looped=True, brace=bounds, marks=bounds, notes=notes)


def hot_swap(target: Device | DrumPad, entry: Entry) -> Device | DrumPad:
    """Returns what is being swapped afterwards. An item that does not suit the target is ignored."""
    content = entry.content
    if isinstance(target, Device) and target.type is Role.MIDI_EFFECT:
        target.world.crash("An item was hot-swapped onto a MIDI effect.")
    if isinstance(target, Simpler) and isinstance(content, SampleFile):
        target.load(content)
        return target
    source = simpler(content) if isinstance(content, SampleFile) else content
    role = target.type if isinstance(target, Device) else Role.INSTRUMENT
    if not isinstance(source, Preset) or source.model.role is not role:
        return target
    swapped = [target]

    def swap() -> None:
        if isinstance(target, DrumPad):
            _fill_pad(target, source)
        else:
            swapped.append(place(target.parent, source, replacing=target))

    _when_ready(target, source, swap)
    return swapped[-1]
