"""One probe's run: its scratch tracks, what it saw, and putting the Set back."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from ..tasks import Cancelled, next_tick, until

PATIENCE = 6.0
"""Seconds to wait for a late value. Routing lists have taken over five."""


@dataclass(frozen=True)
class Probe:
    name: str
    steps: Callable[[Trial], Awaitable[None]]
    since: tuple[int, ...] = ()


def _same(expected: object, seen: object, within: float) -> bool:
    if isinstance(expected, list | tuple) and isinstance(seen, list | tuple):
        return len(expected) == len(seen) and all(_same(a, b, within) for a, b in zip(expected, seen, strict=True))
    if isinstance(expected, int | float) and isinstance(seen, int | float):
        return math.isclose(expected, seen, rel_tol=0, abs_tol=within)
    return expected == seen


class Trial:
    def __init__(self, live: Any, song: Any) -> None:
        self.live, self.song = live, song
        self.differences: list[str] = []
        self.remarks: list[str] = []
        self.tidy: Callable[[], Awaitable[None]] | None = None
        """Removes what the probe made outside its scratch tracks."""
        self._tracks: list[Any] = []
        self._kept: list[tuple[Any, str, object]] = []

    def expect(self, what: str, expected: object, seen: object, within: float = 1e-6) -> None:
        if not _same(expected, seen, within):
            self.differences.append(f"{what}: expected {expected!r}, saw {seen!r}.")

    def expect_either(self, what: str, reported: list[object], seen: object) -> None:
        """For behaviour on which reports conflict. Live Smith survives each, and the result says which this is."""
        found = self.remarks if any(_same(one, seen, 1e-6) for one in reported) else self.differences
        found.append(f"{what}: expected {' or '.join(map(repr, reported))}, saw {seen!r}.")

    def note(self, what: str, seen: object) -> None:
        """For behaviour that nobody has settled, where any answer is worth knowing."""
        self.remarks.append(f"{what}: {seen!r}.")

    def expect_error(self, what: str, call: Callable[[], object], kind: type[Exception] = Exception) -> None:
        try:
            call()
        except kind:
            return
        except Exception as error:
            seen = repr(error)
        else:
            seen = "none"
        self.differences.append(f"{what}: expected {'an error' if kind is Exception else kind.__name__}, saw {seen}.")

    async def expect_soon(self, what: str, expected: object, read: Callable[[], object], within: float = 1e-6) -> None:
        await until(lambda: _same(expected, read(), within), PATIENCE)
        self.expect(what, expected, read(), within)

    def keep(self, owner: Any, *names: str) -> None:
        """Have these properties put back afterwards."""
        self._kept += [(owner, name, getattr(owner, name)) for name in names]

    async def track(self, audio: bool = False) -> Any:
        """A scratch track, rid of any devices that the user's default track has."""
        (self.song.create_audio_track if audio else self.song.create_midi_track)(-1)
        track = list(self.song.tracks)[-1]
        self._tracks.append(track)
        for _ in range(len(track.devices)):
            track.delete_device(0)
        await next_tick()
        return track

    def remove(self, track: Any) -> None:
        if track in (tracks := list(self.song.tracks)):
            self.song.delete_track(tracks.index(track))

    async def clip(self, length: float = 4.0) -> tuple[Any, Any]:
        """A scratch track, and a Session clip on it."""
        track = await self.track()
        track.clip_slots[0].create_clip(length)
        await next_tick()
        return track, track.clip_slots[0].clip

    def add_notes(self, clip: Any, *notes: tuple[int, float, float]) -> list[int]:
        specification = self.live.Clip.MidiNoteSpecification
        made = (specification(pitch=pitch, start_time=start, duration=length) for pitch, start, length in notes)
        return list(clip.add_new_notes(tuple(made)))

    async def close_undo_step(self) -> None:
        await next_tick()
        self.song.end_undo_step()
        await next_tick()

    async def run(self, probe: Probe) -> None:
        self.keep(self.song.view, "selected_track", "selected_scene")
        for track in self.song.tracks:
            if track.can_be_armed:
                self.keep(track, "arm")
        try:
            await self._noting_errors("The probe", probe.steps(self))
            await self._noting_errors("Cleaning up", self._clean_up())
        except Cancelled:
            await self._noting_errors("Cleaning up", self._clean_up())
            raise

    async def _noting_errors(self, what: str, work: Awaitable[None]) -> None:
        try:
            await work
        except Exception as error:  # In a Live that differs, any call may raise, and that is the finding.
            self.differences.append(f"{what}: expected no error, saw {error!r}.")

    async def _clean_up(self) -> None:
        await next_tick()
        if self.tidy is not None:
            await self._noting_errors("Cleaning up", self.tidy())
        for track in reversed(self._tracks):
            self.remove(track)
        for owner, name, value in reversed(self._kept):
            if getattr(owner, name) != value:
                setattr(owner, name, value)
        await self.close_undo_step()
