"""`delete`, and the deletion of tracks."""

from dataclasses import dataclass

from ...host.tasks import next_tick
from ...liveset.fingerprint import dependents
from ...liveset.names import listing, tidy
from ...liveset.nodes import Kind, Node, Role, SetError, alive
from ..action import action
from ..change import Change, Journal
from ..clips.drawing import whole_tracks
from ..deletion import delete, deleter, destroy
from ..draft import Draft
from ..permissions import ALL_SCOPES, Risk, members
from ..pictures import Mark
from ..tracks import delete_track


@action(
    "delete",
    "tracks, clips, devices, scenes, locators, or what a pad holds.",
    scopes=ALL_SCOPES,
    risk=Risk.PROTECTED,
    destroys=True,
)
@dataclass(frozen=True)
class Delete:
    at: list[str]

    async def plan(self, draft: Draft) -> list[Change]:
        changes = []
        for node in draft.targets(self.at):
            # What an earlier deletion has taken with it needs none of its own.
            if all(each.kind is Kind.PARAMETER or each in each.siblings for each in node.lineage):
                changes += await delete(draft, node)
        return changes


@deleter(Kind.TRACK)
async def _track(draft: Draft, track: Node) -> list[Change]:
    if track.role is Role.MAIN:
        raise SetError("Main cannot be deleted.")
    family = members(track)
    if track.collection == "tracks" and len(track.siblings) == 1 + len(family):
        raise SetError("Live keeps at least one track. Add another before this step.")
    inside = [member.live for member in family if member.exists]
    linked = [tidy(other.name) for other in await dependents(track) if other not in inside] if track.exists else []
    warning = f"These tracks send to it or are routed with it: {listing(linked, 6)}." if linked else ""
    timeline = await whole_tracks([track, *family], Mark.REMOVED)
    change = await destroy(draft, track, lambda: delete_track(track), warning)
    change.timeline, remove = timeline, change.run
    armed = [each.live for each in (track, *family) if each.exists and each.live.can_be_armed and each.live.arm]

    async def run(journal: Journal) -> None:
        # An instrument that the plan added may have taken the arming, and Undo brings a track back as it was deleted.
        for live in armed:
            if alive(live) and not live.arm:
                live.arm = True
                await next_tick()
        await remove(journal)

    change.run = run
    for member in family:
        draft.remove(member)
    return [change]
