"""A conversation's attachments, and which of them go with the next message."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, replace

from ...documents.formats import Kind
from ...models.messages import Json
from ...store.disk import StoreError
from ...store.files import FOLDER, StoredFile
from ...workshop import Refusal
from ..conversation import Conversation
from .attachment import Attachment, check_room
from .intake import study


@dataclass
class _Shelf:
    files: dict[str, Attachment]
    pending: list[str]
    count: int

    @classmethod
    def load(cls, stored: Json) -> "_Shelf":
        try:
            files = {each["id"]: Attachment.load(each) for each in stored.get("files", [])}
            return cls(files, [files[each].id for each in stored.get("pending", [])], int(stored.get("count", 0)))
        except (KeyError, TypeError, ValueError) as error:
            raise StoreError("This conversation's list of attachments is damaged, and is left as it is.") from error

    def dump(self) -> Json:
        return {"files": [asdict(each) for each in self.files.values()], "pending": self.pending, "count": self.count}

    def get(self, attachment_id: str) -> Attachment:
        if attachment_id not in self.files:
            known = ", ".join(self.files) or "none"
            raise Refusal(f"There is no attachment {attachment_id[:20]}. This conversation has: {known}.")
        return self.files[attachment_id]

    def waiting(self, but: str = "") -> list[Attachment]:
        return [self.files[each] for each in self.pending if each != but]

    def put(self, new: Attachment, instead_of: str = "") -> None:
        """The same file twice is one."""
        if same := [each.id for each in self.waiting() if each.file == new.file and each.name == new.name]:
            self.pending = [each for each in self.pending if each != instead_of or each in same]
            return
        check_room(self.waiting(but=instead_of), new.kind, new.file.size)
        self.count += 1
        new = replace(new, id=f"f{self.count}", replaced=instead_of if instead_of in self.pending else "", sent=False)
        self.files[new.id] = new
        self.pending = [new.id if each == instead_of else each for each in self.pending]
        if not new.replaced:
            self.pending.append(new.id)

    def tidy(self) -> None:
        """Forget what was never sent, and can no longer come back."""
        wanted = {*self.pending, *(each.id for each in self.files.values() if each.sent)}
        # A file only ever refers to older ones.
        for each in reversed(self.files.values()):
            if each.id in wanted:
                wanted |= {each.original, each.replaced}
        self.files = {key: each for key, each in self.files.items() if key in wanted}


class Attachments:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._shop = conversation, conversation.shop
        self._document = self._shop.document(f"{FOLDER}/{conversation.id}/attachments.json")

    async def all(self) -> list[Attachment]:
        """Oldest first."""
        return list((await self._within_reach()).files.values())

    async def get(self, attachment_id: str) -> Attachment:
        return (await self._within_reach()).get(attachment_id)

    async def _within_reach(self) -> _Shelf:
        """A model gets only what it was sent: no draft's or waiting message's files, nor an excerpt's whole song."""
        shelf, request = await self._read(), self._conversation.request
        if request and not request.done:
            items = self._conversation.record.items.values() if shelf.files else ()
            told = {file["id"] for item in items if item["kind"] == "user" for file in item.get("files", ())}
            shelf.files = {key: each for key, each in shelf.files.items() if key in told}
        return shelf

    async def for_user(self, attachment_id: str) -> Attachment:
        return (await self._read()).get(attachment_id)

    async def pending(self) -> list[Attachment]:
        return (await self._read()).waiting()

    async def check(self, kind: Kind, size: int, instead_of: str = "") -> None:
        check_room((await self._read()).waiting(but=instead_of), kind, size)

    async def add_stored(self, file: StoredFile, name: str) -> Attachment:
        """A file that the conversation has already, such as an artifact's, goes with the next message."""
        return await self.add(await study(self._conversation, file, name))

    async def add_excerpt(self, new: Attachment, of: str, start: float) -> Attachment:
        """`of` is the attachment on which the user began, and `start` counts from the start of its original."""
        chosen = await self.for_user(of)
        return await self.add(replace(new, original=chosen.original or chosen.id, start=start), of)

    async def use_again(self, attachment_id: str) -> Attachment:
        return await self.add(await self.for_user(attachment_id))

    async def use_original(self, attachment_id: str) -> Attachment:
        chosen = await self.for_user(attachment_id)
        return await self.add(await self.for_user(chosen.original or chosen.id), attachment_id)

    async def remove(self, attachment_id: str) -> None:
        def remove(shelf: _Shelf) -> None:
            if attachment_id not in shelf.pending:
                return
            gone, place = shelf.get(attachment_id), shelf.pending.index(attachment_id)
            del shelf.pending[place]
            before = shelf.get(gone.replaced) if gone.replaced and gone.original else None
            if before and all(each.file != before.file for each in shelf.waiting()):
                check_room(shelf.waiting(), before.kind, before.file.size)
                shelf.pending.insert(place, before.id)

        await self._change(remove)

    async def mark_sent(self, ids: Collection[str]) -> None:
        def mark(shelf: _Shelf) -> None:
            shelf.pending = [each for each in shelf.pending if each not in ids]
            shelf.files |= {
                key: replace(each, sent=True, replaced="") for key, each in shelf.files.items() if key in ids
            }

        await self._change(mark)

    async def take_back(self, ids: Sequence[str]) -> None:
        """Files of a message that was never sent return to the tray, as far as it has room, and the rest go."""

        def take_back(shelf: _Shelf) -> None:
            for each in [shelf.files[key] for key in ids if key in shelf.files and key not in shelf.pending]:
                shelf.files[each.id] = replace(each, sent=False)
                try:
                    check_room(shelf.waiting(), each.kind, each.file.size)
                except Refusal:
                    left.append(each.name)
                    continue
                if not any(other.file == each.file and other.name == each.name for other in shelf.waiting()):
                    shelf.pending.append(each.id)

        left: list[str] = []
        await self._change(take_back)
        if left:
            self._shop.notice(f"The tray had no room for these files of the removed message: {', '.join(left)}")

    async def add(self, new: Attachment, instead_of: str = "") -> Attachment:
        """`new` is as `study` gives it."""
        try:
            await self._conversation.save(touched=True)
            shelf = await self._change(lambda shelf: shelf.put(new, instead_of))
        except BaseException:
            await self._discard([new])
            raise
        return next(each for each in shelf.waiting() if each.file == new.file and each.name == new.name)

    async def _read(self) -> _Shelf:
        return _Shelf.load(await self._document.load())

    async def _change(self, edit: Callable[[_Shelf], None]) -> _Shelf:
        before: list[Attachment] = []

        def change(stored: Json) -> Json:
            shelf = _Shelf.load(stored)
            before.extend(shelf.files.values())
            edit(shelf)
            shelf.tidy()
            return shelf.dump()

        shelf = _Shelf.load(await self._document.change(change))
        self._shop.tell("attachments", conversation=self._conversation.id)
        await self._discard([each for each in before if each.id not in shelf.files])
        return shelf

    async def _discard(self, gone: list[Attachment]) -> None:
        kept = {file for each in (await self._read()).files.values() for file in (each.file, each.text)}
        for each in gone:
            for file in (each.file if each.uploaded else None, each.text):
                if file and file not in kept:
                    await self._shop.files.discard(self._shop.files.locate(file.path))
