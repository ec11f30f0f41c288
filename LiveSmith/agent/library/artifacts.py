"""A conversation's library of MIDI and audio works."""

import json
import os
import time
from collections.abc import Callable

from ...host.tasks import breathe
from ...liveset.names import listing, tidy
from ...models.messages import Json
from ...music.notes import quote
from ...store.disk import StoreError
from ...store.files import FOLDER, StoredFile
from ...store.works import LONGEST_NAME, REF, Catalogue, Medium, Version
from ...workshop import Refusal
from ..conversation import Conversation

MOST_SAVED = 2000
BATCH = 100


class Artifacts:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._shop = conversation, conversation.shop
        self._document = self._shop.document(f"{FOLDER}/{conversation.id}/artifacts.json")
        self._catalogue = Catalogue()

    @property
    def source(self) -> str:
        """The ref that the latest request works from: the `parent` of what its tools save, unless they name another.

        It is no parent for a tool that the user runs by hand.
        """
        said = (item for item in reversed(self._conversation.record.items.values()) if item["kind"] == "user")
        # A queued message that the user turned into a steering one brings its source along.
        asked = next((item for item in said if "source" in item or not item.get("steered")), {})
        return str(asked.get("source", ""))

    @property
    def chosen(self) -> str:
        """The ref that the next request will work from."""
        return str(self._document.value.get("chosen", ""))

    async def catalogue(self) -> Catalogue:
        await self._document.load()
        while isinstance(rows := self._document.value.get("saved"), list) and len(self._catalogue.saved) + BATCH < len(
            rows
        ):
            self._follow({"saved": rows[: len(self._catalogue.saved) + BATCH]})
            await breathe()
        return self._follow(self._document.value)

    async def missing(self) -> set[str]:
        """The paths of files that have been removed from the data folder."""
        paths = {version.path for version in (await self.catalogue()).saved.values()}
        if not paths:
            return paths
        home = f"{FOLDER}/{self._conversation.id}"

        def present() -> list[str]:
            return next(os.walk(self._shop.disk.folder / home), ("", [], []))[2]

        return paths - {f"{home}/{name}" for name in await self._shop.workers.run(present, "disk")}

    async def get(self, ref: str) -> Version:
        """A work's id stands for its default version."""
        catalogue, ref = await self.catalogue(), ref.strip().lower()
        if ref in catalogue.saved:
            return catalogue.saved[ref]
        if ref in catalogue.works:
            return catalogue.works[ref].default(await self.missing())
        work = catalogue.works.get(match[1]) if (match := REF.fullmatch(ref)) else None
        known = [each.ref for each in work.versions + work.stems] if work else list(catalogue.works)
        raise Refusal(f"There is no artifact {quote(ref)}. There are: {listing(known)}.")

    async def add(
        self,
        kind: Medium,
        name: str,
        file: StoredFile,
        *,
        made_by: str = "",
        parameters: Json | None = None,
        parent: str = "",
        work: str | None = None,
        stem: str = "",
        overview: Json | None = None,
        key: str = "",
        pads: Json | None = None,
        timing: Json | None = None,
    ) -> Version:
        """Enter a file from `shop.files.keep`. For MIDI use `saving.save_file`, which checks it first.

        It becomes the next version, or with `stem` ("vocals") a component, of `work`. That is by default its parent's;
        "" or one of the other kind starts a new work. Give the first result's `.work` to keep alternatives together.
        `parameters` are shown to the user, so they hold no secret. An audio `overview` is {"seconds": n}.
        A `key` that was given before returns that version, so a resumed download is saved once.
        """
        await self.catalogue()
        if parent and REF.fullmatch(parent):
            parent = (await self.get(parent)).ref
        asked = ""
        if parameters or pads or timing:
            text = json.dumps({"parameters": parameters, "pads": pads or {}, "timing": timing}).encode()
            asked = (await self._shop.files.keep(self._conversation.id, text, ".json")).path
        added: list[Version] = []

        def append(stored: Json) -> Json:
            catalogue = self._follow(stored)
            added.extend(each for each in catalogue.saved.values() if key and each.key == key)
            if added:
                return stored
            if len(catalogue.saved) >= MOST_SAVED:
                raise Refusal(f"A conversation holds at most {MOST_SAVED:,} artifact files. Start a new one.")
            ref = catalogue.next_ref(kind, parent if work is None else work, bool(stem))
            title, part = tidy(name)[:LONGEST_NAME] or "Untitled", tidy(stem)[:LONGEST_NAME]
            facts = made_by, parent, part, asked, overview or {}, key
            added.append(Version(ref, kind, title, file.path, file.size, round(time.time(), 3), *facts))
            return stored | {"saved": [*stored.get("saved", []), added[0].row]}

        if not self._conversation.record.heading.updated:
            await self._conversation.save(touched=True)
        await self._change(append)
        return added[0]

    async def details(self, version: Version) -> Json:
        """Its `parameters`, `pads` and `timing`. Empty if there were none, or their file is gone."""
        try:
            return dict(json.loads(await self._shop.files.read(version.details)))
        except (StoreError, ValueError, TypeError):
            return {}

    async def kits(self, ref: str) -> dict[str, dict[int, str]]:
        """The pad names of its drum parts, where they are not General MIDI's. An attachment has none."""
        version = (await self.catalogue()).saved.get(ref)
        kept = (await self.details(version)).get("pads", {}) if version else {}
        return {part: {int(pitch): name for pitch, name in pads.items()} for part, pads in kept.items()}

    async def make_primary(self, ref: str, primary: bool) -> None:
        version = await self.get(ref)
        if version.stem:
            raise Refusal("A stem is a component of a work, and cannot be its primary version.")
        choice = {version.work: version.ref if primary else ""}
        await self._change(lambda stored: stored | {"primary": stored.get("primary", {}) | choice})

    async def choose(self, ref: str) -> None:
        """Set the next request's source, or with "" clear it."""
        exact = ref and (await self.get(ref)).ref
        await self._change(lambda stored: stored | {"chosen": exact})

    async def _change(self, edit: Callable[[Json], Json]) -> None:
        """In a task of its own, so that Stop cannot leave a version on disk that the library does not show."""

        async def change() -> None:
            self._follow(await self._document.change(edit))
            self._shop.tell("artifacts", conversation=self._conversation.id)

        await self._shop.scheduler.spawn(change())

    def _follow(self, stored: Json) -> Catalogue:
        try:
            if len(stored.get("saved", [])) < len(self._catalogue.saved):
                self._catalogue = Catalogue()
            return self._catalogue.follow(stored)
        except (TypeError, KeyError, AttributeError) as error:
            raise StoreError("This conversation's artifacts.json is damaged, and is left as it is.") from error
