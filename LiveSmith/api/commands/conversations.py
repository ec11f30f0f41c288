"""Sending, answering plans, and moving between conversations."""

from dataclasses import replace

from ...agent.desk import Desk
from ...edits.permissions import Approval, Scope
from ...liveset.nodes import read_set
from ...liveset.selection import glance
from ...models.messages import Json
from ...workshop import Workshop
from ..command import BadRequest, command, need, shown, state


@state("context")
def context(shop: Workshop) -> object:
    editor = shop.part(Desk).editor
    return glance(read_set(editor.song)) if editor.ready else None


@command("send")
async def send(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).send(need(body, "text", str))


@command("retry")
async def retry(shop: Workshop, _: Json) -> None:
    await shop.part(Desk).retry()


@command("stop")
def stop(shop: Workshop, body: Json) -> None:
    shown(shop, body).stop()


@command("plan/apply")
def approve(shop: Workshop, body: Json) -> None:
    skip = need(body, "skip", list, [])
    if not all(type(index) is int for index in skip):
        raise BadRequest('"skip" should list the numbers of steps.')
    shop.part(Desk).decide(need(body, "id", str), set(skip))


@command("plan/cancel")
def cancel(shop: Workshop, body: Json) -> None:
    shop.part(Desk).decide(need(body, "id", str), None)


@command("plan/revert")
async def revert(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).revert(need(body, "id", str))


@command("plan/follow")
async def follow(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).follow(*(need(body, name, str) for name in ("id", "title", "label")))


@command("conversation/new")
def start_new(shop: Workshop, _: Json) -> None:
    shop.part(Desk).start_new()


@command("conversation/open")
async def open_one(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).open(need(body, "id", str))


@command("conversation/list")
async def listing(shop: Workshop, _: Json) -> Json:
    headings = await shop.part(Desk).store.headings()
    return {
        "conversations": [{"id": h.id, "title": h.title, "updated": h.updated, "set": h.set_name} for h in headings]
    }


@command("conversation/settings")
async def permit(shop: Workshop, body: Json) -> None:
    conversation = shown(shop, body)
    now = conversation.permissions
    try:
        scopes = frozenset(map(Scope, need(body, "scopes", list, list(now.scopes))))
        conversation.permit(replace(now, scopes=scopes, approval=Approval(body.get("approval", now.approval))))
    except ValueError as error:
        raise BadRequest(f"{error}.") from None
    await conversation.save()
