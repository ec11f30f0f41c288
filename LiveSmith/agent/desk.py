"""The open conversations, and what the user can ask of them."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

from ..edits.editor import editor_of
from ..host.tasks import Cancelled, Future, Task, until
from ..liveset.nodes import SetError
from ..liveset.outline import set_name
from ..models.messages import Json, ModelError, UserMessage
from ..models.profile import Profile
from ..store.conversations import Conversations, Heading, NoSuchConversation, Record
from ..store.disk import StoreError
from ..workshop import Refusal, Workshop
from .cards import card
from .context import catch_up, survey
from .conversation import Conversation, new_id
from .following import follow
from .loop import Stalled, converse
from .narration import Narration
from .outgoing import Outgoing, enclose
from .toolbox import Answer, Caller

LONGEST_MESSAGE = 100_000
RECENT = 4
BURST = 2.0
"""Seconds of a client's calls that are saved together."""
STOPPED = Answer("Stopped.", is_error=True)
Runner = Callable[[Caller, str, Mapping[str, Any]], Awaitable[Answer]]


class Desk:
    def __init__(self, shop: Workshop) -> None:
        self.shop = shop
        self.editor = shop.part(editor_of)
        self.store = Conversations(shop.disk)
        self.on_event: Callable[[str], None] | None = None
        self.on_switch: Callable[[], None] | None = None
        self._scheduler = shop.scheduler
        self._open: dict[str, Conversation] = {}
        self._unsaved: set[str] = set()
        self.current = self._adopt(Record(Heading(new_id())))

    def _adopt(self, record: Record) -> Conversation:
        self._open[record.heading.id] = conversation = Conversation(self.shop, self.store, record, self._publish)
        return conversation

    def _publish(self, conversation: Conversation, event: str) -> None:
        if conversation is self.current and self.on_event:
            self.on_event(event)

    def _switch(self, conversation: Conversation) -> None:
        """One that is still at work, has plans to revert or is a client's stays open behind it."""
        self.current = conversation
        self._open[conversation.id] = self._open.pop(conversation.id)
        for each in list(self._open.values())[:-RECENT]:
            if not (each.busy or each.plans or each.record.heading.client):
                del self._open[each.id]
        if self.on_switch:
            self.on_switch()

    def get(self, conversation_id: str) -> Conversation:
        """One that is open: on show, at work, or shown lately. `fetch` opens any other."""
        if conversation_id not in self._open:
            raise Refusal("Another conversation has been opened since. Go back to this one, and try again.")
        return self._open[conversation_id]

    def start_new(self) -> None:
        self._switch(self._adopt(Record(Heading(new_id()))))

    async def open(self, conversation_id: str) -> None:
        self._switch(await self.fetch(conversation_id))

    async def fetch(self, conversation_id: str, first: Heading | None = None) -> Conversation:
        """Open it without showing it. With `first`, one that has never been saved begins with that heading."""
        if conversation_id in self._open:
            return self._open[conversation_id]
        try:
            record = await self.store.load(conversation_id)
        except NoSuchConversation:
            if first is None:
                raise
            record = Record(first)
        try:
            return self._open.get(conversation_id) or self._adopt(record)
        except (ValueError, TypeError) as error:
            raise StoreError(f"That conversation is damaged, and is left as it is. {error}") from error

    @property
    def waiting(self) -> list[Json]:
        """The plans that wait for approval, in every conversation."""
        return [
            {"id": item, "plan": each.plans[item].title, "conversation": each.id, "title": each.record.heading.title}
            for each in self._open.values()
            for item in each.decisions
        ]

    def close_set(self) -> None:
        conversation = self.current
        heading = conversation.record.heading
        if self.editor.ready and conversation.messages and not heading.set_path and self.editor.song.file_path:
            # The Set has been saved for the first time since the last message.
            conversation.retitle(set_name=set_name(self.editor.song), set_path=self.editor.song.file_path)
            self._scheduler.spawn(self._keep(conversation))
        self.editor.change_set(None)
        for conversation in self._open.values():
            conversation.stop()
            conversation.forget_plans(self.editor)
            conversation.told = {}

    async def open_set(self, song: Any) -> None:
        """Go on with the Set's latest conversation. An unsaved Set has none, and a client's belongs to no Set."""
        path, shown = song.file_path, self.current.record.heading
        try:
            if not shown.client and (not path or shown.set_path != path):
                headings = await self.store.headings() if path else []
                self.start_new()
                if latest := next((heading for heading in headings if heading.set_path == path), None):
                    await self.open(latest.id)
        except StoreError as error:
            self.current.notify(str(error), "error")
        self.editor.change_set(song)

    async def send(self, text: str) -> None:
        """Returns once the message is on disk. The request goes on by itself."""
        if not text.strip() or len(text) > LONGEST_MESSAGE:
            raise Refusal(f"A message has from 1 to {LONGEST_MESSAGE:,} characters.")
        await self._start(text)

    async def retry(self) -> None:
        last = next(reversed(self.current.record.items.values()), {})
        if not last.get("retry"):
            raise Refusal("There is no failed request to try again.")
        await self._start(None)

    async def _start(self, text: str | None) -> None:
        conversation = self.current
        profile = conversation.profile
        if client := conversation.record.heading.client:
            raise Refusal(f"This conversation belongs to {client}. Start a new one to chat here.")
        if conversation.request and not conversation.request.done:
            raise Refusal("Live Smith is still working on the last request. Wait for it, or press Stop.")
        accepted: Future[None] = Future()
        conversation.request = self._scheduler.spawn(self._serve(conversation, text, profile, accepted), "request")
        conversation.request.when_done(conversation.announce)
        conversation.announce()
        await accepted

    async def _serve(
        self, conversation: Conversation, text: str | None, profile: Profile, accepted: Future[None]
    ) -> None:
        try:
            await self._take(conversation, text, profile.small)
        except Cancelled:
            return accepted.fail(Refusal("The message was not sent, because the request was stopped."))
        except Exception as error:
            return accepted.fail(error)
        accepted.resolve(None)
        draft = next(item["text"] for item in reversed(conversation.record.items.values()) if item["kind"] == "user")
        try:
            narration = Narration(
                conversation, self._scheduler, (await self.shop.load(".markdown", __package__)).Blocks
            )
            await converse(Caller(conversation, self.editor), profile, narration)
        except Cancelled:
            conversation.notify("Stopped." if self.editor.ready else "Stopped, because the Set was closed.")
        except (ModelError, Stalled, StoreError) as error:
            conversation.notify(str(error), "error", draft, retry=True)
        except Exception:
            conversation.notify("Live Smith ran into a fault of its own. Doctor has the details.", "error", draft, True)
            raise
        finally:
            await self._keep(conversation)

    async def _take(self, conversation: Conversation, text: str | None, small: bool) -> None:
        song = self.editor.song
        conversation.retitle(set_name=set_name(song), set_path=song.file_path)
        async with self.editor.alone():
            now = await survey(song, conversation.permissions, small)
            update = await catch_up(conversation, self.editor, now)
        if text is not None:
            outgoing = await enclose(conversation, Outgoing(text))
            await conversation.accept(text, outgoing.message(update), outgoing.shown)
            await outgoing.taken()
        elif update or conversation.record.messages[-1]["role"] == "assistant":
            conversation.append(UserMessage(update + "Go on."))
        conversation.told, conversation.unconfirmed = now, []

    async def _keep(self, conversation: Conversation) -> None:
        try:
            await conversation.save()
        except StoreError as error:
            if next(reversed(conversation.record.items.values()), {}).get("text") != str(error):
                conversation.notify(str(error), "error")

    async def _keep_after_call(self, conversation: Conversation) -> None:
        """A client calls in bursts, and writing the file would take from each next call's tick."""
        if conversation.record.heading.client:
            if conversation.id in self._unsaved:
                return
            self._unsaved.add(conversation.id)
            await until(lambda: not self.editor.ready, BURST)
            self._unsaved.remove(conversation.id)
        await self._keep(conversation)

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
                self._scheduler.spawn(self._keep_after_call(conversation))

        task = self._scheduler.spawn(run(), f"tool {name}")
        conversation.calls.append(task)
        conversation.announce()
        return task

    def decide(self, item: str, skip: Collection[int] | None) -> None:
        """Approve a pending plan, less the steps in `skip`, or with None cancel it."""
        conversation = self._holder(item)
        if item not in conversation.decisions:
            raise Refusal("That plan is no longer waiting for approval.")
        if skip and not set(skip) <= set(range(len(conversation.plans[item].steps))):
            raise Refusal("The plan has no such step.")
        conversation.decisions[item].resolve(skip)

    async def follow(self, item: str, title: str, label: str) -> None:
        """Press one of the buttons that a plan has left on its card."""
        caller = Caller(self._holder(item), self.editor)
        await self.call(caller, item, {"title": title, "label": label}, follow)

    async def revert(self, item: str) -> None:
        conversation = self._holder(item)
        if item not in conversation.plans:
            raise SetError(conversation.record.items[item].get("revert_note") or "That plan is not in the Set.")
        plan = conversation.plans[item]
        task = self._scheduler.spawn(self.editor.revert(plan), "revert")
        conversation.calls.append(task)
        try:
            await task
        except Cancelled:
            raise Refusal("Revert was stopped.") from None
        finally:
            conversation.calls.remove(task)
        conversation.update(item, **card(plan))
        conversation.forget_plans(self.editor)
        if conversation.messages and not conversation.busy:
            conversation.append(UserMessage(f'(The user reverted the plan "{plan.title}".)'))
        await self._keep(conversation)

    def _holder(self, item: str) -> Conversation:
        holder = next((each for each in self._open.values() if item in each.record.items), None)
        if holder is None:
            raise Refusal("There is no such plan.")
        return holder
