"""The Artifacts tab, and the actions on an artifact's card."""

from ...agent.attachments import Attachments
from ...agent.desk import Desk
from ...agent.library import artifact_news  # noqa: F401  # Importing it registers the enclosure.
from ...agent.library.artifacts import Artifacts
from ...agent.library.saving import save_clips
from ...host.tasks import breathe
from ...liveset.nodes import asking_live, read_set
from ...liveset.selection import selected
from ...models.messages import Json
from ...workshop import Refusal, Workshop
from ..command import command, need, shown

PAGE = 40


@command("artifacts/list")
async def listing(shop: Workshop, body: Json) -> Json:
    """A page of works, each with its default version. The one that was added to last comes first."""
    artifacts = shown(shop, body).part(Artifacts)
    catalogue, missing = await artifacts.catalogue(), await artifacts.missing()
    words, first = need(body, "search", str, "").casefold().split(), max(0, need(body, "from", int, 0))
    recent = reversed(catalogue.saved.values())
    found = dict.fromkeys(
        v.work for v in recent if not words or all(w in f"{v.ref} {v.title}".casefold() for w in words)
    )
    await breathe()
    works = [catalogue.works[each] for each in list(found)[first : first + PAGE]]
    return {
        "total": len(catalogue.works),
        "found": len(found),
        "works": [
            {"id": w.id, "versions": len(w.versions), "stems": len(w.stems), "default": w.default(missing).card}
            | {"primary": w.primary}
            for w in works
        ],
    }


@command("artifacts/open")
async def open_one(shop: Workshop, body: Json) -> Json:
    """One version in full, and the names of the others in its work."""
    artifacts = shown(shop, body).part(Artifacts)
    version = await artifacts.get(need(body, "ref", str))
    catalogue, missing = await artifacts.catalogue(), await artifacts.missing()
    work, parent = catalogue.works[version.work], catalogue.saved.get(version.parent)
    return {
        "version": version.card,
        "missing": version.path in missing,
        "source": parent and parent.title,
        "parameters": (await artifacts.details(version)).get("parameters"),
        "primary": work.primary,
        "others": [
            {"ref": each.ref, "stem": each.stem, "parent": each.parent, "path": each.path}
            | {"missing": each.path in missing}
            for each in work.versions + work.stems
        ],
    }


@command("artifacts/primary")
async def make_primary(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Artifacts).make_primary(need(body, "ref", str), need(body, "primary", bool, True))


@command("artifacts/source")
async def source(shop: Workshop, body: Json) -> Json:
    artifacts = shown(shop, body).part(Artifacts)
    chosen = (await artifacts.catalogue()).saved.get(artifacts.chosen)
    return {"source": chosen and chosen.card}


@command("artifacts/choose")
async def choose(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Artifacts).choose(need(body, "ref", str))


@command("artifacts/attach")
async def attach(shop: Workshop, body: Json) -> None:
    conversation = shown(shop, body)
    version = await conversation.part(Artifacts).get(need(body, "ref", str))
    await conversation.part(Attachments).add_stored(version.file, version.file_name)


@command("artifacts/save-clip")
async def save_clip(shop: Workshop, body: Json) -> Json:
    """The clip that Live displays, or else the one in the selected slot."""
    conversation = shown(shop, body)
    with asking_live():
        song = read_set(shop.part(Desk).editor.song)
        slot = selected(song, "slot")
        clip = selected(song, "clip") or (slot.clip if slot else None)
        if clip is None:
            raise Refusal("Select a clip in Live first.")
        version = await conversation.perform(save_clips(conversation, [clip]))
    conversation.show("card", artifacts=[version.card])
    await conversation.keep()
    return {"ref": version.ref}
