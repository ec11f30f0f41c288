"""The Set in Live's own raw numbers, under the field names that the classic tools made known."""

from typing import Any

from ..host.tasks import breathe
from .nodes import Node

Figures = dict[str, Any]
_DEVICE_TYPES = {1: "instrument", 2: "audio_effect", 4: "midi_effect"}
_AT_ONCE = 50


def _read(live: Any, names: str) -> Figures:
    return {name: getattr(live, name) for name in names.split()}


def _faders(track: Any) -> Figures:
    return {name: getattr(track.mixer_device, name).value for name in ("volume", "panning")}


def song_figures(song: Node) -> Figures:
    live = song.live
    return {
        **_read(live, "tempo signature_numerator signature_denominator"),
        "track_count": len(live.tracks),
        "return_track_count": len(live.return_tracks),
        "master_track": {"name": "Master", **_faders(live.master_track)},
        **_read(live, "is_playing current_song_time song_length loop loop_start loop_length"),
    }


async def track_figures(track: Node) -> Figures:
    live, slots = track.live, []
    for index, slot in enumerate(live.clip_slots):
        clip = _read(slot.clip, "name length is_playing is_recording") if slot.has_clip else None
        slots.append({"index": index, "has_clip": clip is not None, "clip": clip})
        if (index + 1) % _AT_ONCE == 0:
            await breathe()
    devices = [
        {"index": index, **_read(device, "name class_name"), "type": _device_type(device)}
        for index, device in enumerate(live.devices)
    ]
    return {
        "name": live.name,
        "is_audio_track": live.has_audio_input,
        "is_midi_track": live.has_midi_input,
        **_read(live, "mute solo"),
        "arm": bool(live.can_be_armed and live.arm),
        **_faders(live),
        "clip_slots": slots,
        "devices": devices,
    }


def _device_type(device: Any) -> str:
    if device.can_have_chains:
        return "drum_machine" if device.can_have_drum_pads else "rack"
    return _DEVICE_TYPES.get(int(device.type), "unknown")


async def arrangement_figures(track: Node) -> list[Figures]:
    clips = []
    for number, clip in enumerate(track.children("arrangement") if track.holds_clips else (), 1):
        clips.append(_read(clip.live, "name start_time end_time length color is_midi_clip is_audio_clip is_playing"))
        if number % _AT_ONCE == 0:
            await breathe()
    return clips
