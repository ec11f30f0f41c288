"""What the page's visitor, standing for Live's user, can ask. Each public method is `POST /api/NAME`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..host.application import SET_CHANGE_GAP, Application, SetFile
from . import picture
from .picture import Json


def _item(things: Sequence[Any], index: object, noun: str) -> Any:
    if type(index) is not int or not 0 <= index < len(things):
        raise ValueError(f"There is no {noun} {index!r}: there are {len(things)}, numbered from 0.")
    return things[index]


class Commands:
    """A track is its name or its number. A clip is its track with `slot`, or with `clip` in the Arrangement."""

    def __init__(self, live: Application, set_file: SetFile) -> None:
        self._live, self._set_file = live, set_file

    def set(self, revision: int | None = None) -> Json:
        """The Set is left out when it has not changed since `revision`."""
        live, song = self._live, self._live.song
        return {
            "revision": live.world.revision,
            "live": live.world.version_text,
            "message": "".join(live.messages[-1:]),
            "transport": picture.transport(song),
            "set": None if revision == live.world.revision else picture.whole_set(song),
        }

    def clip(self, track: int | str, slot: int | None = None, clip: int | None = None) -> Json:
        found = self._clip(track, slot, clip)
        if found is None:
            raise ValueError("There is no clip there. Name a slot that holds one, or an Arrangement clip.")
        return picture.clip_detail(found)

    def select(self, track: int | str, slot: int | None = None, clip: int | None = None) -> None:
        song, found = self._live.song, self._clip(track, slot, clip)
        with self._live.world.as_user():
            song.view.selected_track = self._track(track)
            if slot is not None:
                song.view.selected_scene = song.scenes[slot]
            if slot is not None or clip is not None:
                view = self._live.world.module.Application.get_application().view
                view.focus_view("Arranger" if slot is None else "Session")
            if found is not None:
                song.view.detail_clip = found

    def rename(self, track: int | str, name: str) -> None:
        with self._live.world.as_user():
            self._track(track).name = name

    def undo(self) -> None:
        if self._live.song.can_undo:
            self._live.song.undo()

    def redo(self) -> None:
        if self._live.song.can_redo:
            self._live.song.redo()

    def play(self) -> None:
        self._live.song.start_playing()

    def stop(self) -> None:
        self._live.song.stop_playing()

    def save_as(self, path: str) -> None:
        """Only the Set's path changes, of which Live tells no listener. Nothing is written."""
        self._live.world.set.file_path = path

    def reopen(self, gap: float = SET_CHANGE_GAP) -> None:
        self._live.open_set(self._set_file, min(max(gap, 0), SET_CHANGE_GAP))

    def _track(self, track: int | str) -> Any:
        tracks = picture.all_tracks(self._live.song)
        if not isinstance(track, str):
            return _item(tracks, track, "track")
        named = [found for found in tracks if found.name == track]
        if len(named) != 1:
            raise ValueError(f"{len(named)} tracks are called {track!r}. Give the track's number.")
        return named[0]

    def _clip(self, track: int | str, slot: int | None, clip: int | None) -> Any:
        if slot is not None:
            return _item(self._track(track).clip_slots, slot, "slot").clip
        return None if clip is None else _item(self._track(track).arrangement_clips, clip, "Arrangement clip")
