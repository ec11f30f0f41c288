"""Gives a newly imported audio clip the timing of the clip or the song that its file was made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import Live

from ...liveset.nodes import Node, SetError
from ...liveset.playback import Point, along
from ..change import confirm
from .shapes import TOUCH, Shape, reshape

_SETTINGS = ("gain", "pitch_coarse", "pitch_fine", "warp_mode")
_CLOSEST = 0.01
"""Seconds between markers."""


@dataclass(frozen=True)
class Timing:
    """How a clip played the audio that a new file, such as a stem, was made from."""

    grid: Sequence[Point]
    """Seconds of that file and their beats, from 0. Empty if the clip was not warped."""
    settings: dict[str, float]
    start: float | None = None
    """The song's beat at which the audio began, if it came from the Arrangement."""

    @classmethod
    def of_recording(cls, beats: float, tempo: float, start: float | None) -> "Timing":
        return cls([(0, 0), (beats * 60 / tempo, beats)], {}, start)

    @classmethod
    def of(cls, clip: Node, grid: Sequence[Point]) -> "Timing":
        points: list[Point] = []
        for seconds, beat in grid if clip.get("warping") else ():
            if not points or seconds - points[-1][0] >= _CLOSEST:
                points.append((seconds, beat - grid[0][1]))
        start = grid[0][1] if grid and clip.collection == "arrangement" else None
        return cls(points if len(points) > 1 else [], {name: clip.get(name) for name in _SETTINGS}, start)

    async def give_to(self, live: Any) -> None:
        """There must be room for the clip to grow. Deleting it takes all of this back."""
        live.warping = bool(self.grid)
        await confirm(lambda: live.warping == bool(self.grid), "Live did not switch Warp.")
        for name, value in self.settings.items():
            setattr(live, name, value)
        if self.grid:
            set_warp_markers(live, self.grid)
            beats = self.grid[-1][1]
            await reshape(live, Shape(not live.is_arrangement_clip, 0, beats, 0, beats, beats))


def set_warp_markers(live: Any, grid: Sequence[Point]) -> None:
    """Two of the clip's markers are put where the grid has them, and the rest are added round them."""
    for marker in list(live.warp_markers)[:1:-1]:
        live.remove_warp_marker(marker.beat_time)
    kept = [(marker.sample_time, marker.beat_time) for marker in live.warp_markers][:2]
    moves = [(beat, along(grid, seconds) - beat) for seconds, beat in kept]
    for beat, distance in moves[:: -1 if moves[0][1] > 0 else 1]:
        if abs(distance) > TOUCH:
            live.move_warp_marker(beat, distance)
    rate = live.sample_rate
    inside = [point for point in grid if 0 <= point[0] <= live.sample_length / rate]
    for seconds, beat in inside:
        if all(abs(seconds - other) > 1e-4 for other, _ in kept):
            live.add_warp_marker(Live.Clip.WarpMarker(seconds, beat))
    if any(abs(live.beat_to_sample_time(beat) / rate - seconds) > 0.001 for seconds, beat in inside):
        raise SetError("Live would not take its warp markers. The user can drag the clip instead.")
