"""`apply`: propose a plan, wait for the user where the approval mode says so, and carry it out."""

from dataclasses import dataclass

from ...edits.actions.record import RECORD
from ...edits.arguments import Json, Text
from ...edits.plan import State
from ...liveset.nodes import SetError
from ..plans.approval import CANCELLED, carry_out
from ..plans.cards import account, as_intended, closing
from ..plans.sources import with_sources
from ..toolbox import Answer, Caller, call, tool


@tool(
    "apply",
    'Change the Set with one plan: steps like {"do":"set","at":ADDRESS,"mute":true}. title: a few words. '
    "reply: if the plan completes the request, your brief last words to the user; on success the turn then ends.",
    read_only=False,
)
@dataclass(frozen=True)
class Apply:
    steps: list[Json]
    title: str = ""
    reply: Text = ""
    activity = ""

    async def run(self, caller: Caller) -> Answer:
        if [step.get("do") for step in self.steps] == [RECORD]:
            # Only its tool keeps the files.
            return await call(caller, RECORD, {key: value for key, value in self.steps[0].items() if key != "do"})
        try:
            steps = await with_sources(caller, self.steps)
            plan = await caller.editor.propose(self.title, steps, caller.conversation.permissions)
        except SetError as error:
            raise SetError(f"{error}\nNothing was changed.") from error
        if not plan.changes:
            return Answer("There was nothing to change: the Set is already so.")
        await carry_out(caller, plan)
        if plan.state is State.CANCELLED:
            return Answer(CANCELLED, is_error=True, closing="")
        if plan.changes[0].opens and plan.state is not State.FAILED:
            # This conversation's outline and permissions were those of the Set that has gone.
            return Answer(account(plan), plan.state is not State.APPLIED, closing="")
        finished = bool(self.reply.strip()) and as_intended(plan)
        return Answer(account(plan), plan.state is not State.APPLIED, closing(plan, self.reply) if finished else None)
