"""The Set as the steps planned so far would leave it."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..host.workers import Workers
from ..liveset import address
from ..liveset.address import Unfinished
from ..liveset.library import Library
from ..liveset.names import title
from ..liveset.nodes import Kind, Node, NotYet, SetError, read_set
from ..music.notes import MusicError
from ..music.time import parse_length, parse_position
from ..workshop import Workshop
from .clips.timing import Timing
from .tracks import require_thawed

LAST_BEAT = 1_576_800
MOST_TARGETS = 2000
DEEPEST = 16


@dataclass(frozen=True)
class Facilities:
    """What actions may use besides the Set."""

    workers: Workers
    library: Library
    shop: Workshop


@dataclass(frozen=True)
class Place:
    """Where a clip is to go: a slot, a time on a track or take lane, or a track alone for its first free slot."""

    owner: Node
    time: float | None = None


def require_in_arrangement(text: str, *times: float) -> None:
    if not all(0 <= time <= LAST_BEAT for time in times):
        raise SetError(f'"{text}" is outside the Arrangement, which starts at bar 1.')


class Draft:
    def __init__(self, song: Any, facilities: Facilities) -> None:
        self.song = read_set(song)
        self.facilities = facilities
        self.step = 0
        self.found: list[Node] = []
        """What the current step has looked up."""
        self.awaited: dict[Path, Timing | None] = {}
        """Files that the plan itself will put in place."""
        self._anchors: dict[tuple[int, str], Node] = {}
        self._bindings: dict[tuple[object, ...], list[Node] | Unfinished] = {}

    def find_all(self, text: str, *kinds: Kind) -> list[Node]:
        """A step that is planned a second time, once its objects exist, finds the ones that it found before."""
        key = (self.step, text, kinds)
        bound = self._bindings.get(key)
        if not isinstance(bound, list):
            start, rest = (bound.node, bound.rest) if bound else self._anchored(text)
            try:
                self._bindings[key] = bound = address.find_all(start, rest, *kinds)
            except Unfinished as unfinished:
                # An address for many may stop at its first unfinished branch, so it starts again from the top.
                if "*" not in text:
                    self._bindings[key] = unfinished
                self.found.append(unfinished.node)
                raise
        self.found += bound
        return bound

    def anchor(self, text: str) -> list[Node]:
        """What an address names, as far as it leads now. A step that is planned late starts from there again,
        whatever the steps after it have renamed or renumbered on the draft."""
        parts, found = text.split("/"), []
        for size in range(1, min(len(parts), DEEPEST) + 1):
            with contextlib.suppress(NotYet, SetError, MusicError):
                found = address.find_all(self.song, prefix := "/".join(parts[:size]))
                if len(found) == 1 and found[0].kind is Kind.TRACK:
                    self._anchors[self.step, prefix] = found[0]
        return found

    def _anchored(self, text: str) -> tuple[Node, str | None]:
        for (step, prefix), track in reversed(self._anchors.items()):
            if step == self.step and f"{text}/".startswith(f"{prefix}/"):
                return track, text[len(prefix) + 1 :] or None
        return self.song, text

    def find(self, text: str, *kinds: Kind) -> Node:
        return address.only(self.find_all(text, *kinds), text)

    def targets(self, texts: Iterable[str], *kinds: Kind) -> list[Node]:
        found = list(dict.fromkeys(node for text in texts for node in self.find_all(text, *kinds)))
        if not 0 < len(found) <= MOST_TARGETS:
            raise SetError(f"It must name from 1 to {MOST_TARGETS} objects, and names {len(found)}.")
        return found

    def place(self, text: str) -> Place:
        owner, at, position = text.rpartition("@")
        if at and owner.rstrip().endswith("/"):
            place = Place(self.find(owner.rstrip()[:-1], Kind.TRACK, Kind.LANE), self.position(position))
        else:
            place = Place(self.find(text, Kind.TRACK, Kind.SLOT))
        track = place.owner.track
        if track is None or not track.holds_clips:
            raise SetError(f"{title(place.owner)} cannot hold clips: only MIDI and audio tracks do.")
        require_thawed(track)
        return place

    def position(self, text: str) -> float:
        beats = parse_position(text, self.song.meter)
        require_in_arrangement(text, beats)
        return beats

    def length(self, text: str) -> float:
        return parse_length(text, self.song.meter)

    def create(self, parent: Node, collection: str, index: int | None = None, **planned: Any) -> Node:
        """Sketch an object that this step makes. `planned` gives the properties that later steps may read."""
        node = parent.sketch(collection, index, **planned)
        node.made_by = self.step
        return node

    def remove(self, node: Node) -> None:
        """Later steps no longer find it, and it has no address from here on."""
        node.siblings.remove(node)
