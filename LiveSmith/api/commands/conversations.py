"""Sending messages and answering plans."""

from dataclasses import replace

from ...agent.chat.follow_ups import FollowUps
from ...agent.chat.requests import Requests, check_text
from ...agent.chat.slash import submit
from ...agent.desk import Desk
from ...agent.plans import verdicts
from ...edits.permissions import Approval, Scope
from ...models.messages import Json
from ...workshop import Workshop
from ..command import BadRequest, command, need, shown


@command("send")
async def send(shop: Workshop, body: Json) -> None:
    await submit(shown(shop, body), need(body, "text", str), need(body, "replaces", str, ""))


@command("retry")
async def retry(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Requests).retry()


@command("stop")
def stop(shop: Workshop, body: Json) -> None:
    shown(shop, body).stop()


@command("queue/send")
async def hasten(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Requests).hasten(need(body, "id", str))


@command("queue/edit")
async def reword(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(FollowUps).reword(need(body, "id", str), check_text(need(body, "text", str)))


@command("queue/remove")
async def withdraw(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(FollowUps).remove(need(body, "id", str))


@command("plan/apply")
def approve(shop: Workshop, body: Json) -> None:
    skip = need(body, "skip", list, [])
    if not all(type(index) is int for index in skip):
        raise BadRequest('"skip" should list the numbers of steps.')
    verdicts.decide(shop.part(Desk), need(body, "id", str), set(skip))


@command("plan/cancel")
def cancel(shop: Workshop, body: Json) -> None:
    verdicts.decide(shop.part(Desk), need(body, "id", str), None)


@command("plan/revert")
async def revert(shop: Workshop, body: Json) -> None:
    await verdicts.revert(shop.part(Desk), need(body, "id", str))


@command("plan/follow")
async def follow(shop: Workshop, body: Json) -> None:
    await verdicts.press(shop.part(Desk), *(need(body, name, str) for name in ("id", "title", "label")))


@command("conversation/settings")
async def permit(shop: Workshop, body: Json) -> None:
    conversation = shown(shop, body)
    now = conversation.permissions
    try:
        scopes = frozenset(map(Scope, need(body, "scopes", list, list(now.scopes))))
        conversation.permit(replace(now, scopes=scopes, approval=Approval(body.get("approval", now.approval))))
    except ValueError:
        raise BadRequest(f"Scopes are {', '.join(Scope)}. Approval is one of {', '.join(Approval)}.") from None
    await conversation.save()
