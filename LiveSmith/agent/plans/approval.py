"""A plan's card in a conversation: shown, approved where the mode says so, and carried out."""

from collections.abc import Awaitable, Callable, Collection

from ...edits.plan import Plan, State
from ...host.tasks import Cancelled, Future
from ...liveset.nodes import SetError
from ..briefing.context import RECHECKED
from ..conversation import Conversation
from ..toolbox import Caller
from .cards import card
from .following import withdraw_offers

Check = Callable[[], Awaitable[object]]
CANCELLED = "The user cancelled the plan. Nothing was changed."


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
