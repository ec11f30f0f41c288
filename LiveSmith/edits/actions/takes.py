"""Hearing and promoting takes. Live's duplicate call can copy the comp instead of the take, so it is never used."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import Live

from ...host.tasks import breathe, next_tick
from ...liveset.address import parse_range
from ...liveset.clips import notes_of, pad_names, span
from ...liveset.names import address, label, tidy, title
from ...liveset.nodes import Kind, Node, Role, SetError
from ...liveset.parts import Stretch, part_of
from ...liveset.takes import UNSUPPORTED, has_take_lanes, is_take
from .. import trials
from ..action import action
from ..change import Change, confirm
from ..draft import Draft, Place
from ..notes import change_notes
from ..permissions import ALL_SCOPES, Risk, Scope
from ..properties import set_values
from ..rearrangement import Rearrangement, row_of
from ..shapes import Shape, shape_of
from ..slots import require_thawed, track_of
from ..timeline import import_at, parking, put
from .clip_copies import REBUILT
from .clip_properties import change_shape
from .clips import add_midi_clip

_SOUND = ("name", "gain", "pitch_coarse", "pitch_fine")
SAME_TIME = 0.001
"""Seconds by which two warpings may differ."""


def _source(draft: Draft, text: str) -> Node:
    if not has_take_lanes():
        raise SetError(UNSUPPORTED)
    node = draft.find(text, Kind.LANE, Kind.CLIP)
    if not is_take(node):
        raise SetError(f"{title(node)} is not a take. Name a lane or a clip on one, such as Bass/lane 1/@9.")
    return node


async def _lay(draft: Draft, source: Node, track: Node, stretch: Stretch | None = None) -> list[Change]:
    """Put a take, or those of a lane, on a track's main lane at their own times."""
    changes = []
    for take in part_of(source, stretch).clips:
        first, last = span(take)
        start, end = (max(first, stretch[0]), min(last, stretch[1])) if stretch else (first, last)
        if start < end:
            write = _write_notes if track.role is Role.MIDI else _import_again
            made = await write(draft, take, Place(track, start), shape_of(take).part(start - first, end - start))
            made[0].uses += (take,)
            changes += made
    if not changes:
        raise SetError(f"{title(source)} has no take{' in those bars' if stretch else 's'}.")
    return changes


async def _write_notes(draft: Draft, take: Node, place: Place, shape: Shape) -> list[Change]:
    notes, changes = [replace(note, id=None) for note in await notes_of(take)], add_midi_clip(draft, place, shape.beats)
    clip, changes[-1].warning = changes[-1].target, REBUILT
    changes += [] if shape == shape_of(clip) else [change_shape(clip, "loop", shape)]
    changes += await set_values(clip, {"name": take.name} if take.name else {})
    return [*changes, await change_notes(clip, notes, pad_names(track_of(take)))]


async def _import_again(draft: Draft, take: Node, place: Place, shape: Shape) -> list[Change]:
    row, start, path = place.owner, place.time or 0.0, take.get("file_path")
    if not await draft.facilities.workers.run(Path(path).is_file, "disk"):
        raise SetError(f"The audio file of {title(take)} is missing. The user can locate it in Live's File Manager.")
    edit = Rearrangement(draft.song, draft.step)
    edit.clear(row, start, start + shape.beats)
    clip = edit.add(row, start, shape, name=take.name, is_midi_clip=False, warping=take.get("warping"))

    async def create() -> None:
        await import_at(clip, row.live, path, parking(row.live, start + shape.beats))
        live, model = clip.live, take.live
        if live.warping != model.warping:
            live.warping = model.warping
            await confirm(lambda: live.warping == model.warping, "Live did not switch the copy's warping.")
            await next_tick()
        for name in (*_SOUND, "warp_mode") if model.warping else _SOUND:
            setattr(live, name, getattr(model, name))
        if model.warping:
            await _warp_like(live, model)
        await put(clip, row.live, start, shape)

    edit.make(clip, create)
    text, warning = f"{title(take)} at {address(clip)}", "It is imported again, without its fades or envelopes."
    return [edit.change(clip, text, edit.picture(start, start + shape.beats), warning=warning)]


async def _warp_like(live: Any, model: Any) -> None:
    """Live warps a file as it likes on import, and the wrong warping would play another pass of the recording."""
    wanted = [(marker.sample_time, marker.beat_time) for marker in model.warp_markers]

    def agrees(beat: float) -> bool:
        frames = live.beat_to_sample_time(beat), model.beat_to_sample_time(beat)
        return math.isclose(*frames, abs_tol=SAME_TIME * model.sample_rate)

    own = [(marker.sample_time, marker.beat_time) for marker in live.warp_markers]
    if all(agrees(beat) for _, beat in own + wanted):
        return
    for _, beat in reversed(own[1:]):
        live.remove_warp_marker(beat)
        await breathe()
    # A clip needs one marker at all times, so the first is moved onto the take's grid.
    seconds, beat = own[0]
    live.move_warp_marker(beat, model.sample_to_beat_time(seconds * model.sample_rate) - beat)
    for time, beat in wanted:
        if abs(time - seconds) > SAME_TIME and time <= model.sample_length / model.sample_rate:
            live.add_warp_marker(Live.Clip.WarpMarker(time, beat))
        await breathe()
    if not all(agrees(beat) for _, beat in wanted):
        raise SetError("Live would not warp the copy as the take is. The user can press the lane's speaker button.")


@action(
    "audition_take",
    "puts each lane or take on a temporary copy of its track, and unmutes the first in place of the comp.",
    scopes=ALL_SCOPES,
    risk=Risk.PROTECTED,
    topic="takes",
    details="Where a lane is empty the comp goes on. Nothing is played. The card switches between them; hear does "
    "too, and end_trial returns to the comp. analyze with takes lists and compares them.",
)
@dataclass(frozen=True)
class AuditionTake:
    at: list[str]

    async def plan(self, draft: Draft) -> list[Change]:
        sources = list(dict.fromkeys(_source(draft, text) for text in self.at))
        if len({source.track for source in sources}) != 1:
            raise SetError("Name one or more takes of one track.")
        track, changes = track_of(sources[0]), []
        for source in reversed(sources):
            lane = source if source.kind is Kind.LANE else row_of(source)
            name = " ".join(label(each) for each in dict.fromkeys((lane, source))).capitalize()
            own = tidy(lane.name) if tidy(lane.name).rstrip(" 0123456789") not in ("", "Lane") else ""
            made = await trials.add_copy(draft, track, f"{name}: {own}" if own else name, is_take=True)
            changes += [made, *await _lay(draft, source, made.target)]
        return changes + trials.hear(trials.trial_of(track), made.target)


@action(
    "promote_take",
    "writes a MIDI take, or a lane's takes, into the main lane over the comp; bars narrows it.",
    scopes={Scope.MIDI},
    risk=Risk.PROTECTED,
    topic="takes",
)
@dataclass(frozen=True)
class PromoteTake:
    at: str
    bars: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        source = _source(draft, self.at)
        track = track_of(source)
        if track.role is not Role.MIDI:
            raise SetError("Only MIDI takes can be promoted. The user can select an audio take and press Enter.")
        require_thawed(track)
        return await _lay(draft, source, track, parse_range(self.bars, draft.song) if self.bars else None)
