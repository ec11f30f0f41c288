"""What one track plays in the Session: quantised launches and stops, and recording into a slot."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

from .meter import EPSILON
from .recording import Take

if TYPE_CHECKING:
    from .clip_slot import ClipSlot
    from .track import Track


@dataclass
class Launch:
    slot: ClipSlot | None
    """None is the track's own stop button."""
    wait: float
    record: float | None = None
    """How many beats to record."""
    legato: bool = False
    """Carry on from where the clip before it had got to."""


class Player:
    def __init__(self, track: Track) -> None:
        self.track = track
        self.slot: ClipSlot | None = None
        self.launch: Launch | None = None
        self.take: Take | None = None
        self.started = self.played = 0.0

    def queue(
        self, slot: ClipSlot | None, quantization: int | None, record: float | None = None, legato: bool = False
    ) -> None:
        """Nothing shows until the next tick."""
        song = self.track.world.set
        grid = song.launch_grid(song.clip_trigger_quantization if quantization is None else quantization)

        def trigger() -> None:
            self.launch = Launch(slot, song.wait_for(grid), record, legato)
            if slot and (slot.clip or record):
                song.start_for_launch()

        self.track.world.later(trigger)

    def run(self, beats: float) -> None:
        if self.slot and (self.slot.dead or not self.slot.clip):
            self.slot = self.take = None
        if launch := self.launch:
            wait = launch.wait if self.track.world.set.playing else 0.0
            launch.wait -= beats
            if wait <= beats + EPSILON:
                self._play(wait)
                self._begin(launch, self.track.world.set.playhead + wait)
                beats = max(beats - wait, 0.0)
        self._play(beats)

    def _begin(self, launch: Launch, time: float) -> None:
        self.end_take()
        slot, self.launch = launch.slot, None
        if slot and not slot.dead and not slot.clip and launch.record:
            self.take = Take(self.track, time, launch.record)
            slot.clip = self.take.clip(slot)
        was_playing, self.slot = self.slot, slot if slot and slot.clip and not slot.dead else None
        self.started, self.played = time, self.played if launch.legato and was_playing else 0.0
        if self.slot or was_playing or self.track.arrangement_clips:
            self.track.overridden = True

    def _play(self, beats: float) -> None:
        clip = self.slot and self.slot.clip
        if not clip or not beats:
            return
        self.played += beats
        if self.take:
            self.take.run(beats)
            if self.take.beats >= self.take.limit - EPSILON:
                self.end_take()
        elif self.played >= (inf if clip.looped else clip.length * clip.beats_per_unit):
            self.slot = None

    def end_take(self) -> None:
        if self.take and self.slot and self.slot.clip:
            self.take.fill(self.slot.clip)
        self.take = None

    def halt(self) -> None:
        self.end_take()
        self.slot = self.launch = None
