"""Add to Live: the user's choices for a MIDI file become a plan, with the usual preview and approval."""

import re
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...edits.actions.midi_files import ADD_MIDI, require_importable
from ...edits.midi_files import stored_midi
from ...edits.plan import Plan, State
from ...host.tasks import Cancelled, Future
from ...liveset.nodes import asking_live
from ...models.messages import Json
from ...music.smf import Midi, Part
from ...workshop import Refusal
from ..conversation import Conversation
from ..toolbox import Caller
from .approval import Check, carry_out

NEW_TRACK = ""


@dataclass(frozen=True)
class Choices:
    """The defaults put each part on a new track at bar 1."""

    parts: Mapping[int, str] = field(default_factory=dict)
    """For each part's number, the address of a track or NEW_TRACK. Parts that share a track share a clip."""
    start: str = "1"
    merge: bool = False
    """All the parts go into one clip, on the first one's track."""
    pedal: bool = False


async def import_midi(caller: Caller, path: str, name: str, choices: Choices, check: Check | None = None) -> bool:
    """Whether all that was chosen is now in the Set. What stands in the way of a plan is raised."""
    conversation, midi = caller.conversation, await stored_midi(caller.shop, path)
    title = re.sub(r"(?i)\.midi?$", "", name)[:120]
    steps = [{"do": ADD_MIDI, "source": path, "pedal": choices.pedal, **step} for step in _steps(midi, title, choices)]
    with asking_live():
        plan = await caller.editor.propose(f"Add {title} to Live", steps, conversation.permissions)

    def shown(item: str, plan: Plan) -> None:
        conversation.update(item, imports=path)
        if caller.on_plan:
            caller.on_plan(item, plan)

    await carry_out(replace(caller, on_plan=shown), plan, check)
    return plan.state is State.APPLIED and not any(step.skipped for step in plan.steps)


def _steps(midi: Midi, title: str, choices: Choices) -> list[Json]:
    """One for each clip, so that each can be unticked."""
    chosen = {midi.part(str(number)): track for number, track in choices.parts.items()}
    chosen = chosen or dict.fromkeys(midi.parts, NEW_TRACK)
    require_importable(sum(part.count for part in chosen))
    clips: dict[object, list[Part]] = {}
    for part, track in chosen.items():
        clips.setdefault("all" if choices.merge else track or part, []).append(part)
    steps = []
    for parts in clips.values():
        track = chosen[parts[0]]
        step: Json = {"at": f"{track}/@{choices.start}"} if track else {"start": choices.start, "merge": True}
        if len(parts) < len(midi.parts):
            step["parts"] = [str(part.number) for part in parts]
        elif len(parts) > 1 or not parts[0].name:
            step["name"] = title
        steps.append(step)
    return steps


def interrupted(conversation: Conversation, path: str) -> bool:
    """Whether the last import of this file may have left some of it in the Set."""
    cards = (item for item in reversed(conversation.record.items.values()) if item.get("imports") == path)
    return next((card["state"] == State.PARTIAL for card in cards), False)


async def until_previewed(caller: Caller, work: Callable[[Caller], Coroutine[Any, Any, object]]) -> None:
    """Begin `work`, which proposes a plan, and return once its card is up. A refusal before that is raised here."""
    previewed: Future[None] = Future()

    async def run() -> None:
        try:
            await work(replace(caller, on_plan=lambda *_: previewed.resolve(None)))
        except Exception as error:
            if previewed.done:
                raise
            previewed.fail(error)
        except Cancelled:
            if not previewed.done:
                previewed.fail(Refusal("Stopped."))
        else:
            if not previewed.done:
                previewed.resolve(None)

    caller.conversation.begin(run())
    await previewed
