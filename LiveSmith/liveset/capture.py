"""Clips as a score: what they play, with their markers and loops unrolled."""

import hashlib
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from operator import attrgetter

from ..host.crunch import crunch, paced
from ..music.harmony import PlacedClip, unroll_steps
from ..music.notes import EPSILON, Note
from ..music.score import Score, Voice, check_size, distinct, whole_bars
from ..music.time import bar_length
from .clips import notes_of, pad_names, region, span
from .names import tidy, title
from .nodes import Node, SetError

_MARKERS = ("looping", "loop_start", "loop_end", "start_marker", "end_marker")
_STORED = attrgetter(*(field.name for field in fields(Note) if field.compare))


def in_arrangement(clip: Node) -> bool:
    return clip.collection == "arrangement"


def origin(clips: Sequence[Node]) -> float | None:
    """The bar line at which their score starts in the song, if any of them lies in the Arrangement."""
    starts = [span(clip)[0] for clip in clips if in_arrangement(clip)]
    bar = bar_length(clips[0].root.meter)
    return (min(starts) + EPSILON) // bar * bar if starts else None


def _played(clip: Node, start: float) -> tuple[float, float]:
    """Counted from `start`. A Session clip plays its lead-in and one pass."""
    if in_arrangement(clip):
        first, last = span(clip)
        return first - start, last - start
    low, high = region(clip)
    return 0, high - (min(low, clip.get("start_marker")) if clip.get("looping") else low)


async def capture(song: Node, clips: Sequence[Node], most_notes: int, by_track: bool = False) -> Score:
    """A part for each clip, or with `by_track` for each track's Arrangement clips.

    Session clips start together, and those that loop go on until the longest has ended.
    """
    for clip in clips:
        if not clip.get("is_midi_clip"):
            raise SetError(f"{title(clip)} is an audio clip, which has no notes.")
        if clip.get("is_recording"):
            raise SetError(f"{title(clip)} is still being recorded.")
    start = origin(clips) or 0
    times = [_played(clip, start) for clip in clips]
    beats = whole_bars(max(last for _, last in times), song.meter)
    parts: dict[Node, list[Note]] = {}
    total = 0
    for clip, (first, last) in zip(clips, times, strict=True):
        looping = clip.get("looping")
        end = beats if looping and len(clips) > 1 and not in_arrangement(clip) else last
        placed = PlacedClip(await notes_of(clip), first, end, looping, *region(clip), clip.get("start_marker"))
        notes = await paced(unroll_steps([placed], 0, beats))
        parts.setdefault(clip.parent if by_track and clip.parent and in_arrangement(clip) else clip, []).extend(notes)
        check_size(len(parts), total := total + len(notes), most_notes)
    voices = [Voice(tidy((owner.track or owner).name), notes, pad_names(owner.track)) for owner, notes in parts.items()]
    return Score(distinct(voices), round(song.get("tempo"), 3), song.meter, beats)


async def signature(clip: Node) -> str:
    """Stands for a clip's notes, markers and loop. Unlike `digest`, it is the same after Live restarts."""
    bounds = [*(clip.get(name) for name in _MARKERS), *(span(clip) if in_arrangement(clip) else ())]
    notes = await notes_of(clip)
    return await crunch(partial(_signature, bounds, notes), 3 * len(notes))


def _signature(bounds: Sequence[float], notes: Sequence[Note]) -> str:
    signed = hashlib.sha256(_figures(bounds))
    for row in sorted([_figures(_STORED(note)) for note in notes]):
        signed.update(row)
    return signed.hexdigest()[:32]


def _figures(values: Sequence[float]) -> bytes:
    """Rounded, since a Set's file holds fewer digits than its memory."""
    return " ".join(f"{value:.4f}" for value in values).encode() + b";"
