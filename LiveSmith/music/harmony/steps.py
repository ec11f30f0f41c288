"""Long computations as generators, so that Live's thread can pause them about every millisecond."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from heapq import merge
from itertools import islice
from math import isfinite
from operator import attrgetter
from typing import ParamSpec, TypeVar

from ..notes import PITCHES, MusicError, Note

T = TypeVar("T")
P = ParamSpec("P")
Steps = Generator[None, None, T]

MAX_NOTES = 20_000


def finish(steps: Steps[T]) -> T:
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result


def at_once(steps: Callable[P, Steps[T]]) -> Callable[P, T]:
    """The plain form of a computation, for callers that are not on Live's thread."""

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return finish(steps(*args, **kwargs))

    run.__doc__ = steps.__doc__
    return run


def batches(items: Sequence[T], size: int = 200) -> Iterator[Sequence[T]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def check_count(count: int) -> None:
    if count > MAX_NOTES:
        raise MusicError(f"That is more than {MAX_NOTES:,} notes. Choose fewer parts or a shorter passage.")


def audible(notes: Iterable[Note]) -> Steps[list[Note]]:
    """The notes that can sound, in order of time."""
    notes = list(notes)
    check_count(len(notes))
    kept = []
    for batch in batches(notes, 1000):
        if not all(isfinite(note.end) and note.pitch in PITCHES for note in batch):
            raise MusicError("Every note needs a pitch from 0 to 127, and a start and a length in beats.")
        kept += [note for note in batch if not note.mute and note.duration > 0]
        yield
    return (yield from in_time_order(kept))


def in_time_order(notes: Sequence[Note]) -> Steps[list[Note]]:
    """A stable sort that can pause."""
    by_start = attrgetter("start")
    runs = []
    for batch in batches(notes, 2000):
        runs.append(sorted(batch, key=by_start))
        yield
    merged, ordered = merge(*runs, key=by_start), []
    while some := list(islice(merged, 1000)):
        ordered += some
        yield
    return ordered
