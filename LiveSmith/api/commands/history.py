"""Moving between conversations, and keeping them in order."""

from ...agent.desk import Desk
from ...agent.history.belonging import Belonging
from ...agent.history.export import as_markdown
from ...host.tasks import breathe
from ...models.messages import Json
from ...net.server import Response
from ...workshop import Workshop
from ..command import BadRequest, command, need, shown, state
from ..feed import PAGE

LONGEST_QUERY = 200


@state("belonging")
def belonging(shop: Workshop) -> Json:
    """`elsewhere` names the other Set that the conversation on show belongs to."""
    heading, sets = shop.part(Desk).current.record.heading, shop.part(Belonging)
    return {
        "offer": sets.offer,
        "elsewhere": heading.set_name if heading.set_path and not sets.is_here(heading) else "",
    }


@command("conversation/carry")
async def carry(shop: Workshop, body: Json) -> None:
    await shop.part(Belonging).answer(need(body, "carry", bool))


@command("conversation/new")
def start_new(shop: Workshop, _: Json) -> None:
    shop.part(Desk).start_new()


@command("conversation/open")
async def open_one(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).open(need(body, "id", str))


@command("conversation/items")
def earlier(shop: Workshop, body: Json) -> Response:
    return Response(body=f"{{{shown(shop, body).page(PAGE, need(body, 'before', str))}}}".encode())


@command("conversation/list")
async def listing(shop: Workshop, body: Json) -> Json:
    desk, sets, query = shop.part(Desk), shop.part(Belonging), need(body, "query", str, "")
    if len(query) > LONGEST_QUERY:
        raise BadRequest(f"A search has at most {LONGEST_QUERY} characters.")
    listed, opened, rows = await desk.history.list(query), {each.id for each in desk.opened}, []
    for each in listed:
        heading = each.heading
        rows.append(
            {
                "id": heading.id,
                "title": heading.title,
                "updated": heading.updated,
                "set": heading.set_name,
                "here": sets.is_here(heading),
                "client": bool(heading.client),
                "empty": each.empty and heading.id not in opened,
                "trouble": each.trouble,
                "item": each.item,
                "excerpt": each.excerpt,
            }
        )
        await breathe()
    return {"conversations": rows}


@command("conversation/rename")
async def rename(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).rename(need(body, "id", str), need(body, "title", str))


@command("conversation/delete")
async def delete(shop: Workshop, body: Json) -> None:
    await shop.part(Desk).delete(need(body, "id", str))


@command("conversation/export")
async def export(shop: Workshop, body: Json) -> Response:
    conversation = await shop.part(Desk).fetch(need(body, "id", str))
    return Response(body=await as_markdown(conversation), content_type="text/markdown; charset=utf-8")
