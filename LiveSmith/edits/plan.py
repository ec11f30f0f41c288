"""A plan: its steps checked and bound to objects, before anything is changed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from ..host.tasks import breathe
from ..liveset.nodes import Kind, Node, NotYet, SetError
from ..music.notes import MusicError
from . import actions  # noqa: F401  # Importing them fills the register.
from .action import Action, Definition, parse_step
from .arguments import Json
from .change import Change
from .draft import Draft, Facilities
from .offers import Offers
from .permissions import Permissions, Risk, scope_of

MOST_CHANGES = 5000
MOST_FAULTS = 5


class State(StrEnum):
    PENDING = auto()
    RUNNING = auto()
    APPLIED = auto()
    CANCELLED = auto()
    FAILED = auto()
    PARTIAL = auto()
    REVERTED = auto()


@dataclass
class Step:
    changes: list[Change]
    needs: list[int] = field(default_factory=list)
    """Earlier steps whose objects it uses."""
    skipped: bool = False


@dataclass
class Plan:
    title: str
    source: Sequence[Json]
    steps: list[Step]
    state: State = State.PENDING
    message: str = ""
    offers: dict[str, Offers] = field(default_factory=dict)
    """By their titles."""

    @property
    def changes(self) -> list[Change]:
        return [change for step in self.steps if not step.skipped for change in step.changes]

    @property
    def risk(self) -> Risk:
        return max((change.risk for change in self.changes), default=Risk.VIEW)


async def prepare(song: Any, facilities: Facilities, source: Sequence[Json], skip: Collection[int] = ()) -> list[Step]:
    parsed = _validate(source)
    draft = Draft(song, facilities)
    steps: list[Step] = []
    renamed: dict[Node, int] = {}
    movers: dict[Node, int] = {}
    blind, total = False, 0
    for index, (definition, action) in enumerate(parsed):
        if index in skip:
            steps.append(Step([], skipped=True))
            continue
        draft.step, draft.found = index, []
        try:
            if blind:
                raise NotYet(draft.song)
            changes = await action.plan(draft)
        except NotYet as waiting:
            changes = [_deferred(draft, definition, action, source[index], waiting.node)]
            # What such a step adds or removes is unknown, so no later step can be planned ahead either.
            blind = blind or definition.reshapes
        except (SetError, MusicError, RuntimeError) as error:
            raise SetError(f"Step {index + 1} ({definition.name}): {error}") from error
        used = {each for node in _involved(draft.found, changes) for each in node.lineage}
        makers = {node.made_by for node in used} | {renamed.get(node) for node in draft.found}
        makers |= {movers.get(node) for node in used}
        movers |= {node: index for node in used if node.moved_by == index}
        needs = range(index) if draft.song in _uses(changes) and blind else makers
        steps.append(Step(changes, sorted(need for need in needs if need is not None and need != index)))
        renamed |= {c.target: index for c in changes if c.target.exists and c.target.name != _live_name(c.target)}
        if (total := total + len(changes)) > MOST_CHANGES:
            raise SetError(f"The plan makes more than {MOST_CHANGES} changes. Send it in parts.")
        await breathe()
    return steps


def check_scope(changes: Sequence[Change], permissions: Permissions) -> None:
    for change in changes:
        if objection := permissions.objection(change.scopes, change.risk):
            raise SetError(f"{change.text} is not allowed: {objection}. Only the user can change that, under Scope.")


def in_running_order(changes: Sequence[Change]) -> list[Change]:
    """What has no inverse runs as late as it can, so that a failure elsewhere finds nothing lost."""
    kept: list[Change] = []
    postponed: list[Change] = []
    needed: set[object] = set()
    for change in reversed(changes):
        touched = set(_footprint(change))
        if change.irreversible and not needed & (touched | {change.target.root}) and change.target.root not in touched:
            postponed.append(change)
        else:
            kept.append(change)
            needed |= touched
    return kept[::-1] + postponed[::-1]


def _footprint(change: Change) -> Iterator[object]:
    """A track's clips share its slots and its time, and its devices share their places."""
    for node in (change.target, *change.uses):
        if node.kind in (Kind.SLOT, Kind.LANE, Kind.CLIP):
            yield node.track, "clips"
        elif node.kind in (Kind.DEVICE, Kind.CHAIN, Kind.PAD) or node.collection == "parameters":
            yield node.track, "devices"
        elif node in change.uses:
            yield from (node, (node, "clips"), (node, "devices"))
        elif node.kind is not Kind.SONG:
            yield node


def _validate(source: Sequence[Json]) -> list[tuple[Definition, Action]]:
    """Faults of form are reported together, to save the model a round trip for each."""
    parsed, faults = [], []
    for number, step in enumerate(source, 1):
        try:
            parsed.append(parse_step(step))
            if parsed[-1][0].alone and len(source) > 1:
                raise SetError(f"{parsed[-1][0].name} must be the only step of its plan.")
        except SetError as error:
            faults.append(f"Step {number}: {error}")
    if faults or not parsed:
        raise SetError("\n".join(faults[:MOST_FAULTS]) or "A plan needs at least one step.")
    return parsed


def _uses(changes: Sequence[Change]) -> list[Node]:
    return [node for change in changes for node in change.uses]


def _involved(found: list[Node], changes: Sequence[Change]) -> list[Node]:
    nodes = found + _uses(changes) + [change.target for change in changes]
    return nodes + [each.scene for node in nodes for each in node.lineage if each.scene]


def _live_name(node: Node) -> str:
    return node.name if "name" not in node.planned else str(node.live.name)


def _deferred(draft: Draft, definition: Definition, action: Action, step: Json, within: Node) -> Change:
    """A stand-in that shows the step as it was asked, and plans it when its turn comes."""
    index = draft.step

    async def expand() -> list[Change]:
        draft.step = index
        return await action.plan(draft)

    known = within.kind is not Kind.SONG and not definition.reshapes
    asked = ", ".join(f"{key} {value}" for key, value in step.items() if key not in ("do", "at"))
    where = step.get("at", "")
    where = ", ".join(map(str, where)) if isinstance(where, list) else where
    return Change(
        within,
        f"{definition.name.replace('_', ' ').capitalize()} {where}".strip(),
        frozenset({scope_of(within)}) if known else definition.scopes,
        definition.risk,
        after=asked[:300] or None,
        uses=tuple(draft.found) if known else (draft.song,),
        expand=expand,
    )
