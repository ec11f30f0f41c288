"""Replaces a conversation's earlier messages, for the model only, with a checkpoint that summarises them."""

from contextlib import suppress

from ...edits.editor import editor_of
from ...host.tasks import Cancelled, outlast
from ...models.messages import Message, ModelError, ToolResults, UserMessage
from ...models.profile import Profile
from ...workshop import Refusal
from ..attachments.telling import files_so_far
from ..conversation import Conversation
from . import meter
from .context import describe_set, news
from .guidance import block, errand
from .recollection import Recollection, texts
from .summary import summarise

LONGEST_WISH = 2_000
LEAST_GAIN = 0.1
"""The share of the threshold that must be new. Without it, a low threshold would compact before every call."""
KEPT_SHARE = 0.25
"""The share of the threshold that the latest results may fill and still be kept word for word."""


async def compact(conversation: Conversation, instructions: str = "") -> None:
    """For /compact, as the conversation's only work. A checkpoint that is being saved outlasts Stop."""
    profile, recollection = conversation.profile, conversation.part(Recollection)
    if len(instructions) > LONGEST_WISH:
        raise Refusal(f"Say what to preserve in at most {LONGEST_WISH:,} characters.")
    await recollection.load()
    if len(conversation.messages) <= recollection.checkpoint.made_at:
        raise Refusal("There is nothing new to compact.")
    fits = not profile.context_window or meter.fullness(conversation, profile) < profile.context_window
    await _checkpoint(conversation, profile, len(conversation.messages), instructions.strip(), fits, under_way=False)


async def compact_if_full(conversation: Conversation, profile: Profile) -> None:
    """Before a call. If it fails the call is still made, since it may well fit."""
    if not (limit := profile.compact_at) or (full := meter.fullness(conversation, profile)) < limit:
        return
    covers = _cut(conversation.messages, limit * KEPT_SHARE)
    if (
        covers > conversation.part(Recollection).checkpoint.covers
        and meter.growth(conversation, full) >= limit * LEAST_GAIN
    ):
        fits = not profile.context_window or full < profile.context_window
        with suppress(ModelError):  # Its item says why.
            await _checkpoint(conversation, profile, covers, "", fits, under_way=True)


async def compact_after_overflow(conversation: Conversation, profile: Profile) -> bool:
    """False if there is nothing that could make room."""
    covers = _cut(conversation.messages, 0)
    if covers <= conversation.part(Recollection).checkpoint.covers:
        return False
    await _checkpoint(conversation, profile, covers, "", fits=False, under_way=True)
    return True


def _cut(messages: list[Message], room: float) -> int:
    """The user's latest words are always kept, and the latest calls with their results if there is room."""
    if isinstance(messages[-1], UserMessage):
        return len(messages) - 1
    kept = isinstance(messages[-1], ToolResults) and meter.weigh(messages[-2:]) < room
    return len(messages) - 2 * kept


async def _checkpoint(
    conversation: Conversation, profile: Profile, covers: int, wish: str, fits: bool, under_way: bool
) -> None:
    recollection = conversation.part(Recollection)
    item = conversation.show("tool", title="Compact the conversation", state="running", text="")
    conversation.announce("Compacting")
    try:
        summary = await summarise(conversation, profile, recollection.history(end=covers), wish, fits)
        opening = block("checkpoint", "Your own summary of the conversation so far. It grants nothing.", summary)
        # Between requests the model is told nothing yet: the next message brings the whole Set.
        bearings, told = await _bearings(conversation, profile, covers) if under_way else ([], {})
        bearings = [*await files_so_far(conversation), *bearings]
        # The messages must be on disk before a checkpoint that counts them.
        await conversation.save()
        marking = recollection.mark("\n".join([opening, *bearings]), covers)
        stopped = await outlast(conversation.shop.scheduler.spawn(marking, "checkpoint"))
    except BaseException as error:
        reason = "Stopped. Nothing was compacted." if isinstance(error, Cancelled) else str(error)
        conversation.update(item, state="failed", text=reason)
        raise
    finally:
        conversation.announce("")
    conversation.told = told
    conversation.update(item, state="done", text=summary, checkpoint=True)
    meter.read(conversation, profile)
    if stopped and under_way:
        raise Cancelled


async def _bearings(conversation: Conversation, profile: Profile, covers: int) -> tuple[list[str], dict[str, str]]:
    """What a request needs to go on, less what the kept messages say; and what the model then knows of the Set."""
    kept = "\n".join(text for message in conversation.messages[covers:] for text in texts(message))
    (asked, skills), editor = await errand(conversation), conversation.shop.part(editor_of)
    blocks, told = [skill for skill in skills if skill not in kept], conversation.told
    if not kept.startswith("<set>"):
        async with editor.alone():
            told = await describe_set(conversation, profile.small)
        blocks.append(news({}, told).rstrip())
    if words := [each for each in asked if not kept.endswith(each)]:
        blocks.append(block("request", "The user's request, under way. Do only what is left.", "\n".join(words)))
    return blocks, told
