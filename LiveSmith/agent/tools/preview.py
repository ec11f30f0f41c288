"""`preview`: what a plan would do, for a client whose user has no card to read, or who only asks."""

from dataclasses import dataclass

from ...edits.arguments import Json
from ...edits.change import Change
from ...edits.permissions import Permissions
from ...edits.plan import Plan, check_scope
from ...liveset.nodes import SetError
from ..plans.sources import with_sources
from ..toolbox import Answer, Caller, tool
from .look import paged


@tool(
    "preview",
    "List what a plan would change, without changing anything or asking the user. steps: as for apply.",
    declared=False,
    listed=False,
)
@dataclass(frozen=True)
class Preview:
    steps: list[Json]
    page: int = 1
    activity = "Preview a plan"

    async def run(self, caller: Caller) -> Answer:
        # Scopes limit what is changed, not what is read.
        plan = await caller.editor.propose("", await with_sources(caller, self.steps), Permissions())
        if not plan.changes:
            return Answer("It would change nothing.")
        verdict = _verdict(plan, caller.conversation.permissions)
        return Answer(f"A preview; nothing was changed. {verdict}\n{paged(list(map(_line, plan.changes)), self.page)}")


def _verdict(plan: Plan, permissions: Permissions) -> str:
    try:
        check_scope(plan.changes, permissions)
    except SetError as error:
        return f"apply would be refused. {error}"
    return f"apply would {'wait for the user' if permissions.asks(plan.risk) else 'not ask the user'}."


def _line(change: Change) -> str:
    marks = {
        "overwrites": change.overwrites,
        "Revert cannot take it back": change.irreversible,
        "as asked; it is checked only as the plan runs": change.expand,
        change.warning: change.warning,
    }
    return change.sentence + "".join(f" ({mark})" for mark, applies in marks.items() if applies)
