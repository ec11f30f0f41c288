"""`apply`: propose a plan, wait for the user where the approval mode says so, and carry it out."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

from ...edits.actions.record import RECORD
from ...edits.arguments import Json, Text
from ...edits.plan import Plan, State
from ...host.tasks import Cancelled, Future
from ...liveset.nodes import SetError
from ..cards import account, as_intended, card, closing
from ..context import RECHECKED
from ..conversation import Conversation
from ..following import withdraw_offers
from ..sources import with_sources
from ..toolbox import Answer, Caller, call, tool

Check = Callable[[], Awaitable[object]]
CANCELLED = "The user cancelled the plan. Nothing was changed."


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


async def carry_out(caller: Caller, plan: Plan, check: Check | None = None) -> None:
    """Show the plan's card and see it through. The outcome is left on the plan.

    `check` runs once the plan is approved, and fails it by raising SetError.
    """
    conversation, editor = caller.conversation, caller.editor
    asks = not caller.approved and conversation.permissions.asks(plan.risk)
    plan.title = plan.title or plan.changes[0].text + (" and more" if len(plan.changes) > 1 else "")
    plan.state = State.PENDING if asks else State.RUNNING
    item = conversation.show("plan", **card(plan))
    conversation.plans[item] = plan
    conversation.save_soon()
    if caller.on_plan:
        caller.on_plan(item, plan)
    try:
        skip = await _decision(conversation, item) if asks else None
        if asks and (skip is None or len(skip) == len(plan.steps)):
            plan.state = State.CANCELLED
            return
        if asks:
            plan.state = State.RUNNING
            conversation.update(item, state=plan.state)
            conversation.save_soon()
        try:
            if check:
                await check()
        except SetError as error:
            plan.state, plan.message = State.FAILED, f"{error}\nNothing was changed."
            return
        conversation.unconfirmed = [*conversation.unconfirmed[1 - RECHECKED :], plan]
        await editor.apply(plan, lambda: conversation.permissions, skip)
    except BaseException as error:
        # The editor has recorded the outcome of any plan that it began.
        if plan.state in (State.PENDING, State.RUNNING):
            plan.state = State.CANCELLED if isinstance(error, Cancelled) else State.FAILED
            plan.message = "Nothing was changed."
        raise
    finally:
        conversation.update(item, **card(plan, editor.revert_note(plan)))
        withdraw_offers(conversation, plan, item)
        conversation.forget_plans(editor)


async def _decision(conversation: Conversation, item: str) -> Collection[int] | None:
    conversation.decisions[item] = Future()
    try:
        return await conversation.decisions[item]
    finally:
        del conversation.decisions[item]
