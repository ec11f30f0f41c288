"""A plan: its steps checked and bound to objects, before anything is changed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from ..host.tasks import breathe
from ..liveset.nodes import Kind, Node, NotYet, SetError, asking_live
from ..liveset.outline import is_recording
from ..music.notes import MusicError
from . import actions  # noqa: F401  # Importing them fills the register.
from .action import Action, Definition, parse_step
from .arguments import Json
from .change import Change
from .draft import Draft, Facilities
from .needs import Needs
from .offers import Offers
from .permissions import Permissions, Risk, Scope, scope_of
from .poise import may_arm
from .project import copies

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
    draft, needs = Draft(song, facilities), Needs()
    steps: list[Step] = []
    clouded: set[Node] = set()
    """What steps that could not be planned ahead may add to or remove from."""
    total = 0
    for index, (definition, action) in enumerate(_validate(source)):
        if index in skip:
            steps.append(Step([], skipped=True))
            continue
        draft.step, draft.found = index, []
        try:
            with asking_live():
                first = copies(draft, source[index])
                changes = await _plan_step(draft, definition, action, source[index], clouded)
        except (SetError, MusicError) as error:
            raise SetError(f"Step {index + 1} ({definition.name}): {error}") from error
        steps.append(Step(first + changes if changes else [], needs.of(index, draft.found, changes)))
        if (total := total + len(changes)) > MOST_CHANGES:
            raise SetError(f"The plan makes more than {MOST_CHANGES} changes. Send it in parts.")
        await breathe()
    check_takes(song, [change for step in steps for change in step.changes])
    return steps


async def _plan_step(
    draft: Draft, definition: Definition, action: Action, step: Json, clouded: set[Node]
) -> list[Change]:
    within = draft.song
    try:
        if not clouded or not (definition.reshapes or clouded & _tracks(_mentioned(draft, step))):
            return await action.plan(draft)
    except NotYet as waiting:
        within = waiting.node
    except SetError:
        if not clouded:
            raise
    mentioned = _mentioned(draft, step)
    if clouded and definition.destroys and not all(node.is_new for node in mentioned):
        raise SetError("An earlier step cannot be previewed, and so neither can this deletion. Put it first.")
    in_new_rack = mentioned and all(node.is_new and scope_of(node) is Scope.DEVICES for node in mentioned)
    if definition.reshapes and (clouded or not in_new_rack):
        clouded |= _tracks(mentioned) or set(draft.song.all_tracks)
    return [_deferred(draft, definition, action, step, within, mentioned)]


def _mentioned(draft: Draft, step: Json) -> list[Node]:
    """The objects that a step's arguments name, or as far as their addresses lead now."""
    given = [step[key] for key in ("at", "to", "after", "follow", "on") if step.get(key)]
    texts = [text for value in given for text in (value if isinstance(value, list) else [value])]
    return [node for text in texts for node in draft.anchor(str(text))]


def _tracks(nodes: Sequence[Node]) -> set[Node]:
    return {each for node in nodes for each in ([node.track] if node.track else node.all_tracks)}


def check_takes(song: Any, changes: Sequence[Change]) -> None:
    """Live arms a new track or instrument and disarms the others, which would end the take."""
    if is_recording(song) and (change := next(filter(may_arm, changes), None)):
        raise SetError(f"{change.text} could cut the take that Live is recording. Ask again when it has stopped.")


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


def _deferred(
    draft: Draft, definition: Definition, action: Action, step: Json, within: Node, named: list[Node]
) -> Change:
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
        uses=(*named, *(draft.found if known else [draft.song])),
        expand=expand,
    )
