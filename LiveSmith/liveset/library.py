"""What is installed. The browser is first read when something is asked of it, and is remembered on disk."""

import contextlib
import difflib
import json
from collections.abc import Callable, Collection
from time import monotonic

import Live

from ..host.tasks import Scheduler, Task, breathe, until
from ..store.disk import Disk, StoreError
from ..workshop import Workshop
from .browser import locate, walk
from .catalogue import DEVICE_ROOTS, FILE_ROOTS, Catalogue, Item, Shelf, Sort, stem, words
from .names import listing
from .nodes import SetError

FILE = "browser.jsonl"
FORMAT = 1
STALE = 900.0
"""Seconds after which the browser is read again, in the background."""
RECENT = 60.0
"""Seconds for which a large library is not read again for a miss."""
LARGE = 5000
PATIENCE = 60.0
"""Seconds for which a miss waits for the rest of the browser."""
MOMENT = 1.0
"""Seconds for which a search waits for a first reading before it answers from a part."""
_CANDIDATES = 40
_ALIKE = 0.8
"""How alike a misspelling is to the name meant. Serum and Spectrum are 0.77."""
_OFFERS = 10
_USUAL = {
    **dict.fromkeys(("eq", "equalizer", "equaliser"), "EQ Eight"),
    "filter": "Auto Filter",
    "distortion": "Saturator",
    "drums": "kit",
}
"""What a word means where the ranking alone would give something else, such as an empty Drum Rack."""


