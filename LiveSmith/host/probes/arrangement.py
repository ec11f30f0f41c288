"""The Arrangement. Copies come only from Session clips: copying an Arrangement clip over another can crash Live."""

from __future__ import annotations

from typing import Any

from ..tasks import next_tick
from .trial import Probe, Trial


def _spans(lane: Any) -> list[tuple[float, float]]:
    return [(clip.start_time, clip.end_time) for clip in lane.arrangement_clips]


async def _lay_out(trial: Trial, track: Any, *spans: tuple[float, float]) -> None:
    trial.keep(trial.song, "current_song_time")
    slot = track.clip_slots[0]
    for start, end in spans:
        slot.create_clip(end - start)
        track.duplicate_clip_to_arrangement(slot.clip, start)
        slot.delete_clip()
        await next_tick()


async def _overwrite(trial: Trial) -> None:
    track = await trial.track()
    await _lay_out(trial, track, (0.0, 4.0), (4.0, 6.0), (6.0, 12.0), (2.0, 8.0))
    trial.expect("Clips after one covers a second and clips two more", [(0, 2), (2, 8), (8, 12)], _spans(track))
    track = await trial.track()
    await _lay_out(trial, track, (0.0, 16.0), (4.0, 8.0))
    split = [(0, 4), (4, 8), (8, 16)]
    trial.expect_either("Clips after one lands inside another", [split, split[:2]], _spans(track))


async def _resize(trial: Trial) -> None:
    track = await trial.track()
    await _lay_out(trial, track, (0.0, 4.0), (12.0, 16.0))
    clip = track.arrangement_clips[0]
    clip.end_marker = 2.0
    trial.expect("A clip's end after end_marker is set", 4, clip.end_time)
    clip.looping = False
    clip.loop_end = 8.0
    clip.looping = True
    trial.expect("Its end and its loop's, after growing unlooped", [8, 4], [clip.end_time, clip.loop_end])
    clip.looping = False
    clip.loop_end = 20.0
    trial.expect("Clips after it grows into the next", [(0, 12), (12, 16)], _spans(track))


async def _create(trial: Trial) -> None:
    track = await trial.track()
    trial.keep(trial.song, "current_song_time")
    clip = track.create_midi_clip(8.0, 4.0)
    trial.expect("A new clip's span and looping", [[(8, 12)], True], [_spans(track), clip.looping])
    pan = track.mixer_device.panning
    trial.expect_error("An envelope in an Arrangement clip", lambda: clip.create_automation_envelope(pan))
    track.delete_clip(clip)
    trial.expect("Clips after it is deleted", [], _spans(track))


async def _take_lanes(trial: Trial) -> None:
    track = await trial.track()
    trial.keep(trial.song, "current_song_time")
    track.create_take_lane()
    track.take_lanes[0].create_midi_clip(4.0, 4.0)
    trial.expect("Clips in the take lanes", [[(4, 8)]], [_spans(lane) for lane in track.take_lanes])
    trial.expect("Clips in the main lane", [], _spans(track))


async def _locators(trial: Trial) -> None:
    song = trial.song
    made: list[Any] = []

    async def toggle(beat: float) -> None:
        song.current_song_time = beat
        await trial.expect_soon("The playhead", beat, lambda: song.current_song_time)
        before = list(song.cue_points)
        song.set_or_delete_cue()
        made.extend(cue for cue in song.cue_points if cue not in before)
        await next_tick()

    async def toggle_again() -> None:
        for beat in [cue.time for cue in song.cue_points if cue in made]:
            await toggle(beat)

    trial.keep(song, "current_song_time")
    trial.tidy = toggle_again
    for beat in 16.0, 8.0:
        await toggle(beat)
    trial.expect("Locators, in the order made", [16, 8], [cue.time for cue in song.cue_points])
    song.cue_points[0].name = "Probe"
    trial.expect("A locator's name", "Probe", song.cue_points[0].name)
    await toggle_again()
    trial.expect("Locators after toggling each again", [], [cue.time for cue in song.cue_points])


PROBES = (
    Probe("Overwriting in the Arrangement", _overwrite),
    Probe("Resizing in the Arrangement", _resize),
    Probe("Creating in the Arrangement", _create, since=(12, 1, 10)),
    Probe("Take lanes", _take_lanes, since=(12, 2)),
    Probe("Locators", _locators),
)
