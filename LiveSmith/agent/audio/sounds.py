"""From what the model names, a clip, an attachment or an artifact, to a file and the seconds of it that are meant."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...edits.clips.timing import Timing
from ...extensions.helper.link import Helper, Progress
from ...liveset.address import find_all, parse_range
from ...liveset.names import address, bar, listing, title
from ...liveset.nodes import Kind, Node, Role, SetError
from ...liveset.parts import Stretch, part_of, split_range
from ...liveset.playback import Playback, Point, along, in_own_time, in_song
from ...liveset.selection import selected
from ...models.messages import Json
from ...music.notes import quote
from ...music.time import Meter, clock
from ...workshop import Refusal, Workshop
from ..conversation import Conversation
from ..library.materials import is_ref, material, timing_of

MOST_SOUNDS = 12
_TIME = r"(?:([0-9]{1,4}):)?([0-9]{1,6}(?:\.[0-9]{1,6})?) ?(s|secs?|seconds?)?"
_TIMES = re.compile(rf"{_TIME} ?(?:-|\u2013|to) ?{_TIME}")


@dataclass(frozen=True)
class Sound:
    name: str
    """As the model could name it again."""
    path: Path
    spans: tuple[Stretch, ...] = ()
    """Seconds of the file, joined end to end. Empty for all of it."""
    grid: tuple[Point, ...] = ()
    """Seconds into the sound and the beat there, if it has beats: the song's for an Arrangement range."""
    clip: Node | None = None
    meter: Meter | None = None
    """That of its grid."""
    timing: Timing | None = None
    """For all of a recording or a stem, how that lay in the Set."""

    @property
    def arguments(self) -> Json:
        """For a job that opens it with `Audio.of`."""
        return {"path": str(self.path), "spans": self.spans, "name": self.name}

    def beat_at(self, seconds: float) -> float | None:
        return along(self.grid, min(seconds, self.grid[-1][0] - 1e-9)) if self.grid else None


class Stored(str):
    """In a step, a ref with the sound that it means. No JSON can give one, so no model can."""

    sound: Sound

    def __str__(self) -> str:
        return self


async def sounds(conversation: Conversation, song: Node, at: str = "", bars: str = "") -> list[Sound]:
    """`at` is a ref, a clip, or a track's clips in a range; by default the displayed clip.

    `bars` is a clip's own bars or a track's, as "9-17", or a time in the file, as "0:30-1:00". It may follow `at`
    after an @.
    """
    head, _, tail = at.rpartition("@")
    if head and (_seconds(tail) or is_ref(head.rstrip("/ "))):
        at, bars = head.rstrip("/ "), tail
    if is_ref(at):
        try:
            return [await _stored(conversation, at, bars)]
        except Refusal:
            if not any(track.name.casefold() == at.strip().casefold() for track in song.all_tracks):
                raise
    name, stretch = split_range(at, song)
    nodes = find_all(song, name, Kind.CLIP, Kind.TRACK, Kind.LANE) if at else [_displayed(song)]
    return await played_by(nodes, at, stretch, bars)


async def played_by(nodes: Sequence[Node], at: str, stretch: Stretch | None, bars: str = "") -> list[Sound]:
    """Of clips, tracks or take lanes, which `at` names in messages. `stretch` is in the song's beats."""
    times = _seconds(bars)
    if bars and not times and not stretch and nodes[0].kind is not Kind.CLIP:
        stretch = parse_range(bars, nodes[0].root)
    with_files = [node for node in nodes if node.track and node.track.role is Role.AUDIO]
    clips = [clip for node in with_files or nodes for clip in _audible(node, stretch)]
    if not clips:
        raise SetError(f"{quote(at)} has no audio clips in the Arrangement there. Name a Session clip by its slot.")
    if len(clips) > MOST_SOUNDS:
        raise SetError(f"That is {len(clips)} clips, and the limit is {MOST_SOUNDS}. Choose fewer bars.")
    return [await _played(clip, stretch, bars, times) for clip in clips]


