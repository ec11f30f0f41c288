"""The notes that sound in a clip or on a track, for reading harmony and rhythm from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..host.crunch import paced
from ..music.harmony import Key, PlacedClip, Status, unroll_steps
from ..music.harmony.scales import SCALES
from ..music.notes import EPSILON, Note
from .address import LOOP, parse_range
from .clips import drum_rack, notes_of, region, span
from .names import title
from .nodes import Kind, Node, Role, SetError

Stretch = tuple[float, float]


@dataclass(frozen=True)
class Part:
    """One Session clip, or Arrangement clips of one track or take lane."""

    owner: Node
    clips: tuple[Node, ...]

    @property
    def in_session(self) -> bool:
        return self.owner.collection == "clip"

    @property
    def extent(self) -> Stretch:
        """In the song, or for a Session clip from its launch to the end of one pass."""
        if self.in_session:
            start, end = span(self.owner)
            return 0, end - start
        if not self.clips:
            raise SetError(f"{title(self.owner)} has no Arrangement clips there. Name a clip, or other bars.")
        return span(self.clips[0])[0], span(self.clips[-1])[1]

    async def placed(self, end: float) -> list[PlacedClip]:
        """A Session clip is launched at 0 and plays until `end`. Muted Arrangement clips are left out."""
        placed = []
        for clip in self.clips:
            (low, high), marker = region(clip), clip.get("start_marker")
            if self.in_session:
                times, marker = (0.0, end), max(low, marker)
            elif (clip.exists or "muted" in clip.planned) and clip.get("muted"):
                continue
            else:
                times = span(clip)
            placed.append(PlacedClip(await notes_of(clip), *times, clip.get("looping"), low, high, marker))
        return placed

    async def notes(self, start: float, end: float) -> list[Note]:
        return await paced(unroll_steps(await self.placed(end), start, end))


def part_of(node: Node, stretch: Stretch | None = None) -> Part:
    """A clip, or the Arrangement clips of a track or take lane."""
    if node.kind is Kind.CLIP:
        return Part(node, (node,))
    clips = node.children("arrangement") if node.kind is Kind.LANE or node.holds_clips else []
    return Part(node, tuple(clip for clip in clips if stretch is None or _sounds_in(clip, stretch)))


def _sounds_in(clip: Node, stretch: Stretch) -> bool:
    start, end = span(clip)
    return start < stretch[1] - EPSILON and stretch[0] + EPSILON < end


def split_range(text: str, song: Node) -> tuple[str, Stretch | None]:
    """Keys/@9-17 as Keys and those bars, since the clips that it names may reach beyond them."""
    match = re.fullmatch(rf"(.+)/\s*@([^@]*\d ?-[^@]+|{LOOP}\s*)", text, re.IGNORECASE)
    return (match[1], parse_range(match[2], song)) if match else (text, None)


def unpitched(owner: Node, clips: Sequence[Node] = ()) -> Status | None:
    """Why no pitches can be read from these clips of a track, if that is so."""
    track = owner.track
    if track is None or track.role is not Role.MIDI:
        return Status.AUDIO
    if any(clip.exists and clip.live.is_recording for clip in clips):
        return Status.RECORDING
    return Status.DRUMS if drum_rack(track) else None


def configured_key(song: Node) -> Key | None:
    """Live's scale setting, which is no evidence of the key. None for a scale that we do not know."""
    name = song.get("scale_name")
    return Key(song.get("root_note"), name.lower()) if name in SCALES else None
