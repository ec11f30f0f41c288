"""A take while it is being recorded, and the clip and file that it leaves."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import TYPE_CHECKING

from .audio_clip import AudioClip
from .audio_files import write_tone
from .clip import Clip
from .levels import input_amplitude
from .midi_clip import MidiClip

if TYPE_CHECKING:
    from .node import Node
    from .track import Track

PRE_ROLL_SECONDS = 0.2
_SHORTEST = 0.01


@dataclass
class Take:
    track: Track
    start: float
    limit: float = inf
    pre_roll: float = 0.0
    beats: float = 0.0
    sound: list[tuple[float, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        folder = self.track.world.project_folder / "Samples" / "Recorded"
        suffix = "wav" if self.track.world.quirks.records_wav else "aif"
        name = "".join(letter for letter in self.track.name if letter.isalnum() or letter in " -")
        self._path = next(path for n in count(1) if not (path := folder / f"{name} {n:04}.{suffix}").exists())

    def run(self, beats: float) -> None:
        beats = min(beats, self.limit - self.beats)
        self.beats += beats
        seconds, level = beats * 60 / self.track.world.set.tempo, input_amplitude(self.track)
        if self.sound and self.sound[-1][1] == level:
            seconds += self.sound.pop()[0]
        self.sound.append((seconds, level))

    def clip(self, parent: Node) -> Clip:
        """What has been recorded so far. The pre-roll lies before the start marker."""
        lead = self.pre_roll * parent.world.set.tempo / 60
        whole = (lead, lead + max(self.beats, _SHORTEST))
        state = {"brace": whole, "marks": whole, "looped": not self.pre_roll, "color_index": self.track.color_index}
        if self.track.has_midi_input:
            return MidiClip(parent, **state)
        file = write_tone(self._path, [(self.pre_roll, 0.0), *(self.sound or [(_SHORTEST, 0.0)])])
        return AudioClip.of(parent, file, warped=True, **state)

    def fill(self, clip: Clip) -> None:
        for name, value in self.clip(clip.parent).saved().items():
            if name in ("brace", "marks", "file", "markers"):
                setattr(clip, name, value)
