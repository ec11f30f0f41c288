"""A conversation's MIDI files, each read once while it is in use."""

from ..host.crunch import paced
from ..host.tasks import next_tick
from ..music.smf import LARGEST_FILE, Midi, reading
from ..workshop import Workshop

KEPT = 8
KEPT_BYTES = LARGEST_FILE * 3 // 2


class MidiFiles:
    """A stored file never changes, so its path is all the key that is needed."""

    def __init__(self, shop: Workshop) -> None:
        self._files = shop.files
        self._read: dict[str, tuple[Midi, int]] = {}
        self._reading: set[str] = set()

    async def read(self, path: str) -> Midi:
        while path in self._reading:
            await next_tick()
        self._reading.add(path)
        try:
            self._read[path] = found = self._read.pop(path, None) or await self._parse(path)
        finally:
            self._reading.remove(path)
        while len(self._read) > KEPT or sum(size for _, size in self._read.values()) > KEPT_BYTES:
            del self._read[next(iter(self._read))]
        return found[0]

    async def _parse(self, path: str) -> tuple[Midi, int]:
        data = await self._files.read(path, 0, LARGEST_FILE + 1)
        return await paced(reading(data)), len(data)


async def stored_midi(shop: Workshop, path: str) -> Midi:
    """Raises MusicError, with the cause, for a file that is damaged or not supported."""
    return await shop.part(MidiFiles).read(path)
