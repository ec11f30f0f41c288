"""Putting notes and takes into a Set as a user would, and telling what a plan has changed."""

import importlib
from itertools import zip_longest


def put_notes(clip, notes):
    """Each is a pitch, a start, a length and perhaps a velocity. They take the place of the clip's own."""
    specification = importlib.import_module("Live").Clip.MidiNoteSpecification
    clip.remove_notes_extended(0, 128, -1000, 100_000)
    clip.add_new_notes(tuple(specification(*note) for note in notes))


def record_take(track, start, length, notes):
    """On a lane of its own."""
    track.create_take_lane()
    take = track.take_lanes[len(track.take_lanes) - 1].create_midi_clip(float(start), float(length))
    put_notes(take, notes)
    return take


def differences(before, after):
    """Where two snapshots with the same tracks differ: "Bass/slot 1", "Bass/clip 2", "Bass/muted" or "tempo"."""
    found = {key for key in before if key != "tracks" and before[key] != after[key]}
    for old, new in zip(before["tracks"], after["tracks"], strict=True):
        for key in old:
            if word := {"clip_slots": "slot", "arrangement_clips": "clip"}.get(key):
                pairs = enumerate(zip_longest(old[key], new[key]), 1)
                found |= {f"{old['title']}/{word} {number}" for number, (one, two) in pairs if one != two}
            elif old[key] != new[key]:
                found.add(f"{old['title']}/{key}")
    return found
