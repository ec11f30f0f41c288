"""The open conversations, and which of them the windows show."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from ..edits.editor import editor_of
from ..host.tasks import Cancelled, Task, until
from ..models.messages import Json
from ..store.conversations import Conversations, Heading, NoSuchConversation, Record
from ..store.disk import StoreError
from ..store.history import History
from ..workshop import Refusal, Workshop
from .chat.follow_ups import FollowUps
from .conversation import Conversation, new_id
from .deletion import FAREWELLS
from .history.reopening import reopen
from .permits import Permits
from .toolbox import Answer, Caller

RECENT = 4
"""Idle conversations that stay open, so that a late command still finds its own."""
LONGEST_TITLE = 120
TIME_TO_STOP = 10.0
BURST = 2.0
"""Seconds of a client's calls that are saved together."""
STOPPED = Answer("Stopped.", is_error=True)
Runner = Callable[[Caller, str, Mapping[str, Any]], Awaitable[Answer]]


class Desk:
    def __init__(self, shop: Workshop) -> None:
        self.shop = shop
        self.editor = shop.part(editor_of)
        self.store = Conversations(shop.disk)
        self.history = History(shop.disk)
        self.on_event: Callable[[str], None] | None = None
        self.on_switch: Callable[[], None] | None = None
        self.set_name = self.set_path = ""
        """Of the open Set, to which a new conversation belongs."""
        self.begun_here: set[str] = set()
        """The conversations of a Set that has no file yet."""
        self._open: dict[str, Conversation] = {}
        self._lingering: WeakValueDictionary[str, Conversation] = WeakValueDictionary()
        """Closed ones that something still holds. Reading one again would give its file two writers."""
        self._unsaved: set[str] = set()
        self._choice = 0
        self.current = self._fresh()

    @property
    def opened(self) -> list[Conversation]:
        return list(self._open.values())

    @property
    def waiting(self) -> list[Json]:
        """The plans and tools that wait for approval, in every conversation."""
        return [
            {"id": item, "plan": asking.title, "conversation": each.id, "title": each.record.heading.title}
            for each in self._open.values()
            for item, asking in (
                {item: each.plans[item] for item in each.decisions} | each.part(Permits).wanted
            ).items()
        ]

    def get(self, conversation_id: str) -> Conversation:
        """One that is open: on show, at work, or shown lately. `fetch` opens any other."""
        if conversation_id not in self._open:
            raise Refusal("That conversation is no longer open. Open it from History, and try again.")
        return self._open[conversation_id]

    async def fetch(self, conversation_id: str, first: Heading | None = None) -> Conversation:
        """Open it without showing it. With `first`, one that has never been saved begins with that heading."""
        if lingering := self._lingering.pop(conversation_id, None):
            self._open[conversation_id] = lingering
        if conversation_id not in self._open:
            try:
                conversation = await reopen(self.shop, self.store, conversation_id, self._publish)
            except NoSuchConversation:
                if first is None:
                    raise
                conversation = Conversation(self.shop, self.store, self.store.begin(first), self._publish)
            self._open.setdefault(conversation_id, conversation)
        return self._open[conversation_id]

    def start_new(self) -> None:
        self._switch(self._fresh())

    async def open(self, conversation_id: str) -> None:
        """A long one takes a while to read, and gives way to whatever is chosen meanwhile."""
        self._choice = choice = self._choice + 1
        conversation = await self.fetch(conversation_id)
        if choice == self._choice:
            self._switch(conversation)

    async def rename(self, conversation_id: str, title: str) -> None:
        if not 0 < len(title := " ".join(title.split())) <= LONGEST_TITLE:
            raise Refusal(f"A title has from 1 to {LONGEST_TITLE} characters.")
        await (await self.fetch(conversation_id)).amend(title=title)

    async def delete(self, conversation_id: str) -> None:
        try:
            conversation = await self.fetch(conversation_id)
        except NoSuchConversation:
            raise
        except StoreError:
            # One that cannot be read has nothing under way, and can still be deleted.
            conversation = Conversation(self.shop, self.store, Record(Heading(conversation_id)), self._publish)
        conversation.part(FollowUps).pause()
        conversation.stop()
        if not await until(lambda: not conversation.busy, TIME_TO_STOP):
            raise Refusal("That conversation is still stopping. Try again in a moment.")
        for farewell in FAREWELLS:
            await farewell(conversation)
        try:
            await self.store.delete(conversation.record)
        finally:
            conversation.stop()
            self._open.pop(conversation_id, None)
            self._lingering.pop(conversation_id, None)
            if conversation is self.current:
                self.start_new()
            self.shop.tell("conversations")

    def _fresh(self) -> Conversation:
        heading = Heading(new_id(), set_name=self.set_name, set_path=self.set_path)
        self._open[heading.id] = Conversation(self.shop, self.store, Record(heading), self._publish)
        self.begun_here.add(heading.id)
        return self._open[heading.id]

    def _publish(self, conversation: Conversation, event: str) -> None:
        if conversation is self.current and self.on_event:
            self.on_event(event)

    def _switch(self, conversation: Conversation) -> None:
        """One that is still at work, has plans to revert or is a client's stays open behind it."""
        self.current = conversation
        self._choice += 1
        self._open[conversation.id] = self._open.pop(conversation.id)
        for each in self.opened[:-RECENT]:
            if not (each.busy or each.plans or each.record.heading.client):
                each.told, each.unconfirmed = {}, []
                self._lingering[each.id] = self._open.pop(each.id)
        if self.on_switch:
            self.on_switch()

    def call(self, caller: Caller, name: str, arguments: Mapping[str, Any], runner: Runner) -> Task[Answer]:
        """Run a tool with no model."""
        conversation = caller.conversation

        async def run() -> Answer:
            try:
                return await runner(caller, name, arguments)
            except Cancelled:
                return STOPPED
            finally:
                conversation.calls.remove(task)
                conversation.announce()
                self.shop.scheduler.spawn(self._keep_after_call(conversation))

        task = self.shop.scheduler.spawn(run(), f"tool {name}")
        conversation.calls.append(task)
        conversation.announce()
        return task

    async def _keep_after_call(self, conversation: Conversation) -> None:
        """A client calls in bursts, and writing the file would take from each next call's tick."""
        if conversation.record.heading.client:
            if conversation.id in self._unsaved:
                return
            self._unsaved.add(conversation.id)
            await until(lambda: not self.editor.ready, BURST)
            self._unsaved.remove(conversation.id)
        await conversation.keep()
