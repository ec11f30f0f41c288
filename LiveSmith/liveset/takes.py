"""Take lanes beside the main Arrangement. Past a limit nothing is sampled: it is an error."""

from functools import partial
from pathlib import PurePath

import Live

from ..host.crunch import crunch
from ..host.tasks import breathe
from ..music.performance import describe_performance, nearest_grid
from .clips import span
from .describe import clip_lines
from .names import address, bar, count, label, listing, title
from .nodes import Kind, Node, Role, SetError
from .outline import quoted
from .parts import Part, Stretch, part_of

MOST_LANES = 128
MOST_CLIPS = 4096
MOST_EVENTS = 4096
"""Notes or warp markers in one take."""
UNSUPPORTED = "Takes: unsupported. Scripts can read take lanes from Live 12.2, so this Set may well have some."
UNKNOWN = (
    "Live does not tell which takes the comp uses or which lane is auditioned, and a matching name or range proves "
    "neither. Nothing here says how a take sounds: ask the user, who can hear one with audition_take."
)
SHARED_FILES = (
    "Audio takes may be passes within one file, so measuring the whole file says nothing of one take. "
    "analyze with loudness at a take measures only its pass."
)


def has_take_lanes() -> bool:
    return hasattr(Live.Track.Track, "take_lanes")


def is_take(node: Node) -> bool:
    return any(each.kind is Kind.LANE for each in node.lineage)


async def take_lines(node: Node, stretch: Stretch | None) -> list[str]:
    """One take in full, or else the lanes of the node's track, each with its facts."""
    track = node.track
    if track is None or not track.holds_clips:
        raise SetError(f"{title(node)} cannot have takes: only MIDI and audio tracks do.")
    if node.kind is Kind.CLIP and is_take(node):
        return await _in_full(node)
    lanes = track.children("lanes")
    _limit(track, len(lanes), MOST_LANES, "take lane")
    _limit(track, sum(len(lane.children("arrangement")) for lane in lanes), MOST_CLIPS, "take")
    _limit(track, len(track.children("arrangement")), MOST_CLIPS, "Arrangement clip")
    if not lanes:
        return [f"{address(track)} has no take lanes."]
    takes = [part_of(lane, stretch) for lane in lanes]
    extents = [part.extent for part in takes if part.clips]
    if not extents:
        return [f"{address(track)} has {count(len(lanes), 'take lane')}, with no take in these bars."]
    start, end = stretch or (min(first for first, _ in extents), max(last for _, last in extents))
    parts = [part_of(track, (start, end)), *takes]
    facts = await (_played(parts, start, end) if track.role is Role.MIDI else _sources(parts))
    lines = [f"{address(track)}, bars {bar(track, start)}-{bar(track, end)}:"]
    for part, fact in zip(parts, facts, strict=True):
        name = "main lane (the comp)" if part.owner is track else label(part.owner) + quoted(part.owner)
        lines.append(f"{name}: {listing(map(_extent, part.clips))}" + (f"; {fact}" if part.clips else ""))
        await breathe()
    return lines + ([] if track.role is Role.MIDI else [SHARED_FILES])


def _extent(clip: Node) -> str:
    name = quoted(clip) if is_take(clip) else ""
    return f"{label(clip)}-{bar(clip, span(clip)[1])}{name}{' muted' if clip.get('muted') else ''}"


def _limit(node: Node, number: int, most: int, noun: str) -> None:
    if number > most:
        raise SetError(f"{title(node)} has {count(number, noun)}, and the limit is {most}. Use look, which has pages.")


async def _played(parts: list[Part], start: float, end: float) -> list[str]:
    """All are measured against one grid, so that the figures compare."""
    played = [await part.notes(start, end) for part in parts]
    everything, tempo = [note for notes in played for note in notes], parts[0].owner.root.get("tempo")
    grid = await crunch(partial(nearest_grid, everything), len(everything))
    return [await crunch(partial(describe_performance, notes, grid, tempo), len(notes)) for notes in played]


async def _sources(parts: list[Part]) -> list[str]:
    sources = []
    for part in parts:
        sources.append(listing(dict.fromkeys(PurePath(clip.live.file_path).name for clip in part.clips[:24]), 3))
        await breathe()
    return sources


async def _in_full(take: Node) -> list[str]:
    live = take.live
    if live.is_midi_clip:
        _limit(take, len(live.get_all_notes_extended()), MOST_EVENTS, "note")
        facts = await _played([part_of(take)], *span(take))
        return [*await clip_lines(take, most=MOST_EVENTS), f"Those are all that it stores. As it plays: {facts[0]}"]
    markers = list(live.warp_markers) if live.warping else []
    _limit(take, len(markers), MOST_EVENTS, "warp marker")
    warps = ", ".join(f"{marker.beat_time:g} at {marker.sample_time:.3f} s" for marker in markers)
    return [*await clip_lines(take), *([f"Warp markers, in the clip's beats: {warps}"] if warps else []), SHARED_FILES]
