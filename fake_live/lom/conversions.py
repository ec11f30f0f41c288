"""Live's audio-to-MIDI conversions. The simulator hears nothing, so a test says which notes were found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .arrangement import new_midi_clip
from .audio_clip import AudioClip
from .clip import Clip
from .errors import require, within
from .notes import numbered
from .song import Song
from .values import provides

if TYPE_CHECKING:
    from .world import World

_TITLES = ("Harmony to MIDI", "Melody to MIDI", "Drums to MIDI")


@provides("Conversions.is_convertible_to_midi")
def _is_convertible(world: World, song: Song, clip: Clip) -> bool:
    require(isinstance(clip, AudioClip), "Cannot convert MIDI clip.")
    return not clip.is_recording


@provides("Conversions.audio_to_midi_clip")
def _audio_to_midi(world: World, song: Song, clip: Clip, algorithm: int) -> None:
    require(_is_convertible(world, song, clip), "Cannot convert this clip.")
    title = _TITLES[within(algorithm, 0, 2, "Invalid algorithm.")]

    def finish() -> None:
        if clip.dead or len(song.tracks) >= world.edition.tracks:
            return
        source = clip.track
        track = song.create_midi_track(song.tracks.index(source) + 1)
        track.title = f"#-{title}"
        home = track.clip_slots[source.clip_slots.index(clip.parent)] if clip.is_session_clip else track
        converted = new_midi_clip(home, clip.length * clip.beats_per_unit)
        converted.name, converted.notes = clip.name, numbered(world.heard_notes)
        if clip.is_session_clip:
            home.clip = converted
        else:
            track.overwrite(converted, *clip.span)

    world.later(finish, world.quirks.conversion_seconds)
