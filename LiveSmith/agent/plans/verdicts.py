"""What the user can do with a plan's card: approve, cancel, follow up and revert."""

from collections.abc import Collection

from ...edits.plan import State
from ...host.tasks import Cancelled
from ...liveset.nodes import SetError
from ...models.messages import UserMessage
from ...workshop import Refusal
from ..conversation import Conversation
from ..desk import Desk
from ..toolbox import Caller
from .cards import card
from .following import follow


def decide(desk: Desk, item: str, skip: Collection[int] | None) -> None:
    """Approve a pending plan, less the steps in `skip`, or with None cancel it."""
    conversation = _holder(desk, item)
    if item not in conversation.decisions:
        raise Refusal("That plan is no longer waiting for approval.")
    if skip and not set(skip) <= set(range(len(conversation.plans[item].steps))):
        raise Refusal("The plan has no such step.")
    conversation.decisions[item].resolve(skip)


async def press(desk: Desk, item: str, title: str, label: str) -> None:
    """One of the buttons that a plan has left on its card."""
    await desk.call(Caller(_holder(desk, item), desk.editor), item, {"title": title, "label": label}, follow)


async def revert(desk: Desk, item: str) -> None:
    conversation = _holder(desk, item)
    if item not in conversation.plans:
        raise SetError(conversation.record.items[item].get("revert_note") or "That plan is not in the Set.")
    plan = conversation.plans[item]
    try:
        await conversation.begin(desk.editor.revert(plan))
    except Cancelled:
        if plan.state is State.PARTIAL:
            conversation.update(item, **card(plan))
            await conversation.keep()
        raise Refusal("Revert was stopped.") from None
    conversation.update(item, **card(plan))
    conversation.forget_plans(desk.editor)
    if conversation.messages and not conversation.busy:
        conversation.append(UserMessage(f'(The user reverted the plan "{plan.title}".)'))
    await conversation.keep()


def _holder(desk: Desk, item: str) -> Conversation:
    holder = next((each for each in desk.opened if item in each.record.items), None)
    if holder is None:
        raise Refusal("There is no such plan.")
    return holder
