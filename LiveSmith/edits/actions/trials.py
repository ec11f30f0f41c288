"""Comparing instruments on temporary copies of a track, and switching or ending any such trial."""

from dataclasses import dataclass

from ...liveset.names import address
from ...liveset.nodes import Kind, Node, Role, SetError
from .. import trials
from ..action import action
from ..change import Change
from ..deletion import delete
from ..devices.signal import Spot
from ..draft import Draft
from ..permissions import ALL_SCOPES, Risk, Scope
from ..trials import MOST_COPIES, Trial, trial_of
from .devices import add_device, choose


@action(
    "try_instruments",
    "loads each, by plain words, on a muted copy of a MIDI track. The user switches, keeps or discards from the card.",
    scopes=ALL_SCOPES,
    risk=Risk.LOW,
    topic="trials",
    details=f"Up to {MOST_COPIES}. The original is untouched. Nothing is played: the user starts the Arrangement or "
    "launches a scene, and says what they hear. The copies lose automation of the old instrument.",
)
@dataclass(frozen=True)
class TryInstruments:
    at: str
    instruments: list[str]

    async def plan(self, draft: Draft) -> list[Change]:
        track = draft.find(self.at, Kind.TRACK)
        if track.role is not Role.MIDI or not self.instruments:
            raise SetError("It takes a MIDI track, and at least one instrument.")
        changes = []
        # Each copy lands straight after the original, and so before those made earlier.
        for name in reversed(dict.fromkeys(self.instruments)):
            copy = await trials.add_copy(draft, track, (await choose(draft, name, "instrument")).name)
            changes += [copy, *await add_device(draft, Spot(copy.target), name, instrument=True)]
        return changes


def _running(track: Node) -> Trial:
    trial = trial_of(track)
    if not trial.copies:
        raise SetError(f"{address(track)} has no temporary copies, and is not one.")
    return trial


@action(
    "hear",
    "unmutes one temporary copy, or its original, and mutes the others.",
    scopes={Scope.MIXER},
    risk=Risk.LOW,
    topic="trials",
    reshapes=False,
)
@dataclass(frozen=True)
class Hear:
    at: str

    async def plan(self, draft: Draft) -> list[Change]:
        track = draft.find(self.at, Kind.TRACK)
        return trials.hear(_running(track), track)


@action(
    "end_trial",
    "deletes a track's temporary copies and puts its mute back. keep: the copy at `at` stays, and plays instead.",
    scopes=ALL_SCOPES,
    risk=Risk.PROTECTED,
    topic="trials",
)
@dataclass(frozen=True)
class EndTrial:
    at: str
    keep: bool = False

    async def plan(self, draft: Draft) -> list[Change]:
        track = draft.find(self.at, Kind.TRACK)
        trial = _running(track)
        original = trial.original
        if not self.keep:
            changes = (
                [trials.set_mute(original, trial.was_muted)]
                if trials.is_on(original, "mute") != trial.was_muted
                else []
            )
        elif track is original:
            raise SetError("With keep, name the copy to keep. To keep the original, leave keep out.")
        else:
            changes = [*trials.hear(trial, track), trials.adopt(track, trial.copies[track])]
            changes[-1].warning = f"{address(original)} stays in the Set as it was, muted."
        for copy in trial.copies:
            changes += [] if self.keep and copy is track else await delete(draft, copy)
        changes[-1].offers = lambda: trials.offers(original)
        return changes
