"""Audio clips, made from a silent file that is deleted afterwards."""

from __future__ import annotations

import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..tasks import next_tick
from .trial import Probe, Trial

_SECONDS, _RATE = 2, 44100


def _silence() -> bytes:
    size = 2 * _SECONDS * _RATE
    header = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, _RATE, 2 * _RATE, 2, 16, b"data", size)
    return struct.pack("<4sI8sI2H2I2H4sI", *header) + bytes(size)


@asynccontextmanager
async def _audio(trial: Trial) -> AsyncIterator[tuple[Any, str]]:
    """A scratch audio track, and a file for it. Live may put an analysis file beside that one."""
    track = await trial.track(audio=True)
    with TemporaryDirectory(prefix="LiveSmith probe ", ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "Probe.wav"
        path.write_bytes(_silence())
        try:
            yield track, str(path)
        finally:
            trial.remove(track)  # Windows cannot delete a file that Live has open.


async def _warp(trial: Trial, clip: Any, on: bool) -> None:
    clip.warping = on
    await trial.expect_soon("Warping", on, lambda: clip.warping)


async def _in_session(trial: Trial) -> None:
    async with _audio(trial) as (track, path):
        slot = track.clip_slots[0]
        trial.expect_error("A relative path", lambda: slot.create_audio_clip("Probe.wav"))
        slot.create_audio_clip(path)
        await next_tick()
        clip = slot.clip
        trial.note("A file arrives warped", clip.warping)
        trial.expect("Its seconds", _SECONDS, clip.sample_length / clip.sample_rate, within=0.01)
        trial.expect("A new clip's gain", 0.4, clip.gain)
        trial.expect_error("A gain out of range", lambda: setattr(clip, "gain", 1.5))
        await _warp(trial, clip, True)
        clip.looping = True
        await _warp(trial, clip, False)
        trial.expect("Looping and the loop's end, unwarped", [False, _SECONDS], [clip.looping, clip.loop_end], 0.01)
        trial.expect_error("Notes of an audio clip", lambda: clip.get_all_notes_extended())  # noqa: PLW0108


async def _in_arrangement(trial: Trial) -> None:
    trial.keep(trial.song, "current_song_time")
    async with _audio(trial) as (track, path):
        track.create_audio_clip(path, 8.0)
        await next_tick()
        clip = track.arrangement_clips[0]
        trial.expect("A new clip's start", 8, clip.start_time)
        await _warp(trial, clip, False)
        for seconds, kept in (1.0, 1), (10.0, _SECONDS):
            clip.loop_end = seconds
            end = 8 + kept * trial.song.tempo / 60
            await trial.expect_soon(f"Its end, unwarped and set to {seconds:g} s", end, lambda: clip.end_time, 0.01)


PROBES = (Probe("Audio in the Session", _in_session), Probe("Audio in the Arrangement", _in_arrangement))
