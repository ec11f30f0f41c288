"""Which seconds of its file an audio clip plays, and when. The Set's tempo has no part in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ..host.tasks import breathe
from ..music.notes import EPSILON
from .clips import BATCH, extent, in_seconds, region, span
from .names import title
from .nodes import Node, SetError
from .parts import Stretch

Point = tuple[float, float]

MOST_POINTS = 20_000
"""Loop passes and warp markers, in all that is played."""


@dataclass(frozen=True)
class Playback:
    spans: tuple[Stretch, ...]
    """Seconds of the file, in the order in which they are played."""
    grid: tuple[Point, ...]
    """Seconds into the joined spans, and the beat there. Empty for an unwarped clip that is not in the song."""


def along(points: Sequence[Point], x: float) -> float:
    """On the line through two or more rising points, which goes straight on at both ends."""
    index = min(max(bisect_right(points, x, key=itemgetter(0)), 1), len(points) - 1)
    (x0, y0), (x1, y1) = points[index - 1], points[index]
    return y0 + (x - x0) * (y1 - y0) / (x1 - x0)


async def in_own_time(clip: Node, stretch: Stretch | None = None) -> Playback:
    """A stretch on the clip's own ruler, or else all of it that plays, once."""
    if not in_seconds(clip):
        start, end = stretch or extent(clip)
        return await _warped(clip, iter([(start, end, 0.0)]))
    if stretch:
        raise SetError(f'{title(clip)} is not warped, so it has no bars. Give a time in its file, such as "0:10-0:25".')
    return Playback((region(clip),), ())


async def in_song(clip: Node, stretch: Stretch | None = None) -> Playback:
    """What an Arrangement clip plays during a stretch of the song, or else from its start to its end."""
    (start, end), (low, high) = span(clip), region(clip)
    first, last = (max(start, stretch[0]), min(end, stretch[1])) if stretch else (start, end)
    if last - first < EPSILON:
        raise SetError(f"{title(clip)} does not play in those bars.")
    if in_seconds(clip):
        # Live tells only where its two ends lie. That is exact between them unless the tempo moves there.
        begins, ends = (along([(start, low), (end, high)], beat) for beat in (first, last))
        return Playback(((begins, ends),), ((0, first), (ends - begins, last)))
    if not clip.get("looping"):
        return await _warped(clip, iter([(low + first - start, low + last - start, start - low)]))
    return await _warped(clip, _passes(clip.get("start_marker") + first - start, (low, high), first, last))


def _passes(place: float, loop: Stretch, now: float, last: float) -> Iterator[tuple[float, float, float]]:
    low, high = loop
    if place > high - EPSILON:
        place = low + max((place - low + EPSILON) % (high - low) - EPSILON, 0)
    while now < last - EPSILON:
        length = min(high - place, last - now)
        yield place, place + length, now - place
        place, now = low, now + length


async def _warped(clip: Node, passes: Iterator[tuple[float, float, float]]) -> Playback:
    """Each pass is a start and an end on the clip's ruler, and how much later that is on the ruler wanted."""
    to_seconds: list[Point] = []
    for index, marker in enumerate(clip.live.warp_markers, 1):
        to_seconds.append((marker.beat_time, marker.sample_time))
        if index % BATCH == 0:
            await breathe()
    rate = clip.get("sample_rate")
    if len(to_seconds) < 2 or not rate:
        raise SetError(f"Live has not read the file of {title(clip)}. It may be missing, or still being analysed.")
    to_beats = [(seconds, beat) for beat, seconds in to_seconds]
    # A warped clip may reach past its file, and is silent there.
    earliest, latest = along(to_beats, 0), along(to_beats, clip.get("sample_length") / rate)
    spans: list[Stretch] = []
    grid: list[Point] = []
    played = 0.0
    for index, (first, last, shift) in enumerate(passes, 1):
        start, end = max(first, earliest), min(last, latest)
        if end - start > EPSILON:
            begins, ends = along(to_seconds, start), along(to_seconds, end)
            inner = to_seconds[bisect_right(to_seconds, (start, begins)) : bisect_left(to_seconds, (end, ends))]
            points = [(start, begins), *inner, (end, ends)]
            grid += [(played + seconds - begins, beat + shift) for beat, seconds in points]
            spans.append((begins, ends))
            played += ends - begins
        if max(index, len(grid)) > MOST_POINTS:
            raise SetError(f"{title(clip)} loops too often there. Choose fewer bars.")
        await breathe()
    if not spans:
        raise SetError(f"{title(clip)} is silent there: that range lies outside its file.")
    return Playback(tuple(spans), tuple(grid))
