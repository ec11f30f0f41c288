"""The clips on which the notation's tokens are counted."""

import gzip
import json
import xml.etree.ElementTree as ET

import mido

from LiveSmith.music.notes import Note
from tests.shared_data import shared


def generated(name):
    rows = json.loads(shared(f"clips/{name}.json").read_text(encoding="utf-8"))
    return [([Note(row["pitch"], row["start_time"], row["duration"], row["velocity"]) for row in rows], (4, 4))]


def set_clips(path):
    """Every MIDI clip that has notes, in the Session, the Arrangement and take lanes."""
    clips = []
    data = path.read_bytes()
    for clip in ET.fromstring(data if data.startswith(b"<") else gzip.decompress(data)).iterfind(
        "LiveSet/Tracks//MidiClip"
    ):
        notes = [
            Note(
                int(key.find("MidiKey").get("Value")),
                float(event.get("Time")),
                float(event.get("Duration")),
                float(event.get("Velocity")),
                event.get("IsEnabled") == "false",
                float(event.get("Probability", 1)),
                float(event.get("VelocityDeviation", 0)),
                float(event.get("OffVelocity", 64)),
            )
            for key in clip.iter("KeyTrack")
            for event in key.iter("MidiNoteEvent")
        ]
        meter = tuple(int(clip.find(f"TimeSignature//{part}").get("Value")) for part in ("Numerator", "Denominator"))
        if notes:
            clips.append((notes, meter))
    return clips


def midi_clip(path, track=None):
    file = mido.MidiFile(path)
    meters = [(m.numerator, m.denominator) for part in file.tracks for m in part if m.type == "time_signature"]
    notes = []
    for part in file.tracks if track is None else [file.tracks[track]]:
        now, held = 0, {}
        for message in part:
            now += message.time
            if message.type not in ("note_on", "note_off"):
                continue
            start, velocity = held.pop(message.note, (now, 0))
            if now > start:
                beat = file.ticks_per_beat
                notes.append(Note(message.note, start / beat, (now - start) / beat, velocity))
            if message.type == "note_on" and message.velocity:
                held[message.note] = (now, message.velocity)
    return notes, meters[0] if meters else (4, 4)
