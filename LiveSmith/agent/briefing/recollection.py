"""What the model is sent of a conversation: its checkpoint, the messages since, and guidance where that was given.

The conversation's own messages are never changed. The rest lives in a document beside them.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from ...models.messages import AssistantMessage, Json, Message, ToolResults, UserMessage
from ...store.files import FOLDER
from ..conversation import Conversation
from . import guidance


@dataclass(frozen=True)
class Checkpoint:
    text: str = ""
    covers: int = 0
    """It stands for so many messages."""
    made_at: int = 0
    """How many messages there were. Token counts from before then are of a longer history."""
    seal: str = ""
    """A digest of the last message that it covers, in case that is taken back."""


class Recollection:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._document = conversation.shop.document(f"{FOLDER}/{conversation.id}/context.json")

    async def load(self) -> None:
        if len(self._conversation.messages) > 1 or self._conversation.record.heading.context:
            await self._document.load()

    @property
    def _kept(self) -> Json:
        """Nothing, if the checkpoint does not fit the messages: they are then sent in full."""
        value = self._document.value
        stored = value.get("checkpoint")
        return {} if stored and stored["seal"] != self._seal(stored["covers"]) else value

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(**self._kept.get("checkpoint", {}))

    @property
    def _notes(self) -> list[Json]:
        """Each has what was `said`, and the index of the message that it goes `before`."""
        return [note for note in self._kept.get("notes", ()) if note["before"] <= len(self._conversation.messages)]

    def history(self, start: int = 0, end: int | None = None) -> list[Message]:
        """What stands for the conversation's messages from `start` up to `end`."""
        messages, checkpoint = self._conversation.messages, self.checkpoint
        sent: list[Message] = [UserMessage(checkpoint.text)] if checkpoint.text and not start else []
        done = max(start, checkpoint.covers)
        for note in self._notes:
            if done <= note["before"] and (end is None or note["before"] < end):
                sent += [*messages[done : note["before"]], UserMessage(guidance.wording(note["said"]))]
                done = note["before"]
        return sent + messages[done:end]

    async def guide(self, now: Mapping[str, str]) -> None:
        """Add what has changed in the guidance, ahead of the user's words if those come last."""
        notes, messages = self._notes, self._conversation.messages
        if said := guidance.changes({key: text for note in notes for key, text in note["said"].items()}, now):
            place = len(messages) - isinstance(messages[-1], UserMessage)
            before = max(place, self.checkpoint.covers, *(note["before"] for note in notes))
            value = self._kept | {"notes": [*notes, {"before": before, "said": said}]}
            await self._document.change(lambda _: value)

    async def mark(self, text: str, covers: int) -> None:
        """The notes go with the messages that it covers, so all guidance is given afresh."""
        checkpoint = Checkpoint(text, covers, len(self._conversation.messages), self._seal(covers))
        await self._document.change(lambda _: {"checkpoint": asdict(checkpoint)})

    def _seal(self, covers: int) -> str:
        last = "".join(text for message in self._conversation.messages[covers - 1 : covers] for text in texts(message))
        return hashlib.sha256(ascii((len(last), last[-2000:])).encode()).hexdigest()[:16]


def texts(message: Message) -> list[str]:
    if isinstance(message, ToolResults):
        return [result.text for result in message.results]
    if isinstance(message, AssistantMessage):
        return [message.text, *(call.arguments for call in message.calls)]
    return [message.text]
