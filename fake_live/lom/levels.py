"""Meters. The simulator makes no music: whatever plays is one test tone, as loud as the track's `loudness`."""

from __future__ import annotations

from math import log10
from typing import TYPE_CHECKING

from .errors import require
from .routing import Side
from .values import f32

if TYPE_CHECKING:
    from .track import Track

_HOLD_SECONDS = 1.0


def source_amplitude(track: Track) -> float:
    """Before the track's own fader and mute."""
    song = track.world.set
    if not song.playing:
        return 0.0
    if not track.can_be_armed:
        group = None if track is song.master_track else track
        return sum(amplitude(child) for child in song.tracks if child.group_track is group)
    slot = track.player.slot
    clips = [slot.clip] if slot else [] if track.overridden else track.overlapping(song.playhead, song.playhead + 1e-6)
    sounds = not track.is_recording and any(clip and not clip.muted for clip in clips)
    return 10 ** (track.loudness / 20) if sounds else 0.0


def amplitude(track: Track) -> float:
    if track.muted or track.solo_muted or not track.has_audio_output:
        return 0.0
    volume = track.mixer_device.volume
    return (level := source_amplitude(track)) and level * float(volume.event_value(volume.value))


def input_amplitude(track: Track) -> float:
    side = Side(track, "input")
    if isinstance(source := side.target, str):
        return amplitude(track.world.set.master_track) if source == "Resampling" else 0.0
    return amplitude(source) if side.channel == "Post Mixer" else source_amplitude(source)


def _raw(level: float) -> float:
    return f32(min(max((20 * log10(level) + 70) / 76, 0), 1)) if level else 0.0


def output_meter(track: Track) -> float:
    require(track.has_audio_output, "Tracks with MIDI output have no left and right output meter")
    return _raw(amplitude(track))


def input_meter(track: Track) -> float:
    require(track.has_audio_input, "Tracks with MIDI input have no left and right input meter")
    return input_level(track)


def input_level(track: Track) -> float:
    return _raw(input_amplitude(track)) if track.can_be_armed and track.has_audio_input else 0.0


def held_peak(track: Track) -> float:
    """A MIDI output shows that notes pass, whatever the fader says."""
    now = track.world.clock
    level = _raw(amplitude(track) if track.has_audio_output else source_amplitude(track))
    peak, since = track.peak
    if level >= peak or now - since > _HOLD_SECONDS:
        vars(track)["peak"] = (level, now)
    return track.peak[0]
