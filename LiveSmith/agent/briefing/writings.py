"""What the user writes for the model to keep in mind: a conversation's creative brief, and Custom Instructions.

Two windows may edit either, so a save names the revision that it began from.
"""

import hashlib

from ...models.messages import Json
from ...workshop import Refusal, Workshop
from ..conversation import Conversation

LONGEST = 8_000


def revision(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def tidy(text: str) -> str:
    text = text.replace("\r\n", "\n").encode("utf-8", "replace").decode().strip()
    if len(text) > LONGEST:
        raise Refusal(f"The text has {len(text):,} characters, and can have at most {LONGEST:,}.")
    return text


async def save_brief(conversation: Conversation, text: str, base: str) -> str:
    """Returns what is saved now, which is not `text` if someone else has changed the brief since `base`."""
    if revision(conversation.record.heading.brief) == base:
        await conversation.amend(brief=text)
        conversation.shop.changed()
    return conversation.record.heading.brief


class Instructions:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._document = shop.document("instructions.json")

    async def text(self) -> str:
        return str((await self._document.load()).get("text", ""))

    async def save(self, text: str, base: str) -> str:
        """As `save_brief`."""

        def put(value: Json) -> Json:
            return {"text": text} if revision(str(value.get("text", ""))) == base else value

        await self._document.change(put)
        self._shop.tell("instructions")
        return await self.text()
