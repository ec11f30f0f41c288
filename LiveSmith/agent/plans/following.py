"""The follow-up buttons on cards."""

from collections.abc import Mapping
from typing import Any

from ...edits.permissions import Risk
from ...edits.plan import Plan, State
from ...liveset.nodes import SetError
from ...models.messages import Json
from .. import toolbox
from ..conversation import Conversation
from ..toolbox import Answer, Caller
from .cards import offered


async def follow(caller: Caller, item: str, pressed: Mapping[str, Any]) -> Answer:
    """Pressing a switch is its own approval. Anything else is a plan like any other, and scopes hold for both."""
    conversation, editor, label = caller.conversation, caller.editor, pressed["label"]
    groups = conversation.record.items[item].get("offers", [])
    buttons = (button for group in groups if group["title"] == pressed["title"] for button in group["buttons"])
    if (button := next((each for each in buttons if each["label"] == label), None)) is None:
        raise SetError("That is no longer on offer.")
    if button["chosen"] is not None:
        plan = await editor.propose(label, button["steps"], conversation.permissions)
        if plan.risk <= Risk.LOW:
            plan.state = State.RUNNING
            await editor.apply(plan, lambda: conversation.permissions)
            editor.forget(plan)
            if plan.state is not State.APPLIED:
                raise SetError(plan.message)
            conversation.update(item, offers=_replaced(groups, plan))
            return Answer("")
    return await toolbox.call(caller, "apply", {"title": label, "steps": button["steps"]})


def withdraw_offers(conversation: Conversation, plan: Plan, newest: str) -> None:
    """Earlier cards give up the buttons that this plan's card now has, or that it has made pointless."""
    titles = plan.offers.keys()
    for item in list(conversation.record.items.values()) if titles else []:
        kept = [group for group in item.get("offers", []) if group["title"] not in titles]
        if item["id"] != newest and kept != item.get("offers", []):
            conversation.update(item["id"], offers=kept)


def _replaced(groups: list[Json], plan: Plan) -> list[Json]:
    fresh = {group["title"]: group for group in offered(plan)}
    return [fresh.get(group["title"], group) for group in groups]
