"""How Live's objects, types, listeners and late values behave."""

from __future__ import annotations

from ..tasks import next_tick
from .trial import Probe, Trial


async def _wrappers(trial: Trial) -> None:
    track, song = await trial.track(), trial.song
    again = list(song.tracks)[-1]
    trial.expect("Two reads of a track are equal", True, track == again)
    trial.expect("They share a _live_ptr", True, track._live_ptr == again._live_ptr)
    trial.expect("Tracks come as a list", False, isinstance(song.tracks, list))
    trial.expect("A new track is selected", True, song.view.selected_track == track)
    trial.expect_error("A float as an index", lambda: song.delete_scene(1e6), TypeError)
    trial.expect_error("Reading Main's mute", lambda: song.master_track.mute, RuntimeError)
    track.color = 0xFF0000
    trial.expect("Pure red, on the palette", 0xFF3636, track.color)


async def _dead_objects(trial: Trial) -> None:
    track, clip = await trial.clip()
    trial.song.delete_track(len(trial.song.tracks) - 1)
    trial.expect("A deleted track equals None", True, track == None)  # noqa: E711
    trial.expect("So does its clip", True, clip == None)  # noqa: E711
    trial.expect_error("Reading its name", lambda: track.name, TypeError)


async def _listeners(trial: Trial) -> None:
    track, heard = await trial.track(), []

    def listener() -> None:
        heard.append(track.mute)
        trial.expect_error("A write inside a listener", lambda: setattr(track, "name", "Probe"), RuntimeError)

    track.add_mute_listener(listener)
    try:
        track.mute = True
        await trial.expect_soon("What a mute listener heard", [True], lambda: heard)
    finally:
        track.remove_mute_listener(listener)


async def _late_values(trial: Trial) -> None:
    track, song = await trial.track(), trial.song
    track.name, track.mute = "Probe", True
    trial.expect("A name and a mute, read at once", ["Probe", True], [track.name, track.mute])
    trial.keep(song, "loop", "current_song_time")
    before = [song.loop, song.current_song_time]
    song.loop, song.current_song_time = wanted = [not song.loop, 4.0 if song.current_song_time != 4 else 8.0]
    trial.expect("Loop and playhead, read at once", before, [song.loop, song.current_song_time])
    await next_tick()
    trial.expect("Loop and playhead, a tick later", wanted, [song.loop, song.current_song_time])


async def _session_slots(trial: Trial) -> None:
    track, clip = await trial.clip(8.0)
    slot = track.clip_slots[0]
    trial.expect("A new clip's name, length and looping", ["", 8, True], [clip.name, clip.length, clip.looping])
    trial.expect_error("Creating a clip in a full slot", lambda: slot.create_clip(4.0))
    slot.delete_clip()
    trial.expect_error("Deleting from an empty slot", slot.delete_clip)
    audio = await trial.track(audio=True)
    trial.expect_error("A MIDI clip on an audio track", lambda: audio.clip_slots[0].create_clip(4.0))


PROBES = (
    Probe("Objects and types", _wrappers),
    Probe("Deleted objects", _dead_objects),
    Probe("Listeners", _listeners),
    Probe("Late values", _late_values),
    Probe("Session slots", _session_slots),
)