class Library:
    def __init__(self, disk: Disk, scheduler: Scheduler) -> None:
        self._disk, self._scheduler = disk, scheduler
        self._catalogue = Catalogue()
        self._reading: Task[None] | None = None
        self._read_at: float | None = None
        self._chosen: dict[tuple[str, str], Item] = {}

    def leave_set(self) -> None:
        """The next Set may be in another Project."""
        if self._reading:
            self._reading.cancel()
        self._reading = self._read_at = None
        self._chosen.clear()

    @property
    def note(self) -> str:
        if self._catalogue.complete:
            return ""
        return f"Live's browser is still being read ({self._catalogue.size} items so far), so there may be more."

    async def search(self, text: str, most: int, sorts: Collection[Sort]) -> list[Item]:
        fresh = self._refresh(STALE)
        await self._completion(MOMENT)
        if found := await self._catalogue.search(text, most, sorts):
            return found
        if not self._catalogue.complete:
            await self._completion(PATIENCE)
            if found := await self._catalogue.search(text, most, sorts):
                return found
        await self._catch_up(fresh)
        return await self._catalogue.search(text, most, sorts)

    async def choose(self, text: str, purpose: str, suits: Callable[[Item], bool]) -> Item:
        """The item that is meant. The choice is kept, so that a plan means the same after approval as before."""
        fresh = self._refresh(STALE)
        item = self._chosen.get((text, purpose)) or await self._soonest(text, suits)
        if item is None or not (_is_built_in(item) or await locate(item)):
            await self._catch_up(fresh, outdated=item is not None)
            item = await self._best(text, suits)
            if item is None or not await locate(item):
                raise SetError(await self.miss(text))
        self._chosen[text, purpose] = item
        return item

    async def miss(self, text: str) -> str:
        natives = {item.name.lower(): item for item in await self._catalogue.search("device", 100, [Sort.DEVICE])}
        offers = [natives[name] for name in difflib.get_close_matches(text[:60].lower(), natives, 3, _ALIKE)]
        for word in words(stem(text.rpartition("/")[2]))[:4]:
            offers += await self._catalogue.search(word, _OFFERS // 2)
        offers = sorted(offers, key=lambda item: item.sort is Sort.SAMPLE)[:_OFFERS]
        names = dict.fromkeys(item.file for item in offers or natives.values())
        offer = f"{'The nearest are' if offers else 'The devices are'}: {listing(names, 80)}."
        return f'Nothing installed matches "{text}". {offer} {self.note}'.strip()

    async def _soonest(self, text: str, suits: Callable[[Item], bool]) -> Item | None:
        """A device's own name needs no more of the browser than has it, and a kit or preset none of the files."""
        size = -1
        while size != self._catalogue.size and not self._catalogue.has_devices:
            size = self._catalogue.size
            item = await self._best(text, suits)
            if item and item.sort is Sort.DEVICE and words(item.name) == words(text):
                return item
            await until(lambda: self._catalogue.size != size or self._catalogue.has_devices or self._idle, PATIENCE)  # noqa: B023
        item = await self._best(text, suits)
        if not self._catalogue.complete and (item is None or item.sort is Sort.SAMPLE):
            await self._completion(PATIENCE)
            return await self._best(text, suits)
        return item

    async def _best(self, text: str, suits: Callable[[Item], bool]) -> Item | None:
        text, catalogue = text.strip(), self._catalogue
        if text.partition("/")[0] in DEVICE_ROOTS + FILE_ROOTS and "/" in text:
            return await catalogue.filed_as(text)
        text = _USUAL.get(text.lower(), text)
        wanted = words(stem(text))
        if not wanted:
            return None
        found = await catalogue.search(text, _CANDIDATES) + await catalogue.search(text, _CANDIDATES, [Sort.SAMPLE])
        exact = [item for item in found if item.file == text] + [item for item in found if words(item.name) == wanted]
        # A whole word of the name must be there, unless a device is being abbreviated.
        short = len(max(wanted, key=len)) < 3
        near = [it for it in found if (it.sort is Sort.DEVICE and not short) or set(wanted) & set(words(it.name))]
        near = [item for item in near if item.sort is not Sort.SAMPLE or suits(item) or "sample" in wanted]
        return min(exact or near, key=lambda item: not suits(item), default=None)

    @property
    def _idle(self) -> bool:
        return self._reading is None or self._reading.done

    async def _completion(self, seconds: float) -> None:
        await until(lambda: self._catalogue.complete or self._idle, seconds)

    def _refresh(self, older_than: float) -> bool:
        """Whether a reading starts now."""
        due = self._idle and (self._read_at is None or monotonic() - self._read_at >= older_than)
        if due:
            self._reading = self._scheduler.spawn(self._read(), "read the browser")
        return due

    async def _catch_up(self, fresh: bool, outdated: bool = False) -> None:
        """After a miss, since the user may have installed or removed something a moment ago."""
        large = self._catalogue.size > LARGE and not outdated
        if not fresh and not large:
            await until(lambda: self._idle, PATIENCE)
        if not fresh:
            self._refresh(RECENT if large else 0)
        await until(lambda: self._idle, PATIENCE)

    async def _read(self) -> None:
        application = Live.Application.get_application()
        heading = json.dumps({"format": FORMAT, "live": [application.get_version_string(), application.get_variant()]})
        if not self._catalogue.complete:
            await self._recall(heading)
        catalogue, lines = Catalogue(), [f"{heading}\n"]
        if not self._catalogue.complete:
            self._catalogue = catalogue

        async def found(shelf: Shelf) -> None:
            await catalogue.add(shelf)
            lines.append(json.dumps([shelf.root, shelf.path, shelf.names, shelf.sorts]) + "\n")

        await walk(found)
        catalogue.complete = True
        self._catalogue, self._read_at = catalogue, monotonic()
        # The file only saves time, so nothing is lost with it.
        with contextlib.suppress(StoreError):
            await self._disk.write(FILE, lines)

    async def _recall(self, heading: str) -> None:
        """A file that is missing, damaged or from another Live is simply replaced."""
        path = self._disk.folder / FILE
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            first, *rest = (await self._disk.workers.run(lambda: path.read_text(encoding="utf-8"), "disk")).splitlines()
            if first == heading:
                self._catalogue = catalogue = Catalogue()
                for line in rest:
                    await catalogue.add(Shelf(*json.loads(line)))
                    await breathe()
                catalogue.complete = True


def _is_built_in(item: Item) -> bool:
    """It goes only with this version or edition of Live, and the index goes with those."""
    return item.sort is Sort.DEVICE and item.root in ("instruments", "audio_effects", "midi_effects")


def library_of(shop: Workshop) -> Library:
    return Library(shop.disk, shop.scheduler)
