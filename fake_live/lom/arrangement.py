"""A row of the Arrangement, a track's own or a take lane, and what a new clip does to those in its way."""

from __future__ import annotations

from typing import TypeVar

from .audio_clip import AudioClip
from .audio_files import read_audio
from .clip import Clip, track_of
from .errors import require, within
from .meter import EPSILON, LAST_BEAT
from .midi_clip import MidiClip
from .node import Node

AnyClip = TypeVar("AnyClip", bound=Clip)
_SLIVER = 0.001


def new_midi_clip(parent: Node, length: float) -> MidiClip:
    track = track_of(parent)
    require(track.has_midi_input, "MIDI clips can only be created on MIDI tracks")
    track.require_thawed()
    require(0 < length <= LAST_BEAT, "Length must be greater than 0")
    song = parent.world.set
    meter = {"signature_numerator": song.signature_numerator, "signature_denominator": song.signature_denominator}
    return MidiClip(parent, brace=(0.0, length), marks=(0.0, length), color_index=track.color_index, **meter)


def new_audio_clip(parent: Node, path: str) -> AudioClip:
    track = track_of(parent)
    require(track.can_be_armed and track.has_audio_input, "Audio clips can only be created on audio tracks")
    track.require_thawed()
    warped = parent.world.quirks.imports_warped
    return AudioClip.of(parent, read_audio(path), warped=warped, color_index=track.color_index)


class Lane(Node):
    arrangement_clips: tuple[Clip, ...] = ()

    def create_midi_clip(self, start: float, length: float) -> MidiClip:
        return self.paste(new_midi_clip(self, length), start, length)

    def create_audio_clip(self, path: str, start: float) -> AudioClip | None:
        clip = new_audio_clip(self, path)
        self.paste(clip, start, clip.length * clip.beats_per_unit)
        return clip if self.world.version >= (12, 2) else None

    def overlapping(self, start: float, end: float) -> list[Clip]:
        return [
            clip for clip in self.arrangement_clips if clip.span[0] < end - EPSILON and start + EPSILON < clip.span[1]
        ]

    def paste(self, clip: AnyClip, start: float, length: float) -> AnyClip:
        within(start, 0, LAST_BEAT, "Time is out of range")
        require(not track_of(self).is_recording, "Cannot create a clip on a track that is being recorded into")
        self.overwrite(clip, start, start + length)
        if not self.world.set.playing:
            self.world.set.playhead = start
        return clip

    def overwrite(self, new: Clip, start: float, end: float) -> None:
        hit = self.overlapping(start, end)
        clips = [clip for clip in self.arrangement_clips if clip not in hit]
        for clip in hit:
            first, last = clip.span
            head, tail = start - first > EPSILON, last - end > EPSILON
            if tail and (not head or self.world.quirks.split_keeps_tail):
                clips.append(_remainder(clip.copy(self) if head else clip, end, last))
            if head:
                clips.append(_remainder(clip, first, start))
        vars(new)["span"] = (start, end)
        self.arrangement_clips = tuple(sorted((*clips, new), key=lambda clip: clip.span))


def _remainder(clip: Clip, start: float, end: float) -> Clip:
    clip.trim(start, end)
    if end - start < _SLIVER:
        clip.span = (start, start)
    return clip


class TakeLane(Lane):
    live = "TakeLane.TakeLane"
    name: str = "Lane"
