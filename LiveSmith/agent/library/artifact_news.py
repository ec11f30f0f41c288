"""What a message tells the model about artifacts: the source that the user chose, and those saved without it."""

import re
from functools import partial

from ...edits.midi_files import stored_midi
from ...host.crunch import crunch
from ...host.tasks import breathe
from ...models.messages import Json, ToolResults, UserMessage
from ...music.smf import describe_midi
from ...store.works import Version
from ..conversation import Conversation
from ..fence import fenced
from ..outgoing import Outgoing, enclosure, on_withdrawal
from .artifacts import Artifacts

MOST_NEWS = 12
_EXACT = re.compile(r"\ba[0-9]+\.[vs][0-9]+\b")


@enclosure
async def add_artifacts(conversation: Conversation, outgoing: Outgoing) -> None:
    artifacts = conversation.part(Artifacts)
    saved = (await artifacts.catalogue()).saved
    if outgoing.steering or not saved:
        return
    source = await artifacts.get(artifacts.chosen) if artifacts.chosen else None
    known = await _mentioned(conversation)
    news = [each.line for each in list(saved.values())[-MOST_NEWS:] if each.ref not in known and each is not source]
    if news:
        outgoing.before.append(fenced("artifacts", "\n".join(news)))
    if source:
        outgoing.before.append(fenced("source", await _about(conversation, source)))
        outgoing.shown |= {"source": source.ref, "artifacts": [source.card | {"is_source": True}]}
        outgoing.when_taken.append(partial(artifacts.choose, ""))


@on_withdrawal
async def return_source(conversation: Conversation, shown: Json) -> None:
    artifacts = conversation.part(Artifacts)
    if shown.get("source") and (await artifacts.catalogue()).saved and not artifacts.chosen:
        await artifacts.choose(shown["source"])


async def _mentioned(conversation: Conversation) -> set[str]:
    found: set[str] = set()
    for message in list(conversation.messages):
        texts = [each.text for each in message.results] if isinstance(message, ToolResults) else []
        for text in [message.text] if isinstance(message, UserMessage) else texts:
            found.update(_EXACT.findall(text))
        await breathe()
    return found


async def _about(conversation: Conversation, source: Version) -> str:
    if source.kind != "midi":
        return f"The user works from {source.line}"
    midi = await stored_midi(conversation.shop, source.path)
    kits = await conversation.part(Artifacts).kits(source.ref)
    notes = await crunch(partial(describe_midi, midi, source.ref, kits=kits))
    return f"The user works from {source.line}. save_artifact makes its next version.\n{notes}"
