"""Notes, loops and envelopes in Session clips."""

from __future__ import annotations

from typing import Any

from .trial import Probe, Trial


def _notes(clip: Any) -> list[tuple[int, float, float]]:
    return [(note.pitch, note.start_time, note.duration) for note in clip.get_notes_extended(0, 128, -64.0, 128.0)]


async def _by_id(trial: Trial) -> None:
    _, clip = await trial.clip()
    ids = trial.add_notes(clip, (64, 0.0, 1.0), (60, 2.0, 1.0), (60, -1.0, 1 / 3))
    trial.expect("Notes, by pitch and then time", [(60, -1, 1 / 3), (60, 2, 1), (64, 0, 1)], _notes(clip), 1e-4)
    chosen = clip.get_notes_by_id((ids[0],))
    chosen[0].pitch = 67
    trial.expect("Pitches before a change is applied", [60, 60, 64], [note[0] for note in _notes(clip)])
    trial.expect_error("Applying a list of notes", lambda: clip.apply_note_modifications(list(chosen)))
    clip.apply_note_modifications(chosen)
    trial.expect("The pitch under the same id", [67], [note.pitch for note in clip.get_notes_by_id((ids[0],))])
    clip.remove_notes_by_id(tuple(ids[1:]))
    trial.expect("Notes after two are removed", [(67, 0, 1)], _notes(clip))
    trial.expect_error("Asking for a removed id", lambda: clip.get_notes_by_id((ids[1],)))


async def _overlaps(trial: Trial) -> None:
    _, clip = await trial.clip()
    trial.add_notes(clip, (60, 0.0, 2.0), (62, 0.0, 2.0))
    trial.add_notes(clip, (60, 1.0, 2.0), (62, 0.0, 0.5))
    trial.expect("An overlap shortens, and a same start replaces", [(60, 0, 1), (60, 1, 2), (62, 0, 0.5)], _notes(clip))


async def _loops(trial: Trial) -> None:
    _, clip = await trial.clip()
    trial.add_notes(clip, (60, 1.0, 1.0))
    clip.duplicate_loop()
    trial.expect("A doubled loop's end and notes", [8, [(60, 1, 1), (60, 5, 1)]], [clip.loop_end, _notes(clip)])
    clip.looping = False
    clip.loop_end = 6.0
    clip.start_marker = 1.0
    trial.expect("Unlooped length, which start_marker leaves alone", 6, clip.length)


async def _envelopes(trial: Trial) -> None:
    track, clip = await trial.clip()
    pan = track.mixer_device.panning
    trial.expect("A new clip has an envelope", False, clip.automation_envelope(pan) is not None)
    envelope = clip.create_automation_envelope(pan)
    envelope.insert_step(0.0, 2.0, -0.5)
    envelope.insert_step(2.0, 2.0, 0.5)
    values = [envelope.value_at_time(beat) for beat in (1.0, 2.0, 3.0)]
    trial.expect("Two steps, read before, on and after their edge", [-0.5, -0.5, 0.5], values)
    foreign = (await trial.track()).mixer_device.panning
    trial.expect_error("An envelope for another track", lambda: clip.create_automation_envelope(foreign))
    clip.clear_envelope(pan)
    trial.expect("A cleared envelope is left", False, clip.automation_envelope(pan) is not None)


PROBES = (
    Probe("Notes by id", _by_id),
    Probe("Overlapping notes", _overlaps),
    Probe("Clip loops", _loops),
    Probe("Clip envelopes", _envelopes),
)
