"""Reads clips: their extent, their notes, and the drum pads that those notes play."""

import marshal
import struct
from collections.abc import Callable, Sequence
from dataclasses import fields
from itertools import starmap
from operator import attrgetter
from typing import Any, TypeVar

from ..host.tasks import breathe
from ..music.notes import Note
from ..music.time import format_position
from .nodes import Kind, Node, NotYet

T = TypeVar("T")

AUDIO_EFFECT = 2
BATCH = 50
"""Notes handled between two looks at the clock."""
PACKET = 400
Packed = list[bytes]
"""Notes as a plan keeps them. Each Note that lives on would lengthen every full garbage collection in Live."""
_STORED = attrgetter(*(field.name for field in fields(Note) if field.compare))
_WHOLE = attrgetter(*(field.name for field in fields(Note)))
_PACK = struct.Struct(f"{sum(field.compare for field in fields(Note))}d").pack


def in_seconds(clip: Node) -> bool:
    """Unwarped audio measures its markers in seconds."""
    return not clip.get("is_midi_clip") and not clip.get("warping")


def span(clip: Node) -> tuple[float, float]:
    """In beats: where an Arrangement clip lies in the song, or the part of a Session clip that plays."""
    if clip.collection == "arrangement":
        return clip.get("start_time"), clip.get("end_time")
    start, end = region(clip)
    scale = clip.root.get("tempo") / 60 if in_seconds(clip) else 1
    return start * scale, end * scale


def region(clip: Node) -> tuple[float, float]:
    """The loop, or with looping off the clip's bounds: Live reports both through the same two properties."""
    return clip.get("loop_start"), clip.get("loop_end")


def extent(clip: Node) -> tuple[float, float]:
    """All that plays, with a lead-in before the loop."""
    start, end = region(clip)
    return min(start, clip.get("start_marker")) if clip.get("looping") else start, end


def clip_time(clip: Node, time: float) -> str:
    """A time inside the clip, in the unit of its markers."""
    return f"{time:.3f} s" if in_seconds(clip) else format_position(time, clip.meter)


def note_of(live: Any) -> Note:
    return Note(
        live.pitch,
        live.start_time,
        live.duration,
        live.velocity,
        live.mute,
        round(live.probability, 6),
        live.velocity_deviation,
        live.release_velocity,
        live.note_id,
    )


async def stored_notes(live_clip: Any) -> list[Note]:
    """Every note in Live's clip, before its start and outside its loop too, in time order."""
    notes = []
    for index, note in enumerate(live_clip.get_all_notes_extended(), 1):
        notes.append(note_of(note))
        if index % BATCH == 0:
            await breathe()
    return sorted(notes, key=attrgetter("start"))


async def digest(notes: Sequence[Note]) -> int:
    """Stands for the notes in comparisons, which would otherwise take longer than a tick for a large clip."""
    return hash(tuple(await _by_packet(notes, lambda some: hash(b"".join(starmap(_PACK, map(_STORED, some)))))))


async def notes_digest(live_clip: Any) -> int:
    return await digest(await stored_notes(live_clip))


async def pack(notes: Sequence[Note]) -> Packed:
    return await _by_packet(notes, lambda some: marshal.dumps(list(map(_WHOLE, some))))


async def _by_packet(notes: Sequence[Note], convert: Callable[[Sequence[Note]], T]) -> list[T]:
    converted: list[T] = []
    for start in range(0, len(notes), PACKET):
        if converted:
            await breathe()
        converted.append(convert(notes[start : start + PACKET]))
    return converted


async def unpack(packed: Packed) -> list[Note]:
    notes: list[Note] = []
    for packet in packed:
        if notes:
            await breathe()
        notes += starmap(Note, marshal.loads(packet))
    return notes


async def notes_of(clip: Node) -> list[Note]:
    """The clip's notes as the plan so far would leave them."""
    if "notes" in clip.planned:
        return await unpack(clip.planned["notes"])
    is_future_copy = not clip.exists and "original" in clip.planned
    notes = await stored_notes(clip.planned["original"] if is_future_copy else clip.live)
    clip.planned["notes"] = await pack(notes)
    return notes


def drum_rack(track: Node) -> Node | None:
    """The first Drum Rack on the track, inside an Instrument Rack or not."""
    for node in track.descend():
        if node.kind is Kind.DEVICE and node.planned.get("type") != AUDIO_EFFECT:
            if not node.exists and node.planned.get("can_have_chains", True):
                raise NotYet(node)
            if node.exists and node.live.can_have_drum_pads:
                return node
    return None


def pad_names(track: Node | None) -> dict[int, str]:
    rack = drum_rack(track) if track else None
    return rack.pad_names if rack else {}
