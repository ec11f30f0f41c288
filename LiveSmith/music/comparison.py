"""How the notes of two MIDI files differ. Tempo, meter and controllers are not compared."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from math import inf
from operator import attrgetter, itemgetter
from typing import NamedTuple, TypeVar

from .notes import TICKS, MusicError
from .smf import Midi, Part

T = TypeVar("T")

MOST_NOTES = 20_000
NUDGE = TICKS // 4 - 1
"""Less than a sixteenth: a note that has moved no further is the same note, whatever else has changed."""
MOVE = TICKS


class Struck(NamedTuple):
    """A note at 960 ticks to a beat, so that files of different resolutions compare."""

    start: int
    pitch: int
    length: int
    velocity: int


Pair = tuple[Struck, Struck]


@dataclass(frozen=True)
class PartComparison:
    """A part that only one file has is None on the other side."""

    before: Part | None
    after: Part | None
    kept: list[Struck]
    changed: list[Pair]
    added: list[Struck]
    removed: list[Struck]
    transposed: int = 0
    """Semitones by which every note of the part has moved."""
    shifted: float = 0
    """Beats by which every note has."""

    @property
    def label(self) -> str:
        return next(part.label for part in (self.after, self.before) if part)

    @property
    def counts(self) -> dict[str, int]:
        """What `transposed` and `shifted` explain is not counted again."""

        def differing(field: int) -> int:
            return sum(old[field] != new[field] for old, new in self.changed)

        return {
            "added": len(self.added),
            "removed": len(self.removed),
            "pitch": 0 if self.transposed else differing(1),
            "timing": 0 if self.shifted else differing(0),
            "length": differing(2),
            "velocity": differing(3),
            "kept": len(self.kept),
        }


def compare(before: Midi, after: Midi) -> list[PartComparison]:
    """In the order of the later file's parts, and then those that it has lost. On Live's thread, `crunch` it."""
    if max(before.count, after.count) > MOST_NOTES:
        raise MusicError(f"Files of more than {MOST_NOTES:,} notes cannot be compared.")
    return [_compare_parts(old, new) for old, new in _match_parts(before.parts, after.parts)]


def _match_parts(before: Sequence[Part], after: Sequence[Part]) -> list[tuple[Part | None, Part | None]]:
    """A key pairs two parts only if no other part of either file has it."""
    keys: list[Callable[[Part], Hashable]] = [
        lambda part: (part.name.casefold(), part.channel),
        lambda part: part.name.casefold() or part,
        lambda part: part.channel,
        lambda part: (part.name.casefold(), part.channel, bytes(part.pitches), bytes(part.packed_starts)),
        lambda part: (part.name.casefold(), part.channel, part.track),
        lambda _: "the only part",
    ]
    earlier: dict[Part, Part] = {}
    taken: set[Part] = set()
    for key in keys:
        for old, new in _unique(before, after, key):
            if new not in earlier and old not in taken:
                earlier[new] = old
                taken.add(old)
    return [*((earlier.get(new), new) for new in after), *((old, None) for old in before if old not in taken)]


def _unique(before: Iterable[T], after: Iterable[T], key: Callable[[T], Hashable]) -> list[tuple[T, T]]:
    def lone(things: Iterable[T]) -> dict[Hashable, T | None]:
        found: dict[Hashable, T | None] = {}
        for thing in things:
            mark = key(thing)
            found[mark] = None if mark in found else thing
        return found

    olds = lone(before)
    return [(old, new) for mark, new in lone(after).items() if new is not None and (old := olds.get(mark)) is not None]


def _struck(part: Part | None) -> list[Struck]:
    if part is None:
        return []
    scale = TICKS / part.resolution
    columns = zip(part.starts, part.ends, part.pitches, part.velocities, strict=True)
    return sorted(
        tuple.__new__(Struck, (round(start * scale), pitch, round((end - start) * scale), velocity))
        for start, end, pitch, velocity in columns
    )


def _compare_parts(before: Part | None, after: Part | None) -> PartComparison:
    olds, news = _struck(before), _struck(after)
    if olds and len(olds) == len(news):
        move = semitones, ticks = news[0].pitch - olds[0].pitch, news[0].start - olds[0].start
        pairs = zip(olds, news, strict=True)
        if any(move) and all((new.pitch - old.pitch, new.start - old.start) == move for old, new in pairs):
            return PartComparison(
                before, after, [], list(zip(olds, news, strict=True)), [], [], semitones, ticks / TICKS
            )
    added = _without(news, olds)
    kept = _without(news, added)
    olds, news = _without(olds, kept), added
    changed: list[Pair] = []
    for match in _MATCHES:
        if olds and news and (found := match(olds, news)):
            changed += found
            olds, news = _without(olds, map(itemgetter(0), found)), _without(news, map(itemgetter(1), found))
    return PartComparison(before, after, kept, changed, news, olds)


def _without(notes: list[Struck], gone: Iterable[Struck]) -> list[Struck]:
    """Equal notes go only as often as `gone` has them."""
    left = Counter(gone)
    if len(set(notes)) == len(notes):
        return list(filterfalse(left.__contains__, notes))

    def stays(note: Struck) -> bool:
        if not left.get(note):
            return True
        left[note] -= 1
        return False

    return list(filter(stays, notes))


def _near(olds: list[Struck], news: list[Struck], key: Callable[[Struck], Hashable], reach: int) -> list[Pair]:
    """Notes with one key, each of which is nearer to the other than to any else."""

    def nearest_among(others: list[Struck]) -> Callable[[Struck], Struck | None]:
        groups = defaultdict(list)
        for other in others:
            groups[key(other)].append(other)
        # Two sentinels at each end give every start its neighbours.
        padded = {mark: [-inf, -inf, *map(itemgetter(0), group), inf, inf] for mark, group in groups.items()}

        def nearest(note: Struck) -> Struck | None:
            if (starts := padded.get(mark := key(note))) is None:
                return None
            at = bisect_left(starts, note.start)
            early, late = note.start - starts[at - 1], starts[at] - note.start
            best, rival, distance = (at - 1, at - 2, early) if early < late else (at, at + 1, late)
            is_clear = distance <= reach and early != late and starts[best] != starts[rival]
            return groups[mark][best - 2] if is_clear else None

        return nearest

    forward, backward = nearest_among(news), nearest_among(olds)
    return [(old, new) for old in olds if (new := forward(old)) and backward(new) == old]


_MATCHES: list[Callable[[list[Struck], list[Struck]], list[Pair]]] = [
    lambda olds, news: _unique(olds, news, attrgetter("start", "pitch")),
    lambda olds, news: _near(olds, news, attrgetter("pitch"), NUDGE),
    lambda olds, news: _unique(olds, news, attrgetter("start", "length", "velocity")),
    lambda olds, news: _unique(olds, news, attrgetter("start")),
    lambda olds, news: _near(olds, news, attrgetter("pitch", "length", "velocity"), MOVE),
]
"""From the surest to the least sure. What none of them pairs stays an addition or a removal."""
