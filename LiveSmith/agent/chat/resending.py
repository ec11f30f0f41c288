"""Edit and resend: a corrected message takes the place of one whose request failed."""

from ...models.messages import Json, UserMessage
from ..briefing.guidance import without_named_skills
from ..conversation import Conversation
from ..outgoing import Outgoing

CORRECTION = "(This replaces my last request.)"


def failure(conversation: Conversation) -> Json:
    """The notice of the latest request's failure, if nothing has happened since."""
    last = next(reversed(conversation.record.items.values()), {})
    return last if last.get("retry") else {}


async def resend(conversation: Conversation, outgoing: Outgoing, update: str) -> None:
    """Files and all else that went with the old words stay, since the user has changed only the text."""
    since = []
    for asked in reversed(conversation.record.items.values()):
        since.append(asked)
        if asked["kind"] == "user":
            break
    old = conversation.messages[-1]
    untouched = all(item["kind"] in ("user", "notice", "assistant", "thinking") for item in since)
    if not (untouched and isinstance(old, UserMessage) and old.text.endswith(asked["text"])):
        # The model has acted on the old words, so they stay in its history.
        outgoing.before.append(CORRECTION)
        await conversation.accept(outgoing.text, outgoing.message(update), outgoing.shown)
        return
    kept = without_named_skills(old.text.removesuffix(asked["text"]))
    outgoing.before = [block for block in outgoing.before if block not in kept]
    outgoing.media = [*old.media, *outgoing.media]
    shown = {name: value for name, value in asked.items() if name not in ("id", "kind", "text", "skills")}
    for name, value in outgoing.shown.items():
        shown[name] = shown.get(name, []) + value if isinstance(value, list) else value
    await conversation.accept(outgoing.text, outgoing.message(kept + update), shown, in_place_of=since)
