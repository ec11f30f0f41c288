"""What the user set a continuation up with, and whether the Set is still as it was then."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...liveset.address import find
from ...liveset.capture import signature
from ...liveset.nodes import Kind, Node, SetError
from ...liveset.selection import node_of
from ...models.messages import Json
from ...store.disk import StoreError
from ...store.fields import typed

MOST_SOURCES, MOST_SECTIONS, MOST_BARS, LONGEST_DIRECTION = 16, 4, 64, 2000


class Outdated(SetError):
    """The buffer no longer fits its sources or its generator."""


@dataclass(frozen=True)
class Source:
    address: str
    title: str
    signature: str


@dataclass(frozen=True)
class Setup:
    id: str
    name: str
    sources: list[Source]
    tempo: float
    meter: list[int]
    bars: int
    capacity: int
    generator: str
    generator_name: str
    configuration: str
    direction: str
    arguments: Json
    start: float
    """Where in the song the next section belongs, in beats."""
    imported: int = 0
    tracks: dict[str, str] = field(default_factory=dict)
    """Where each part went the last time."""

    @classmethod
    def load(cls, stored: Json) -> "Setup":
        try:
            return replace(typed(cls(**stored)), sources=[typed(Source(**each)) for each in stored["sources"]])
        except (KeyError, TypeError) as error:
            raise StoreError("This conversation's continuation.json is damaged, and is left as it is.") from error

    def key(self, number: int) -> str:
        """Marks a section among the artifacts, so that saving it and queueing it are one write."""
        return f"continuation {self.id} {number}"

    async def clips(self, song: Node, known: Sequence[Any]) -> list[Node]:
        """The sources, if they are unchanged. `known` are Live's objects, which outlast a rename but not a restart."""
        if round(song.get("tempo"), 3) != self.tempo:
            raise Outdated(f"The tempo is no longer {self.tempo:g} BPM. Change it back, or set up again.")
        if list(song.meter) != self.meter:
            raise Outdated("The Set's meter has changed. Change it back, or set up again.")
        clips = []
        for place, source in enumerate(self.sources):
            try:
                clip = (node_of(song, known[place]) if known else None) or find(song, source.address, Kind.CLIP)
            except SetError:
                raise Outdated(f"The source {source.title} is gone. Set up again.") from None
            if not clip.get("is_midi_clip") or await signature(clip) != source.signature:
                raise Outdated(f"The source {source.title} has changed. Undo the change, or set up again.")
            clips.append(clip)
        return clips
