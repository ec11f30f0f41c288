"""Joins the audio services to the toolbox: a short tool of each kind for the model, and forms for each connection."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...edits import arguments
from ...extensions.audio.adapters import ADAPTERS
from ...extensions.audio.order import Order, Work
from ...extensions.connections import PROVIDERS, Connection, ServiceError
from ...extensions.services import Services
from ...liveset.names import fold, listing
from ...models.messages import Json, ToolSpec
from ...workshop import Workshop, at_start
from ..conversation import Conversation
from ..deletion import before_delete
from ..fence import fenced
from ..jobs.engine import Engine
from ..jobs.ordering import CollectJob, Ordering, next_step, offer_of
from ..library.choosing import AUDIO_ARTIFACT, SOUND
from ..outgoing import Outgoing, enclosure
from ..toolbox import Entry, tool_source

_FOR_MODEL = {
    Work.MUSIC: "Paid, only when asked for. Makes audio artifacts for add_clip's file. source: the one it revises.",
    Work.SOUND: "Paid, only when asked for. Makes a sound effect, as an artifact for add_clip's file.",
    Work.STEMS: "Paid, only when asked for. Splits an audio clip or a ref (f1, a1) into artifacts for add_clip's file.",
    Work.LYRICS: "Paid, only when asked for. Has the service write lyrics.",
}
_FOR_PEOPLE = {
    Work.MUSIC: "Generates music and saves it in Artifacts. It spends this connection's credit.",
    Work.SOUND: "Generates a sound effect and saves it in Artifacts. It spends this connection's credit.",
    Work.STEMS: "Uploads audio, and saves its stems and the rest of the mix in Artifacts. Each stem spends minutes.",
    Work.LYRICS: "Writes lyrics. It spends this connection's credit.",
}
_LABELS = {
    "prompt": ("Description", "Such as its style, mood, instruments and tempo"),
    "lyrics": ("Lyrics", "Sections can be marked, such as [Verse] and [Chorus]"),
    "instrumental": ("Instrumental", ""),
    "seconds": ("Length in seconds", ""),
    "title": ("Title", ""),
    "loop": ("Seamless loop", ""),
    "influence": ("Prompt influence", "From 0, which is free, to 1, which is literal"),
    "singer": ("Singer", "Only with lyrics"),
    "voice": ("Voice", "The id of one of Suno's preset voices"),
    "count": ("Alternatives", "Each is charged"),
    "model": ("Model", ""),
    "at": ("Audio", "Otherwise the clip on display"),
    "bars": ("Part", "Bars such as 1-5, or a time such as 0:30-1:00"),
    "stems": ("Stems", "Synthesizer, strings and wind go one at a time"),
    "extraction": ("Extraction", "Deep extraction keeps detail, and Clear cut has less bleed"),
    "dereverb": ("Remove reverb", ""),
    "source": ("Next version of", ""),
}
_PICKED = {"at": SOUND, "source": AUDIO_ARTIFACT}
_DECLARED = ("prompt", "lyrics", "instrumental", "seconds", "title", "loop", "at", "bars", "stems", "source")
"""The model finds the others in the guide."""
_TYPES = arguments.schema(Order)["properties"]
_COLLECT = Entry.of(CollectJob, "collect_job", "Fetches an unfinished audio job.", declared=False, listed=False)


class Counter:
    """The entries, made again only when the connections change."""

    def __init__(self, shop: Workshop) -> None:
        self._connections = shop.part(Services).connections
        self._made: tuple[object, list[Entry]] = None, []

    @property
    def entries(self) -> list[Entry]:
        if self._made[0] is not (connections := self._connections.all):
            on = [each for each in connections if each.enabled and each.provider in ADAPTERS]
            self._made = connections, [*_entries(on), _COLLECT] if on else []
        return self._made[1]


@tool_source
def _offered(conversation: Conversation) -> list[Entry]:
    return conversation.shop.part(Counter).entries


@at_start
async def _recover(shop: Workshop) -> None:
    await shop.part(Engine).recover()


@before_delete
async def _let_go(conversation: Conversation) -> None:
    engine = conversation.shop.part(Engine)
    for job in engine.ledger.of(conversation.id):
        await engine.dismiss(job)


@enclosure
async def _mention_unfinished(conversation: Conversation, outgoing: Outgoing) -> None:
    jobs = conversation.shop.part(Engine).ledger.of(conversation.id)
    lines = [f'{job.work} "{job.title}": {job.stage}. {step}' for job in jobs if (step := next_step(job))]
    if lines and not outgoing.steering:
        outgoing.before.append(fenced("jobs", "\n".join(lines)))


def _entries(on: Sequence[Connection]) -> Iterator[Entry]:
    for work in Work:
        able = [each for each in on if work in ADAPTERS[each.provider].offers]
        if not able:
            continue
        spec = ToolSpec(work.value, _FOR_MODEL[work], _schema(work, able))
        guide = "\n".join(f"{work} at {each.name}: {_signature(each, work)}" for each in able)
        declared = work is not Work.LYRICS
        yield Entry(spec, partial(_parse, work, able), False, declared, guide=guide, listed=False)
        for each in able:
            spec = ToolSpec(f"{work} ({each.name})", _FOR_PEOPLE[work], _form(each, work))
            yield Entry(spec, partial(_parse, work, [each]), read_only=False, declared=False, group=each.name)


def _schema(work: Work, able: Sequence[Connection]) -> Json:
    offered = {name: limits for each in able for name, limits in offer_of(each, work).items()}
    properties = {name: {"type": _TYPES[name]["type"]} for name in _DECLARED if name in offered}
    if "stems" in offered:
        properties["stems"]["items"] = offered["stems"]["items"]
    required = ["stems" if "stems" in offered else "prompt"]
    if len(able) > 1:
        properties["service"] = {"type": "string", "enum": [each.name for each in able]}
        required.append("service")
    return {"type": "object", "properties": properties, "required": required}


def _form(connection: Connection, work: Work) -> Json:
    offer, properties = offer_of(connection, work), {}
    for name, limits in offer.items():
        title, hint = _LABELS[name]
        usual: Json = {"default": False} if _TYPES[name]["type"] == "boolean" else {}
        if name in _PICKED:
            usual = {"format": _PICKED[name]}
        if name == "model":
            models = PROVIDERS[connection.provider].models
            usual, hint = {"default": connection.model or models[0]}, ", ".join(models)
        field = _TYPES[name] | {"title": title} | ({"description": hint} if hint else {}) | usual | limits
        properties[name] = _spelled({key: value for key, value in field.items() if key != "needed"})
    return {"type": "object", "properties": properties, "required": [n for n in offer if offer[n].get("needed")]}


def _spelled(field: Json) -> Json:
    if "items" in field:
        return field | {"items": _spelled(field["items"])}
    names = [choice.replace("_", " ").capitalize() for choice in field.get("enum", ())]
    return field | {"enumNames": names} if names else field


def _signature(connection: Connection, work: Work) -> str:
    def limit(name: str, field: Json) -> str:
        if choices := field.get("items", field).get("enum"):
            return f"{name}={'|'.join(choices)}"
        if "minimum" in field:
            return f"{name} {field['minimum']:g}-{field['maximum']:g}"
        return f"{name} ({field['description']})" if name == "model" else name

    return ", ".join(limit(*each) for each in _form(connection, work)["properties"].items())


def _parse(work: Work, able: Sequence[Connection], given: Mapping[str, Any]) -> Ordering:
    order = arguments.parse(Order, given)
    wanted = fold(order.service)
    named = [each for each in able if fold(each.name) == wanted] or [
        each for each in able if wanted in fold(PROVIDERS[each.provider].name)
    ]
    if len(named) != 1:
        raise ServiceError(f"service is one of: {listing(each.name for each in able)}.")
    stems = list(dict.fromkeys(stem.strip().lower().replace(" ", "_") for stem in order.stems))
    tidied = replace(order, service="", stems=stems, prompt=order.prompt.strip(), lyrics=order.lyrics.strip())
    return Ordering(named[0], work, tidied)
