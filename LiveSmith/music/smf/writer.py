"""Writes notes as a Standard MIDI File of format 1."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..._vendor import mido as _mido
from ..notes import PITCHES, TICKS, MusicError, Note
from ..time import Meter, beat_length, format_position
from .contents import BEND, PRESSURE, PROGRAM

mido: Any = _mido
LONGEST = 0x0FFFFFFF
"""Ticks: the most that a file can put between two events."""
_END, _CONTROL, _BEGIN = range(3)
"""The order of what happens on one tick."""
_Event = tuple[int, int, int, int, int]


@dataclass(frozen=True)
class Track:
    """Muted notes are left out. MIDI cannot hold a note inside another of its pitch, so `settle` such notes first."""

    name: str
    notes: Sequence[Note]
    channel: int = 1
    program: int | None = None
    controls: Mapping[int, Sequence[tuple[float, int]]] = field(default_factory=dict)
    """Beats and values, as `Part.lanes` gives them."""


def write_midi(tracks: Sequence[Track], tempo: float = 120, meter: Meter = (4, 4), length: float = 0) -> bytes:
    """At 960 ticks to a beat. `length`, in beats, keeps the silence at the end. On Live's thread, `crunch` it."""
    beat_length(meter)
    if not 4 <= tempo <= 999:
        raise MusicError(f"A MIDI file's tempo is from 4 to 999 BPM, not {tempo:g}.")
    end = round(length * TICKS)
    conductor = [
        mido.MetaMessage("set_tempo", tempo=round(60_000_000 / tempo)),
        mido.MetaMessage("time_signature", numerator=meter[0], denominator=meter[1]),
        mido.MetaMessage("end_of_track", time=_checked(end)),
    ]
    file = mido.MidiFile(type=1, ticks_per_beat=TICKS)
    file.tracks = [conductor, *(list(_messages(track, end, meter)) for track in tracks)]
    written = io.BytesIO()
    file.save(file=written)
    return written.getvalue()


def _checked(tick: int) -> int:
    if not 0 <= tick <= LONGEST:
        raise MusicError(f"A MIDI file can be at most {LONGEST // TICKS:,} beats long.")
    return tick


def _messages(track: Track, end: int, meter: Meter) -> Iterator[Any]:
    if track.channel not in range(1, 17) or track.program not in (None, *range(128)):
        raise MusicError("A MIDI channel is from 1 to 16, and a program from 0 to 127.")
    channel, now = track.channel - 1, 0
    if track.name:
        # mido's choice of encoding is a global, and Latin-1 passes any bytes through.
        yield mido.MetaMessage("track_name", name=track.name.encode("utf-8", "replace").decode("latin-1"))
    if track.program is not None:
        yield mido.Message("program_change", channel=channel, program=track.program)
    for tick, turn, _, number, value in sorted([*_events(track.notes, meter), *_controls(track)]):
        kind, fields = _control(number, value) if turn == _CONTROL else _note(turn, number, value)
        # mido's checks cost as much as all the rest, and a note has had its own.
        yield mido.Message(kind, skip_checks=turn != _CONTROL, channel=channel, time=tick - now, **fields)
        now = tick
    yield mido.MetaMessage("end_of_track", time=max(0, end - now))


def _events(notes: Sequence[Note], meter: Meter) -> Iterator[_Event]:
    for note in notes:
        if note.mute:
            continue
        start = round(note.start * TICKS)
        if start < 0:
            where = format_position(note.start, meter)
            raise MusicError(f"A MIDI file cannot hold the note at {where}, before bar 1. Put the pickup in bar 1.")
        if note.pitch not in PITCHES:
            raise MusicError(f"A MIDI file cannot hold pitch {note.pitch}.")
        end = _checked(max(start + 1, round(note.end * TICKS)))
        yield start, _BEGIN, end, note.pitch, min(127, max(1, round(note.velocity)))
        yield end, _END, start, note.pitch, min(127, max(0, round(note.release_velocity)))


def _controls(track: Track) -> Iterator[_Event]:
    for number, events in track.controls.items():
        for index, (beat, value) in enumerate(events):
            yield _checked(round(beat * TICKS)), _CONTROL, index, number, value


def _note(turn: int, pitch: int, velocity: int) -> tuple[str, dict[str, int]]:
    return "note_on" if turn == _BEGIN else "note_off", {"note": pitch, "velocity": velocity}


def _control(number: int, value: int) -> tuple[str, dict[str, int]]:
    others = {BEND: ("pitchwheel", "pitch"), PRESSURE: ("aftertouch", "value"), PROGRAM: ("program_change", "program")}
    if number in others:
        return others[number][0], {others[number][1]: value}
    return "control_change", {"control": number, "value": value}
