"""The example's tools. Live Smith passes paths for the arguments that `_meta` declares."""

from __future__ import annotations

import math
import os
import wave
from array import array
from dataclasses import replace
from typing import Any

import smf

RATE, LONGEST_SKETCH, DRUMS = 22_050, 30, 9
PATH = {"type": "string"}

LISTED = [
    {
        "name": "add_echoes",
        "title": "Add echoes",
        "description": "Repeat each note, quieter each time.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "source": PATH,
                "result": PATH,
                "delay": {"type": "number", "description": "In beats.", "minimum": 0.05, "maximum": 8, "default": 0.75},
                "repeats": {"type": "integer", "minimum": 1, "maximum": 8, "default": 2},
            },
            "required": ["source", "result"],
        },
        "_meta": {"live-smith/artifacts": {"inputs": {"source": "midi"}, "outputs": {"result": "midi"}}},
    },
    {
        "name": "render",
        "title": "Render a sketch",
        "description": f"Play the first {LONGEST_SKETCH} seconds of MIDI with sine waves, without drums.",
        "inputSchema": {
            "type": "object",
            "properties": {"source": PATH, "sound": PATH},
            "required": ["source", "sound"],
        },
        "_meta": {"live-smith/artifacts": {"inputs": {"source": "midi"}, "outputs": {"sound": "audio"}}},
    },
    {
        "name": "continue_phrase",
        "title": "Sequence",
        "description": "Repeat the last section, transposed.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "context": PATH,
                "section": PATH,
                "order": {"type": "object"},
                "semitones": {"type": "integer", "minimum": -12, "maximum": 12, "default": 2},
            },
            "required": ["context", "section", "order"],
        },
        "_meta": {
            "live-smith/artifacts": {
                "inputs": {"context": "midi"},
                "outputs": {"section": "midi"},
                "continuation": "order",
            }
        },
    },
]


def add_echoes(source: str, result: str, delay: float = 0.75, repeats: int = 2) -> str:
    song, kept = smf.read(source), 1 - float(os.environ["FADE"]) / 100
    for _, notes in song.tracks:
        echoes = [
            _moved(replace(note, velocity=max(1, round(note.velocity * kept**turn))), round(turn * delay * smf.PPQ))
            for note in notes
            for turn in range(1, repeats + 1)
        ]
        notes[:] = _apart(notes + echoes)
    smf.write(result, song)
    return f"Each note has {repeats} echoes, {delay:g} beats apart."


def render(source: str, sound: str) -> str:
    song = smf.read(source)
    notes = [note for _, track in song.tracks for note in track if note.channel != DRUMS]
    scale = song.seconds_per_tick * RATE
    mix = [0.0] * min(LONGEST_SKETCH * RATE, round(max((note.end for note in notes), default=smf.PPQ) * scale))
    for note in notes:
        start, end = round(note.start * scale), round(note.end * scale)
        step = math.tau * 440 * 2 ** ((note.pitch - 69) / 12) / RATE
        for at in range(start, min(end, len(mix))):
            mix[at] += note.velocity * (end - at) / (end - start) * math.sin(step * (at - start))
    gain = 16_000 / max(1, *map(abs, mix))
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(array("h", (round(each * gain) for each in mix)).tobytes())
    return f"Rendered {len(mix) / RATE:.1f} seconds."


def continue_phrase(context: str, section: str, order: dict[str, Any], semitones: int = 2) -> str:
    """The section before begins where the sources end. The first section has only the sources to go on."""
    song, length = smf.read(context), round(order["beats"] * smf.PPQ)
    begin = round(order["source_beats"] * smf.PPQ) if order["previous_beats"] else 0
    period = round((order["previous_beats"] or order["source_beats"]) * smf.PPQ)
    tracks = []
    for name, notes in song.tracks:
        model = [_transposed(note, semitones) for note in notes if note.start >= begin]
        looped = [_moved(note, turn - begin) for turn in range(0, length, period) for note in model]
        if fitted := [replace(note, end=min(note.end, length)) for note in looped if note.start < length]:
            tracks.append((name.removesuffix(b" (previous)"), _apart(fitted)))
    smf.write(section, replace(song, tracks=tracks))
    return f"Wrote section {order['section']}."


def _moved(note: smf.Note, ticks: int) -> smf.Note:
    return replace(note, start=note.start + ticks, end=note.end + ticks)


def _transposed(note: smf.Note, semitones: int) -> smf.Note:
    return note if note.channel == DRUMS else replace(note, pitch=min(127, max(0, note.pitch + semitones)))


def _apart(notes: list[smf.Note]) -> list[smf.Note]:
    """Each note ends where the next of its pitch begins. Of two that begin together, the louder stays."""
    next_start: dict[tuple[int, int], int] = {}
    kept = []
    for note in sorted(notes, key=lambda note: (note.start, note.velocity), reverse=True):
        end = min(note.end, next_start.get((note.channel, note.pitch), note.end))
        if end > note.start:
            kept.append(replace(note, end=end))
            next_start[note.channel, note.pitch] = note.start
    return kept
