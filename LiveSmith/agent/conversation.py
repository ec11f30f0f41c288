"""One conversation: what the window shows of it, what the model is sent, and what it may change."""

import json
import os
import time
from collections.abc import Callable, Collection, Coroutine, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar

from ..edits.editor import Editor
from ..edits.permissions import ALL_SCOPES, Approval, Permissions, Scope
from ..edits.plan import Plan, State
from ..host.tasks import Cancelled, Future, Task
from ..models import messages
from ..models.messages import Json, Message, Usage
from ..models.profile import Profile
from ..models.profiles import Profiles
from ..store.conversations import Conversations, Heading, Record
from ..store.disk import StoreError
from ..store.names import shortened
from ..workshop import Refusal, Workshop

T = TypeVar("T")


def new_id() -> str:
    return os.urandom(8).hex()


def _title(asked: Json) -> str:
    return shortened(" ".join(asked["text"].split()) or ", ".join(file["name"] for file in asked.get("files", ())), 60)


class Conversation:
    def __init__(
        self, shop: Workshop, store: Conversations, record: Record, publish: Callable[["Conversation", str], None]
    ) -> None:
        """`publish` is given each event for the window, as JSON. Raises ValueError for a damaged record."""
        self.shop = shop
        self.record = record
        self.id = record.heading.id
        self.messages: list[Message] = []
        scopes = record.heading.scopes
        self.permissions = Permissions(
            ALL_SCOPES if scopes is None else frozenset(map(Scope, scopes)), Approval(record.heading.approval)
        )
        self.told: dict[str, str] = {}
        """The lines about the Set that the model has been sent."""
        self.unconfirmed: list[Plan] = []
        """Plans that were carried out since then."""
        self.plans: dict[str, Plan] = {}
        self.decisions: dict[str, Future[Collection[int] | None]] = {}
        """For each pending plan: the steps to skip, or None to cancel it."""
        self.request: Task[None] | None = None
        self.calls: list[Task[Any]] = []
        """Work other than a request, such as a tool that runs with no model."""
        self._parts: dict[object, Any] = {}
        self._status = ""
        self._store = store
        self._publish = publish
        self._unsure = ""
        """The item of a message that is on its way to the disk."""
        self._listed: object = None

    def part(self, make: Callable[["Conversation"], T]) -> T:
        """The one object that `make` gives for this conversation, for as long as it is open."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: T = self._parts[make]
        return part

    @property
    def profile(self) -> Profile:
        """Raises ModelError if no model is connected."""
        return self.shop.part(Profiles).required(self.record.heading.model)

    @property
    def tasks(self) -> list[Task[Any]]:
        return [task for task in (self.request, *self.calls) if task and not task.done]

    @property
    def busy(self) -> bool:
        return bool(self.tasks)

    def begin(self, work: Coroutine[Any, Any, T], status: str = "") -> Task[T]:
        """While it runs the conversation is busy and stays open, and Stop cancels it. Afterwards it is saved."""
        task = self.shop.scheduler.spawn(work)

        def ended() -> None:
            self.calls.remove(task)
            self.announce("" if status else None)
            self.shop.scheduler.spawn(self.keep())

        self.calls.append(task)
        task.when_done(ended)
        self.announce(status or None)
        return task

    async def perform(self, work: Coroutine[Any, Any, T], status: str = "") -> T:
        """`begin`, for a command that answers with the result. Stop makes it a Refusal."""
        try:
            return await self.begin(work, status)
        except Cancelled:
            raise Refusal("Stopped.") from None

    def stop(self) -> None:
        for task in self.tasks:
            task.cancel()

    def show(self, kind: str, **fields: Any) -> str:
        item_id = new_id()
        self._put({"id": item_id, "kind": kind, **fields}, new=True)
        return item_id

    def update(self, item_id: str, **fields: Any) -> None:
        self._put(self.record.items[item_id] | fields)

    def stream(self, item_id: str, html: list[str], first: int) -> None:
        """Only the blocks from `first` on travel to the window."""
        self.record.amend_item(item_id, html=html)
        self.publish(json.dumps({"type": "blocks", "id": item_id, "from": first, "html": html[first:]}))

    def notify(self, text: str, level: str = "info", draft: str | None = None, retry: bool = False) -> None:
        self.show("notice", level=level, text=text, retry=retry, draft=draft)

    def forget_plans(self, editor: Editor) -> None:
        """Let go of the plans that can no longer be reverted, and with them of Live's objects."""
        if not editor.ready:
            self.unconfirmed.clear()
        for item, plan in list(self.plans.items()):
            if plan.state not in (State.PENDING, State.RUNNING) and (note := editor.revert_note(plan)):
                del self.plans[item]
                if self.record.items[item]["can_revert"]:
                    self.update(item, can_revert=False, revert_note=note)

    def publish(self, event: str) -> None:
        self._publish(self, event)

    def page(self, most: int | None, before: str = "") -> str:
        return self.record.page(most, before, without=self._unsure)

    def _put(self, item: Json, new: bool = False) -> None:
        self.publish(f'{{"type":"item","new":{json.dumps(new)},"item":{self.record.put_item(item).rstrip()}}}')

    async def accept(self, text: str, message: Message, shown: Json, in_place_of: Sequence[Json] = ()) -> None:
        """Add the user's message, and show it only once it is on disk. It may replace the last, and those items."""
        record, title = self.record, self.record.heading.title
        item = {"id": new_id(), "kind": "user", "text": text, **shown}
        replaced = self._retract(-1) if in_place_of else None
        for old in in_place_of:
            record.drop_item(old["id"])
        self._unsure, index = item["id"], len(self.messages)
        record.put_item(item)
        self.append(message)
        if not title or (not index and any(title == _title(old) for old in in_place_of)):
            record.heading = replace(record.heading, title=_title(item))
        try:
            await self.save()
        except BaseException:
            record.drop_item(item["id"])
            self._retract(index)
            record.heading = replace(record.heading, title=title)
            for old in reversed(in_place_of):
                record.put_item(old)
            if replaced:
                self.append(replaced)
            raise
        finally:
            self._unsure = ""
        if in_place_of:
            self.publish(json.dumps({"type": "drop", "ids": [old["id"] for old in in_place_of]}))
        if next(reversed(record.items)) != item["id"]:
            # Windows have shown what came during the save, so it goes below that here too.
            record.drop_item(item["id"])
        self._put(item, new=True)

    def _retract(self, index: int) -> Message:
        self.record.drop_message(index)
        return self.messages.pop(index)

    def append(self, message: Message) -> None:
        self.messages.append(message)
        self.record.add_message(messages.dump(message))

    def count(self, usage: Usage) -> None:
        before = self.record.heading.usage
        self.retitle(usage={name: before.get(name, 0) + n for name, n in (asdict(usage) | {"calls": 1}).items()})

    def permit(self, permissions: Permissions) -> None:
        self.permissions = permissions
        self.retitle(scopes=sorted(permissions.scopes), approval=permissions.approval)

    def retitle(self, **changes: Any) -> None:
        self.record.heading = replace(self.record.heading, **changes)
        self.announce()

    def announce(self, status: str | None = None) -> None:
        self._status = self._status if status is None else status
        self.publish(json.dumps({"type": "patch", "conversation": self.summary}))

    @property
    def summary(self) -> Json:
        heading: Heading = self.record.heading
        return {
            "id": self.id,
            "title": heading.title,
            "saved": bool(heading.updated),
            "client": heading.client,
            "scopes": [scope for scope in Scope if scope in self.permissions.scopes],
            "approval": self.permissions.approval,
            "busy": self.busy,
            "status": self._status,
            "usage": {"input": 0, "cached": 0, "output": 0, "calls": 0} | heading.usage,
        }

    def save_soon(self) -> None:
        """Without waiting, so that a crash leaves a trace of the plan. A failure shows at the next `save`."""
        self._store.save_soon(self.record)

    async def keep(self) -> None:
        """Save, and show a failure in the conversation."""
        try:
            await self.save()
        except StoreError as error:
            if next(reversed(self.record.items.values()), {}).get("text") != str(error):
                self.notify(str(error), "error")

    async def save(self, touched: bool = False) -> None:
        """A conversation that nobody has touched leaves no file."""
        record, before = self.record, self.record.heading.updated
        heading = record.heading
        if touched or before or record.items or heading.brief or heading.skills or heading.scopes is not None:
            record.heading = replace(record.heading, updated=time.time())
            try:
                await self._write()
            except StoreError:
                record.heading = replace(record.heading, updated=before)
                raise

    async def amend(self, **changes: Any) -> None:
        """Change its heading and save that, or neither. It keeps its place in History."""
        changes["updated"] = self.record.heading.updated or time.time()
        before = {name: getattr(self.record.heading, name) for name in changes}
        self.record.heading = replace(self.record.heading, **changes)
        try:
            await self._write()
        except StoreError:
            self.retitle(**before)
            raise

    async def _write(self) -> None:
        await self._store.save(self.record)
        heading = self.record.heading
        if (listed := (heading.title, heading.set_path, heading.updated // 60)) != self._listed:
            self._listed = listed
            self.announce()
            self.shop.tell("conversations")
