"""Puts back what Live moves as a side effect of editing: the selection, the playhead and which tracks are armed."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from ..host.tasks import next_tick
from ..liveset.nodes import Kind, alive
from .change import Change
from .permissions import Risk


def may_arm(change: Change) -> bool:
    return change.creates and change.target.kind in (Kind.TRACK, Kind.DEVICE, Kind.CHAIN)


class Poise:
    def __init__(self, song: Any) -> None:
        self._song = song
        self._playhead: Any = None if song.is_playing else song.current_song_time
        self._tracks = [track for track in song.tracks if track.can_be_armed]
        self._armed = [track for track in self._tracks if track.arm]

    @contextlib.contextmanager
    def selection_kept(self, change: Change | None = None) -> Iterator[None]:
        """Around one change only, so that what the user selects between two is left alone."""
        view = self._song.view
        track, scene, clip = view.selected_track, view.selected_scene, view.detail_clip
        device = track.view.selected_device if alive(track) else None
        try:
            yield
        finally:
            if alive(self._song) and not (change and change.navigates):
                if alive(device) and track.view.selected_device != device:
                    view.select_device(device)
                for name, was in (("selected_track", track), ("selected_scene", scene), ("detail_clip", clip)):
                    if alive(was) and getattr(view, name) != was:
                        setattr(view, name, was)

    async def restore(self, changes: Sequence[Change], applied: bool = False) -> None:
        song = self._song
        await next_tick()
        asked = [change.target for change in changes if "arm" in change.target.planned and change.target.exists]
        rearmed = False
        for track in () if self._user_has_armed(changes) else song.tracks:
            # Live arms a new instrument track, and disarms the others for it.
            wanted = track in self._armed
            if node := next((each for each in asked if each.live == track), None):
                wanted = node.planned["arm"] if applied else track.arm
            if track.can_be_armed and track.arm != wanted:
                track.arm, rearmed = wanted, True
        if rearmed:
            await next_tick()
        moved = self._playhead is not None and not song.is_playing and song.current_song_time != self._playhead
        if moved and not any(change.navigates and change.risk is not Risk.VIEW for change in changes):
            song.current_song_time = min(self._playhead, song.song_length)
            await next_tick()

    def _user_has_armed(self, changes: Sequence[Change]) -> bool:
        """A track that the plan neither made nor touched cannot have armed itself."""
        armed = [track for track in self._tracks if alive(track) and track.can_be_armed and track.arm]
        tracks = {node.track for change in changes for node in (change.target, *change.uses)}
        touched = [track.live for track in tracks if track and track.exists]
        return any(track not in self._armed and track not in touched for track in armed)
