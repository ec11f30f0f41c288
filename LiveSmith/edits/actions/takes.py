"""Hearing and promoting takes. Live's duplicate call can copy the comp instead of the take, so it is never used."""

from dataclasses import dataclass
from pathlib import Path

from ...liveset.address import parse_range
from ...liveset.clips import span
from ...liveset.names import label, tidy, title
from ...liveset.nodes import Kind, Node, Role, SetError
from ...liveset.parts import Stretch, part_of
from ...liveset.takes import UNSUPPORTED, has_take_lanes, is_take
from .. import trials
from ..action import action
from ..change import Change
from ..clips.shapes import Shape, shape_of
from ..clips.timeline import row_of
from ..draft import Draft, Place
from ..permissions import ALL_SCOPES, Risk, Scope
from ..tracks import require_thawed, track_of
from .clip_copies import rebuild

Piece = tuple[Node, float, Shape]
"""A take, where in the song the wanted part of it starts, and that part."""


def _source(draft: Draft, text: str) -> Node:
    if not has_take_lanes():
        raise SetError(UNSUPPORTED)
    node = draft.find(text, Kind.LANE, Kind.CLIP)
    if not is_take(node):
        raise SetError(f"{title(node)} is not a take. Name a lane or a clip on one, such as Bass/lane 1/@9.")
    return node


async def _pieces(draft: Draft, source: Node, stretch: Stretch | None = None) -> list[Piece]:
    """Of a take, or those of a lane. They are read before anything is sketched, since that may have to wait."""
    pieces = []
    for take in part_of(source, stretch).clips:
        first, last = span(take)
        start, end = (max(first, stretch[0]), min(last, stretch[1])) if stretch else (first, last)
        path = Path(take.get("file_path")) if track_of(take).role is Role.AUDIO else None
        if path and not await draft.facilities.workers.run(path.is_file, "disk"):
            raise SetError(f"The file of {title(take)} is missing. The user can locate it in Live's File Manager.")
        if start < end:
            pieces.append((take, start, shape_of(take).part(start - first, end - start)))
    if not pieces:
        raise SetError(f"{title(source)} has no take{' in those bars' if stretch else 's'}.")
    return pieces


async def _lay(draft: Draft, pieces: list[Piece], track: Node) -> list[Change]:
    """On the track's main lane, at their own times."""
    return [
        change for take, start, shape in pieces for change in await rebuild(draft, take, Place(track, start), shape)
    ]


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
        pieces = {source: await _pieces(draft, source) for source in sources}
        for source in reversed(sources):
            lane = source if source.kind is Kind.LANE else row_of(source)
            name = " ".join(label(each) for each in dict.fromkeys((lane, source))).capitalize()
            own = tidy(lane.name) if tidy(lane.name).rstrip(" 0123456789") not in ("", "Lane") else ""
            made = await trials.add_copy(draft, track, f"{name}: {own}" if own else name, is_take=True)
            changes += [made, *await _lay(draft, pieces[source], made.target)]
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
        stretch = parse_range(self.bars, draft.song) if self.bars else None
        return await _lay(draft, await _pieces(draft, source, stretch), track)
