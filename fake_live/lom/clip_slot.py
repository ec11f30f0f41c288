"""One cell of the Session grid."""

from __future__ import annotations

from math import inf

from .arrangement import new_audio_clip, new_midi_clip
from .clip import Clip
from .errors import require
from .node import Node


class ClipSlot(Node):
    live = "ClipSlot.ClipSlot"
    clip: Clip | None = None
    has_stop_button: bool = True

    has_clip = property(lambda slot: slot.clip is not None)
    is_group_slot = property(lambda slot: slot.parent.is_foldable)
    controls_other_clips = property(lambda slot: any(member.clip for member in slot.members()))
    color = property(lambda slot: next((clip.color for clip in slot.clips()), None))
    color_index = property(lambda slot: next((clip.color_index for clip in slot.clips()), None))
    is_playing = property(lambda slot: any(clip.is_playing for clip in slot.clips()))
    is_recording = property(lambda slot: any(clip.is_recording for clip in slot.clips()))
    playing_status = property(lambda slot: slot.is_group_slot * (slot.is_playing + slot.is_recording))
    will_record_on_start = property(lambda slot: slot.is_triggered and bool(slot.parent.player.launch.record))

    @property
    def is_triggered(self) -> bool:
        launch = self.parent.player.launch
        return launch is not None and launch.slot is self

    def members(self) -> list[ClipSlot]:
        """The slots that a group's slot stands for."""
        if not self.is_group_slot:
            return []
        index = self.parent.clip_slots.index(self)
        return [track.clip_slots[index] for track in self.parent.descendants() if not track.is_foldable]

    def clips(self) -> list[Clip]:
        return [slot.clip for slot in (self, *self.members()) if slot.clip]

    def _fill(self, clip: Clip) -> Clip:
        require(self.clip is None, "This clip slot already has a clip")
        self.clip = clip
        return clip

    def create_clip(self, length: float) -> Clip:
        return self._fill(new_midi_clip(self, length))

    def create_audio_clip(self, path: str) -> Clip:
        return self._fill(new_audio_clip(self, path))

    def delete_clip(self) -> None:
        require(self.clip, "This clip slot has no clip")
        self.clip = None

    def duplicate_clip_to(self, target: ClipSlot) -> None:
        require(not self.is_group_slot and not target.is_group_slot, "Cannot duplicate from or to a group slot.")
        if self.clip is None:
            raise RuntimeError("Cannot duplicate from empty clip slot.")
        target.parent.require_fit(self.clip)
        target.clip = self.clip.copy(target)

    def fire(self, length: float | None = None, quantization: int | None = None, legato: bool = False) -> None:
        track = self.parent
        require(length is None or not self.clip, "Can only pass record_length to empty slots")
        if not self.clip and (track.armed or track.implicitly_armed):
            track.player.queue(self, quantization, length or inf)
        else:
            self.launch(quantization, legato)

    def launch(self, quantization: int | None = None, legato: bool = False) -> None:
        """As a scene does it, which never starts a recording."""
        for member in self.members():
            member.launch(quantization, legato)
        if quantization is None and self.clip and self.clip.launch_quantization:
            quantization = self.clip.launch_quantization - 1
        if not self.is_group_slot and (self.clip or self.has_stop_button):
            self.parent.player.queue(self, quantization, legato=legato or bool(self.clip and self.clip.legato))

    def stop(self) -> None:
        self.parent.stop_all_clips(True)
