"""Take lanes."""

from dataclasses import dataclass

from ...liveset.names import address
from ...liveset.nodes import Kind, SetError
from ..action import action
from ..change import Change, Journal, confirm
from ..draft import Draft
from ..permissions import Risk, Scope
from ..properties import set_values


@action(
    "add_lane",
    "a take lane on a track; add_clip and copy then take Bass/lane 1/@9.",
    scopes={Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    topic="takes",
    details="Needs Live 12.2. Takes need a free range. Only the user can move or delete a take or a lane.",
)
@dataclass(frozen=True)
class AddLane:
    at: str
    name: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        track = draft.place(self.at).owner
        if track.kind is not Kind.TRACK:
            raise SetError("A take lane belongs to a track, so give the track alone.")
        if not hasattr(type(draft.song.live.master_track), "create_take_lane"):
            raise SetError("Take lanes need Live 12.2 or later.")
        lane = draft.create(track, "lanes", name="")
        lane.start_empty("arrangement")

        async def run(journal: Journal) -> None:
            had = len(track.live.take_lanes)
            track.live.create_take_lane()
            journal.lost("added a take lane")
            await confirm(lambda: len(track.live.take_lanes) > had, "Live made no lane.")
            lane.live = track.live.take_lanes[had]

        text, scopes = f"New take lane {address(lane)}", frozenset({Scope.STRUCTURE})
        made = Change(lane, text, scopes, Risk.PROTECTED, run, creates=True, irreversible=True, uses=(track,))
        return [made, *await set_values(lane, {"name": self.name} if self.name else {})]
