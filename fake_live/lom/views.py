"""The selection. None of it is saved or undone."""

from __future__ import annotations

from typing import Any

from .clip import Clip, track_of
from .errors import require, within
from .node import Node, alive


class TrackView(Node):
    live = "Track.Track.View"
    transient = ("device", "is_collapsed", "insert_mode")
    device: Node | None = None
    is_collapsed: bool = False
    insert_mode: int = 0

    @property
    def selected_device(self) -> Node | None:
        if self.device and not self.device.dead and track_of(self.device) is self.parent:
            return self.device
        return next(iter(self.parent.devices), None)

    @selected_device.setter
    def selected_device(self, device: Node | None) -> None:
        self.device = device

    @property
    def device_insert_mode(self) -> int:
        """Live takes a DeviceInsertMode, and answers whether it is the default one."""
        return self.insert_mode == 0

    @device_insert_mode.setter
    def device_insert_mode(self, mode: int) -> None:
        self.insert_mode = within(mode, 0, 2, "Invalid device insert mode")

    def select_instrument(self) -> bool:
        instrument = next((device for device in self.parent.devices if device.type == 1), None)
        if instrument:
            self.world.set.view.select_device(instrument)
        return instrument is not None


class SongView(Node):
    live = "Song.Song.View"
    transient = ("track", "scene", "clip", "selected_chain", "selected_parameter", "draw_mode", "follow_song")
    track: Any = None
    scene: Any = None
    clip: Clip | None = None
    selected_chain: Node | None = None
    selected_parameter: Node | None = None
    draw_mode: bool = False
    follow_song: bool = False

    @property
    def selected_track(self) -> Any:
        return alive(self.track) or (*self.parent.tracks, self.parent.master_track)[0]

    @selected_track.setter
    def selected_track(self, track: Any) -> None:
        self.track = track

    @property
    def selected_scene(self) -> Any:
        return alive(self.scene) or next(iter(self.parent.scenes), None)

    @selected_scene.setter
    def selected_scene(self, scene: Any) -> None:
        self.scene = scene

    @property
    def highlighted_clip_slot(self) -> Any:
        slots = self.selected_track.clip_slots
        return slots[self.parent.scenes.index(self.selected_scene)] if slots else None

    @highlighted_clip_slot.setter
    def highlighted_clip_slot(self, slot: Any) -> None:
        self.track, self.scene = slot.parent, self.parent.scenes[slot.parent.clip_slots.index(slot)]
        self.clip = slot.clip

    @property
    def detail_clip(self) -> Clip | None:
        return alive(self.clip)

    @detail_clip.setter
    def detail_clip(self, clip: Clip | None) -> None:
        require(clip, "The detail clip cannot be set to None")
        self.clip = clip
        self.world.application.view.detail = "Detail/Clip"

    def select_device(self, device: Node, appoint: bool = True) -> None:
        self.track = track_of(device)
        self.track.view.selected_device = device
        if appoint:
            self.parent.appointed_device = device
