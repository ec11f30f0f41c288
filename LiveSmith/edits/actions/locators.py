"""Locators."""

from dataclasses import dataclass

from ...liveset.names import bar, tidy, title
from ...liveset.nodes import Kind, Node, SetError
from ..action import action
from ..change import Change, Journal
from ..clips import locators
from ..clips.drawing import Drawing
from ..clips.locators import Relocation
from ..deletion import deleter
from ..draft import Draft
from ..permissions import Risk, Scope
from ..relocation import MOVERS, Destination, relocates


def _position(draft: Draft, text: str) -> float:
    return draft.position(text.strip().removeprefix("locator").strip().removeprefix("@"))


def _change(song: Node, relocation: Relocation, text: str, before: str | None, after: str | None) -> Change:
    async def run(journal: Journal) -> None:
        await locators.apply(journal, song, [relocation])

    times = [time for time in (relocation.old, relocation.new) if time is not None]
    return Change(
        song,
        text,
        frozenset({Scope.STRUCTURE}),
        Risk.PROTECTED if relocation.new is None else Risk.LOW,
        run,
        before=before,
        after=after,
        warning=locators.pause_warning(song, [relocation]),
        irreversible=relocation.is_final,
        uses=(relocation.node,),
        timeline=Drawing(song).picture(min(times), max(times), [relocation]),
    )


@action("add_locator", "at a bar.", scopes={Scope.STRUCTURE}, risk=Risk.LOW, details="One that is there is renamed.")
@dataclass(frozen=True)
class AddLocator:
    at: str
    name: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        song, time = draft.song, _position(draft, self.at)
        before = cue.name if (cue := locators.locator_at(song, time)) else None
        relocation = locators.name_place(draft, time, tidy(self.name))
        text = f"{'Locator' if cue else 'New locator'} at bar {bar(song, time)}"
        return [_change(song, relocation, text, before, relocation.name)]


@relocates(MOVERS, Kind.LOCATOR)
async def _move(draft: Draft, cue: Node, destination: Destination) -> list[Change]:
    song, time = draft.song, _position(draft, destination.to)
    if (other := locators.locator_at(song, time)) and other is not cue:
        raise SetError(f"{title(other)} is there already. Move or delete it first.")
    text, before = f'Move locator "{tidy(cue.name)}"', f"bar {bar(song, cue.get('time'))}"
    return [_change(song, locators.relocate(draft, cue, time), text, before, f"bar {bar(song, time)}")]


@deleter(Kind.LOCATOR)
async def _delete(draft: Draft, cue: Node) -> list[Change]:
    text = f"Delete {title(cue)}"
    return [_change(draft.song, locators.relocate(draft, cue, None), text, None, None)]