async def sound(conversation: Conversation, song: Node, at: str = "", bars: str = "") -> Sound:
    found = await sounds(conversation, song, at, bars)
    if len(found) > 1:
        raise SetError(f"That is several clips. Name one of: {listing(each.name for each in found)}.")
    return found[0]


async def write_wav(shop: Workshop, source: Sound, progress: Progress | None = None, **form: Any) -> tuple[Path, Json]:
    """A scratch file for `Files.keep`, and what it holds. helper/jobs/wav.py lists both, and the `form`."""
    target = await shop.files.scratch(".wav")
    return target, await shop.part(Helper).call("wav", {**source.arguments, **form, "to": str(target)}, progress)


async def seconds_in(shop: Workshop, path: Path) -> float:
    """By its header, with no need of the helper. Raises OSError or Unreadable."""
    headers = await shop.load("...documents.sound", __package__)

    return float((await shop.workers.run(lambda: headers.measure_file(path, path.suffix[1:].lower()), "disk")).seconds)


def _seconds(text: str) -> Stretch | None:
    """Bare numbers are bars, so a time has a colon or a unit."""
    match = _TIMES.fullmatch(text.strip().lower())
    if not match or not any(match.group(1, 3, 4, 6)):
        return None
    start, end = (60 * int(match[first] or 0) + float(match[first + 1]) for first in (1, 4))
    if start >= end:
        raise SetError(f'{quote(text)} does not end after it starts. Write a time such as "0:30-1:00".')
    return start, end


def _timed(name: str, times: Stretch) -> str:
    return f"{name}@{clock(times[0])}-{clock(times[1])}"


async def _stored(conversation: Conversation, ref: str, bars: str) -> Sound:
    found, times = await material(conversation, ref, "audio"), _seconds(bars)
    if bars and not times:
        raise SetError(f'{found.ref} is a file, so it has no bars. Give a time, such as "0:30-1:00".')
    path = conversation.shop.files.locate(found.file.path)
    name = _timed(found.ref, times) if times else found.ref
    timing = None if times else await timing_of(conversation, found.ref)
    return Sound(f"{name} ({found.name})", path, (times,) if times else (), timing=timing)


def _displayed(song: Node) -> Node:
    if clip := selected(song, "clip"):
        return clip
    raise SetError("No clip is displayed. Name an audio clip, an attachment or an artifact.")


def _audible(node: Node, stretch: Stretch | None) -> list[Node]:
    if node.kind is Kind.TRACK and node.role is not Role.AUDIO:
        raise SetError(f"{title(node)} is not an audio track, so it has no audio file. Use record for its sound.")
    clips = part_of(node, stretch).clips
    if node.kind is not Kind.CLIP:
        return [clip for clip in clips if not clip.get("is_midi_clip") and not clip.get("muted")]
    if node.get("is_midi_clip"):
        raise SetError(f"{title(node)} is a MIDI clip, so it has no audio file. Use record on its track.")
    return list(clips)


async def _played(clip: Node, stretch: Stretch | None, bars: str, times: Stretch | None) -> Sound:
    if clip.live.is_recording:
        raise SetError(f"{title(clip)} is still being recorded. Try again when that has ended.")
    name = address(clip)
    if not (path := clip.get("file_path")):
        raise SetError(f"The file of {name} is missing.")
    if times:
        name, playback = _timed(name, times), Playback((times,), ())
    elif bars and not stretch:
        name, playback = f"{name}, its bars {bars}", await in_own_time(clip, parse_range(bars, clip))
    elif clip.collection == "arrangement":
        playback = await in_song(clip, stretch)
        if stretch and clip.parent:
            first, last = (bar(clip.root, playback.grid[end][1]) for end in (0, -1))
            name = f"{address(clip.parent)}/@{first}-{last}"
    elif stretch:
        raise SetError(f"{title(clip)} is a Session clip, so it lies in no bars of the song. Leave out the @ range.")
    else:
        playback = await in_own_time(clip)
    return Sound(name, Path(path), playback.spans, playback.grid, clip, clip.meter)
