"""Messages that were submitted during a request. They are saved with the conversation until their turn comes."""

import json
from dataclasses import asdict
from enum import StrEnum, auto

from ...models.messages import Json, Media
from ...store.disk import StoreError
from ...workshop import Refusal
from ..briefing.guidance import named_skills, without_named_skills
from ..conversation import Conversation, new_id
from ..outgoing import Outgoing, check_worded, withdraw

MOST = 20


class Turn(StrEnum):
    STEER = auto()
    """Joins the request under way, at its next step."""
    QUEUE = auto()
    """Starts a request when this one has ended well."""
    PAUSED = auto()
    """Waits for the user, after a Stop, a failure or a restart."""


class NoLongerWaiting(Refusal):
    def __init__(self) -> None:
        super().__init__("That message is no longer waiting.")


class FollowUps:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._record = conversation, conversation.record
        self._unsure = ""
        """The id of the one that is on its way to the disk."""

    @property
    def shown(self) -> list[Json]:
        """As the window lists them."""
        return [{**each["shown"], "id": each["id"], "turn": each["turn"], "text": each["text"]} for each in self._sure]

    @property
    def _sure(self) -> list[Json]:
        return [each for each in self._record.queue if each["id"] != self._unsure]

    def next(self, *turns: Turn) -> str | None:
        return next((each["id"] for turn in turns for each in self._sure if each["turn"] == turn), None)

    async def add(self, outgoing: Outgoing) -> None:
        if len(self._record.queue) >= MOST:
            raise Refusal(f"At most {MOST} messages can wait. Remove one, or let them be sent.")
        entry: Json = {
            "id": new_id(),
            "turn": Turn.STEER if outgoing.steering else Turn.QUEUE,
            "text": outgoing.text,
            "before": outgoing.before,
            "media": [asdict(media) for media in outgoing.media],
            "shown": outgoing.shown,
        }
        self._unsure, self._record.queue = entry["id"], [*self._record.queue, entry]
        try:
            try:
                await self._conversation.save(touched=True)
            except BaseException:
                self._record.queue = self._sure
                raise
            await outgoing.taken(self._conversation)
        finally:
            self._unsure = ""
            self._announce()

    async def deliver(self, entry_id: str, about_the_set: str, steering: bool) -> None:
        """One save takes it from the queue and puts it in the history, so it is never in both or in neither."""
        entry = self._find(entry_id)
        media = [Media(**each) for each in entry["media"]]
        message = Outgoing(entry["text"], steering, entry["before"], media).message(about_the_set)
        self._record.queue = [each for each in self._record.queue if each is not entry]
        try:
            shown = entry["shown"] | ({"steered": True} if steering else {})
            await self._conversation.accept(entry["text"], message, shown)
        except BaseException:
            self._record.queue = [entry, *self._record.queue]
            raise
        finally:
            self._announce()

    def change(self, entry_id: str, **changes: object) -> None:
        entry = self._find(entry_id)
        self._replace([each | changes if each is entry else each for each in self._record.queue])

    async def reword(self, entry_id: str, text: str) -> None:
        """Its files stay, and the new words say which Skills it names."""
        entry, new = self._find(entry_id), Outgoing(text)
        check_worded(text, entry["shown"])
        await named_skills(self._conversation, new)
        before = [block for block in entry["before"] if without_named_skills(block + "\n")]
        shown = {name: value for name, value in entry["shown"].items() if name != "skills"}
        self.change(entry_id, text=text, before=before + new.before, shown=shown | new.shown)
        await self._conversation.save()

    async def remove(self, entry_id: str) -> None:
        entry = self._find(entry_id)
        self._replace([each for each in self._record.queue if each is not entry])
        try:
            await self._conversation.save()
        except StoreError:
            # It is still on disk, but the user no longer wants it sent.
            self._replace([*self._record.queue, entry | {"turn": Turn.PAUSED}])
            raise
        await withdraw(self._conversation, entry["shown"])

    def pause(self) -> None:
        if self._record.queue:
            self._replace([each | {"turn": Turn.PAUSED} for each in self._record.queue])

    def _find(self, entry_id: str) -> Json:
        if entry := next((each for each in self._sure if each["id"] == entry_id), None):
            return entry
        raise NoLongerWaiting

    def _replace(self, queue: list[Json]) -> None:
        self._record.queue = queue
        self._announce()

    def _announce(self) -> None:
        self._conversation.publish(json.dumps({"type": "patch", "queue": self.shown}))
