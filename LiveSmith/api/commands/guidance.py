"""The context meter, the creative brief, Custom Instructions and Skills."""

import base64
from dataclasses import asdict
from pathlib import PurePath

from ...agent.briefing import writings
from ...agent.desk import Desk
from ...agent.skills.choice import MOST_ENABLED, switch
from ...agent.skills.library import Library
from ...agent.skills.skill import LARGEST_FILE, read_skill
from ...host.crunch import crunch
from ...models.messages import Json
from ...workshop import Workshop
from ..command import BadRequest, command, need, shown, state


@state("guidance")
def guidance(shop: Workshop) -> Json:
    heading = shop.part(Desk).current.record.heading
    return {"context": heading.context, "skills": heading.skills, "brief": writings.revision(heading.brief)}


def _writing(text: str, **more: bool) -> Json:
    return {"text": text, "revision": writings.revision(text), "longest": writings.LONGEST, **more}


@command("brief/get")
def brief(shop: Workshop, body: Json) -> Json:
    return _writing(shown(shop, body).record.heading.brief)


@command("brief/save")
async def save_brief(shop: Workshop, body: Json) -> Json:
    text = writings.tidy(need(body, "text", str))
    now = await writings.save_brief(shown(shop, body), text, need(body, "base", str))
    return _writing(now, saved=now == text)


@command("instructions/get")
async def instructions(shop: Workshop, _: Json) -> Json:
    return _writing(await shop.part(writings.Instructions).text())


@command("instructions/save")
async def save_instructions(shop: Workshop, body: Json) -> Json:
    text = writings.tidy(need(body, "text", str))
    now = await shop.part(writings.Instructions).save(text, need(body, "base", str))
    return _writing(now, saved=now == text)


@command("skill/list")
async def listing(shop: Workshop, _: Json) -> Json:
    skills = (await shop.part(Library).all()).values()
    listed = [{name: value for name, value in asdict(skill).items() if name != "body"} for skill in skills]
    return {"skills": listed, "most": MOST_ENABLED, "largest": LARGEST_FILE}


@command("skill/view")
async def view(shop: Workshop, body: Json) -> Json:
    """Only our own are rendered, since Markdown could hide some of a stranger's text."""
    skill = await shop.part(Library).get(need(body, "id", str))
    if skill.source != "built_in":
        return {"body": skill.body}
    blocks = (await shop.load("...agent.chat.markdown", __package__)).Blocks()
    await crunch(lambda: blocks.feed(skill.body))
    return {"body": skill.body, "html": blocks.html}


@command("skill/switch")
async def switch_skill(shop: Workshop, body: Json) -> None:
    conversation = shown(shop, body)
    ids = await switch(conversation, need(body, "id", str), need(body, "on", bool))
    await conversation.amend(skills=ids)
    shop.changed()


@command("skill/import")
async def import_skill(shop: Workshop, body: Json) -> Json:
    try:
        data = base64.b64decode(need(body, "data", str), validate=True)
    except ValueError:
        raise BadRequest('"data" should be base64.') from None
    stem = PurePath(need(body, "name", str, "")).name.partition(".")[0]
    skill = await crunch(lambda: read_skill(data, "" if stem.lower().startswith("skill") else stem), len(data) // 50)
    return {"id": skill.id, "saved": await shop.part(Library).add(skill, need(body, "replace", bool, False))}


@command("skill/remove")
async def remove(shop: Workshop, body: Json) -> None:
    await shop.part(Library).remove(need(body, "id", str))
