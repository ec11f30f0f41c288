"""How the notes of two MIDI files differ. Tempo, meter and controllers are not compared."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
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
        Struck(round(start * scale), pitch, round((end - start) * scale), velocity)
        for start, end, pitch, velocity in columns
    )


def _compare_parts(before: Part | None, after: Part | None) -> PartComparison:
    olds, news = _struck(before), _struck(after)
    if len(olds) == len(news):
        pairs = list(zip(olds, news, strict=True))
        moves = set((new.pitch - old.pitch, new.start - old.start) for old, new in pairs)  # noqa: C401  # Can pause.
        if len(moves) == 1 and moves != {(0, 0)}:
            semitones, ticks = moves.pop()
            return PartComparison(before, after, [], pairs, [], [], semitones, ticks / TICKS)
    kept = list((Counter(note for note in olds) & Counter(note for note in news)).elements())
    olds, news = _without(olds, kept), _without(news, kept)
    changed: list[Pair] = []
    for match in _MATCHES:
        if found := match(olds, news):
            changed += found
            olds, news = _without(olds, (old for old, _ in found)), _without(news, (new for _, new in found))
    return PartComparison(before, after, kept, changed, news, olds)


def _without(notes: Iterable[Struck], gone: Iterable[Struck]) -> list[Struck]:
    """Equal notes go only as often as `gone` has them."""
    left = Counter(gone)

    def stays(note: Struck) -> bool:
        if not left.get(note):
            return True
        left[note] -= 1
        return False

    return list(filter(stays, notes))


def _near(olds: list[Struck], news: list[Struck], key: Callable[[Struck], Hashable], reach: int) -> list[Pair]:
    """Notes with one key, each of which is nearer to the other than to any else."""

    def nearest(notes: list[Struck], others: list[Struck]) -> dict[Struck, Struck]:
        groups: dict[Hashable, tuple[list[int], list[Struck]]] = defaultdict(lambda: ([], []))
        for other in others:
            starts, group = groups[key(other)]
            starts.append(other.start)
            group.append(other)
        found = {}
        for note in notes:
            starts, group = groups.get(key(note), ([], []))
            at = bisect_left(starts, note.start)
            distance = min([abs(start - note.start) for start in starts[max(0, at - 1) : at + 1]], default=reach + 1)
            first = bisect_left(starts, note.start - distance)
            if distance <= reach and bisect_right(starts, note.start + distance) == first + 1:
                found[note] = group[first]
        return found

    backward = nearest(news, olds)
    return [(old, new) for old, new in nearest(olds, news).items() if backward.get(new) == old]


_MATCHES: list[Callable[[list[Struck], list[Struck]], list[Pair]]] = [
    lambda olds, news: _unique(olds, news, lambda note: note[:2]),
    lambda olds, news: _near(olds, news, lambda note: note.pitch, NUDGE),
    lambda olds, news: _unique(olds, news, lambda note: (note.start, note[2:])),
    lambda olds, news: _unique(olds, news, lambda note: note.start),
    lambda olds, news: _near(olds, news, lambda note: note[1:], MOVE),
]
"""From the surest to the least sure. What none of them pairs stays an addition or a removal."""
