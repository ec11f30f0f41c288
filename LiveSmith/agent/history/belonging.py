"""Which conversations belong to the open Set. They are matched by its file's path, so nothing is written to the Set."""

import os
import unicodedata
from pathlib import Path
from typing import Any

from ...liveset.outline import set_name
from ...models.messages import Json
from ...store.conversations import Heading
from ...store.disk import StoreError
from ...workshop import Refusal, Workshop
from ..briefing.pins import Pins
from ..conversation import Conversation
from ..desk import Desk


def _key(path: str) -> str:
    """macOS may spell an accent either way, and Windows ignores case."""
    return os.path.normcase(unicodedata.normalize("NFC", path))


class Belonging:
    def __init__(self, shop: Workshop) -> None:
        self.offer: Json | None = None
        """To carry over the conversations of the file that this Set seems to have been."""
        self._shop, self._desk = shop, shop.part(Desk)
        self._origins = shop.document("sets.json")
        """For a Set's path, the paths whose conversations are on offer. None are once the user has answered."""

    def is_here(self, heading: Heading) -> bool:
        if heading.set_path:
            return _key(heading.set_path) == _key(self._desk.set_path)
        return heading.id in self._desk.begun_here

    def claim(self, conversation: Conversation) -> None:
        """A conversation goes with the Set in which it is continued, but never from a file to an unsaved Set."""
        desk = self._desk
        desk.begun_here.add(conversation.id)
        if desk.set_path and not self.is_here(conversation.record.heading):
            conversation.retitle(set_name=desk.set_name, set_path=desk.set_path)
            self._shop.changed()

    async def open_set(self, song: Any) -> None:
        """Go on with the Set's latest conversation. An unsaved Set has none, and a client's belongs to no Set."""
        desk, shown = self._desk, self._desk.current.record.heading
        desk.set_name, desk.set_path, desk.begun_here = set_name(song), song.file_path or "", set()
        listed = await desk.history.list() if desk.set_path else []
        own = [each.heading for each in listed if self.is_here(each.heading)]
        if not shown.client and not self.is_here(shown):
            desk.start_new()
            await self._resume(own)
        desk.editor.change_set(song)
        if desk.set_path:
            strays = [] if own else [each.heading.set_path for each in listed]
            self._shop.scheduler.spawn(self._look_back(desk.set_path, strays))

    def close_set(self) -> None:
        desk = self._desk
        self.watch()
        self.offer = None
        desk.editor.change_set(None)
        self._shop.part(Pins).let_go()
        for conversation in desk.opened:
            conversation.stop()
            conversation.forget_plans(desk.editor)
            conversation.told = {}

    def watch(self) -> None:
        """Live tells nobody of a Save As, so the path is looked at ten times a second."""
        desk = self._desk
        if not desk.editor.ready or (path := desk.editor.song.file_path or "") == desk.set_path:
            return
        former, desk.set_path, desk.set_name = desk.set_path, path, set_name(desk.editor.song)
        for conversation in desk.opened:
            heading = conversation.record.heading
            if heading.id in desk.begun_here and not (heading.set_path and heading.updated):
                conversation.retitle(set_name=desk.set_name, set_path=path)
                if heading.updated:
                    conversation.save_soon()
        self._shop.scheduler.spawn(self._saved_as(former, path, desk.set_name, set(desk.begun_here)))

    async def answer(self, carry: bool) -> None:
        desk, path, name = self._desk, self._desk.set_path, self._desk.set_name
        if self.offer is None:
            raise Refusal("There are no conversations to carry over.")
        headings = await self._on_offer(path) if carry else []
        await self._move(headings, path, name)
        await self._origins.change(lambda origins: origins | {_key(path): []})
        self.offer = None
        if not desk.current.record.heading.updated and path == desk.set_path:
            await self._resume(headings)
        self._shop.changed()

    async def _resume(self, headings: list[Heading]) -> None:
        for heading in headings:
            try:
                await self._desk.open(heading.id)
                return
            except StoreError as error:
                self._shop.notice(str(error))

    async def _move(self, headings: list[Heading], path: str, name: str) -> None:
        for heading in headings:
            try:
                conversation = await self._desk.fetch(heading.id)
            except StoreError as error:
                self._shop.notice(str(error))
            else:
                await conversation.amend(set_name=name, set_path=path)

    async def _saved_as(self, former: str, path: str, name: str, begun: set[str]) -> None:
        try:
            headings = [each.heading for each in await self._desk.history.list()]
            if not former:
                await self._move([each for each in headings if each.id in begun and not each.set_path], path, name)
            else:
                paths = {_key(former), *(await self._origins.load()).get(_key(former), [])} - {_key(path)}
                await self._propose(path, paths & {_key(each.set_path) for each in headings})
        except StoreError as error:
            self._shop.notice(str(error))
        self._shop.changed()

    async def _look_back(self, path: str, others: list[str]) -> None:
        """A file that is gone may have become this one: moved if it had the same name, renamed if the same folder."""

        def missing() -> set[str]:
            here, known = Path(_key(path)), {_key(each): each for each in others if each}
            for part in ("name", "parent"):
                alike = (key for key in known if getattr(Path(key), part) == getattr(here, part))
                # The list is newest first, and two songs' conversations are never offered as one's.
                if gone := next((key for key in alike if not os.path.lexists(known[key])), None):
                    return {gone}
            return set()

        try:
            asked = _key(path) in await self._origins.load()
            await self._propose(path, set() if asked else await self._shop.workers.run(missing, "disk"))
        except StoreError as error:
            self._shop.notice(str(error))

    async def _propose(self, path: str, origins: set[str]) -> None:
        if origins:
            await self._origins.change(lambda known: known | {_key(path): sorted(origins)})
        headings = await self._on_offer(path)
        if path == self._desk.set_path:
            self.offer = None
            if headings:
                self.offer = {"count": len(headings), "name": headings[0].set_name, "path": headings[0].set_path}
            self._shop.changed()

    async def _on_offer(self, path: str) -> list[Heading]:
        origins = self._origins.value.get(_key(path))
        listed = await self._desk.history.list() if origins else []
        return [each.heading for each in listed if origins and _key(each.heading.set_path) in origins]
