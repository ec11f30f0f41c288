"""What edits of every sort need of tracks."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import Live

from ..liveset.names import title
from ..liveset.nodes import Kind, Node, SetError, alive
from .change import Journal


def track_of(node: Node) -> Node:
    return next(each for each in node.lineage if each.kind is Kind.TRACK)


def require_thawed(node: Node) -> None:
    if (track := node.track) and track.exists and track.live.is_frozen:
        raise SetError(f"{title(track)} is frozen. The user must unfreeze it first.")


def delete_track(track: Node) -> None:
    song = track.root.live
    (song.delete_return_track if track.collection == "returns" else song.delete_track)(track.live_index)


@contextlib.contextmanager
def passing_track(journal: Journal, song: Any, make: Callable[[], object]) -> Iterator[Any]:
    """A track that serves one change and is gone when that ends. After a failure the journal removes it."""
    track = spare_track(journal, song, make)
    entry = journal.inverses[-1]
    yield track
    entry.run()
    journal.inverses.remove(entry)


def spare_track(journal: Journal, song: Any, make: Callable[[], object]) -> Any:
    """The journal's last entry removes it."""
    before = list(song.tracks)
    try:
        make()
    except Live.Base.LimitationError:
        raise SetError("This needs a spare track for a moment, and this edition of Live allows no more.") from None
    track = next((each for each in song.tracks if each not in before), None)
    if track is None:
        raise SetError("This needs a spare track for a moment, and Live has made none.")
    keep_until_failure(journal, song, track)
    return track


def keep_until_failure(journal: Journal, song: Any, track: Any) -> None:
    journal.undo(lambda: song.delete_track(list(song.tracks).index(track)) if alive(track) else None, lambda: None)
