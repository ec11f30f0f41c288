"""Adding tracks."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ...liveset.names import address, fold, tidy
from ...liveset.nodes import Kind, Node, Role, SetError
from ..action import action
from ..arguments import Values
from ..change import Change, Journal, confirm
from ..devices.signal import Spot
from ..draft import Draft
from ..permissions import ALL_SCOPES, Risk, Scope
from ..properties import set_values
from ..tracks import delete_track
from .appearance import name_warning, named, own_name
from .devices import add_device


def add_track(draft: Draft, role: Role, name: str, after: Node | None = None, first: bool = False) -> Change:
    """With no name, an ordinary track keeps the one that Live gives it."""
    if ((after or first) and role is Role.RETURN) or (after and after.collection != "tracks"):
        raise SetError("Return tracks always go last, and other tracks before them. Leave out `after`.")
    collection = "returns" if role is Role.RETURN else "tracks"
    index = after.siblings.index(after) + 1 if after else 0 if first else None
    track = draft.create(draft.song, collection, index, role=role, is_empty=True, name="")
    track.planned["name"] = own = own_name(track, tidy(name))
    if not own and role is Role.RETURN:
        raise SetError("Give the track a name.")
    track.start_empty("devices", "arrangement", "lanes")

    async def run(journal: Journal) -> None:
        journal.created(track, _create(draft.song.live, role, after, first), lambda: delete_track(track))
        if own:
            track.live.name = own
            await confirm(lambda: named(track, own), "Live did not take the name.")

    place = f" after {address(after)}" if after else ""
    return Change(
        track,
        f"New {'MIDI' if role is Role.MIDI else role} track {address(track)}{place}",
        frozenset({Scope.STRUCTURE}),
        Risk.LOW,
        run,
        creates=True,
        warning=name_warning(track, own),
    )


def _create(song: Any, role: Role, after: Node | None, first: bool) -> Any:
    if role is Role.RETURN:
        song.create_return_track()
        return song.return_tracks[len(song.return_tracks) - 1]
    index = after.live_index + 1 if after else 0 if first else len(song.tracks)
    (song.create_midi_track if role is Role.MIDI else song.create_audio_track)(index if after or first else -1)
    return song.tracks[index]


@action(
    "add_track",
    "devices as for add_device; further keys as for set.",
    scopes=ALL_SCOPES,
    risk=Risk.LOW,
    details='After "track 0" puts it first. An empty name keeps the one that Live gives it.',
)
@dataclass(frozen=True)
class AddTrack:
    name: str
    kind: Literal["midi", "audio", "return"] = "midi"
    after: str = ""
    instrument: str = ""
    devices: list[str] = field(default_factory=list)
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        first = fold(self.after) in ("track 0", "track #0")
        after = draft.find(self.after, Kind.TRACK) if self.after and not first else None
        change = add_track(draft, Role(self.kind), self.name, after, first)
        changes, spot = [change], Spot(change.target)
        if self.instrument:
            changes += await add_device(draft, spot, self.instrument, instrument=True)
        for name in self.devices:
            changes += await add_device(draft, spot, name)
        return changes + await set_values(change.target, self.values)
