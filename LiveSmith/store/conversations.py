"""The conversations' files: saving, loading and deleting one."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..host.tasks import breathe
from ..host.workers import Job
from .disk import Disk, StoreError, check_format
from .files import FOLDER
from .journal import Journal, OutOfStep
from .record import COMMIT, FORMAT, Heading, Json, Record

__all__ = ["Conversations", "Heading", "NoSuchConversation", "Record", "read_heading"]

T = TypeVar("T")
BATCH = 24 * 1024
"""Bytes that are decoded between two looks at the clock."""
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


class NoSuchConversation(StoreError):
    def __init__(self) -> None:
        super().__init__("There is no such conversation.")


def read_heading(stored: Json, path: Path) -> Heading:
    """Raises one of DAMAGE, or StoreError if it is from a newer version."""
    check_format(stored.get("format"), FORMAT, path.name)
    blank = vars(Heading(""))
    given = {name: value for name, value in stored.items() if name != "format"}
    given |= {"id": path.stem, "updated": float(stored["updated"])}
    for name, value in given.items():
        if name not in ("updated", "scopes") and not isinstance(value, type(blank.get(name))):
            raise ValueError(f"its {name} is not valid")
    return Heading(**given)


class Conversations:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk

    def _path(self, conversation_id: str) -> Path:
        if not re.fullmatch(r"\w[\w .()-]{0,99}", conversation_id):
            raise NoSuchConversation
        return self._disk.folder / FOLDER / f"{conversation_id}.jsonl"

    def _journal(self, record: Record) -> Journal:
        record.journal = record.journal or Journal(self._disk, self._path(record.heading.id))
        return record.journal

    def begin(self, first: Heading) -> Record:
        """Its id may be that of one that was deleted."""
        self._disk.restored(self._path(first.id).with_suffix(""))
        return Record(first)

    async def save(self, record: Record) -> None:
        try:
            await anext(self.save_soon(record))
        except OutOfStep:
            await anext(self.save_soon(record, whole=True))

    def save_soon(self, record: Record, whole: bool = False) -> Job[None]:
        journal = self._journal(record)
        return journal.write_soon(*record.unsaved(journal.appendable and not whole))

    async def load(self, conversation_id: str, decode: Callable[[Json], T]) -> tuple[Record, list[T]]:
        """With its messages, as `decode` makes them. A save that was cut short is left out."""
        path = self._path(conversation_id)
        try:
            data = await self._disk.workers.run(path.read_bytes, "disk")
        except FileNotFoundError:
            raise NoSuchConversation from None
        except OSError as error:
            raise StoreError(f"Could not read {path.name}: {error.strerror}.") from error
        try:
            record, messages, appendable = await _parse(data, path, decode)
        except DAMAGE as error:
            raise StoreError(f"{path.name} is damaged ({error}), and is left as it is.") from error
        record.journal = Journal(self._disk, path, len(data), appendable)
        record.mark_saved(len(data))
        return record, messages

    async def delete(self, record: Record) -> None:
        """With its folder. The file goes first, so that no conversation is ever left without its files."""
        try:
            await self._disk.workers.run(self._journal(record).remove, "disk")
            await self._disk.remove(self._path(record.heading.id).with_suffix(""))
        except OSError as error:
            raise StoreError(f"Could not delete {error.filename}: {error.strerror}.") from error


def _committed(data: bytes) -> int:
    """Where the last whole save ends. What follows it must look like the beginning of another."""
    whole_lines = data.rfind(b"\n") + 1
    start = data.rfind(b"\n" + COMMIT.encode(), 0, whole_lines)
    if start < 0:
        raise ValueError("its end is missing")
    end = data.index(b"\n", start + 1) + 1
    for line in data[end:whole_lines].split(b"\n"):
        if line.strip():
            json.loads(line)
    return end


async def _parse(data: bytes, path: Path, decode: Callable[[Json], T]) -> tuple[Record, list[T], bool]:
    start = data.find(b"\n") + 1 or len(data)
    first = json.loads(data[:start])
    record, messages = Record(read_heading(first, path)), []
    # Format 1 was always written whole, and has no commits.
    end = len(data) if first["format"] == 1 else _committed(data)
    heading = first
    while start < end:
        stop = data.find(b"\n", start + BATCH, end) + 1 or end
        lines = [line for line in data[start:stop].decode().split("\n") if line.strip()]
        for line, entry in zip(lines, json.loads(f"[{','.join(lines)}]"), strict=True):
            if "kind" in entry:
                if not (isinstance(entry["id"], str) and isinstance(entry["kind"], str)):
                    raise ValueError("an item has no id or kind")
                record.put_item(entry, line.rstrip() + "\n")
            elif "role" in entry:
                messages.append(decode(entry))
                record.add_message(entry, line.rstrip() + "\n")
            elif "heading" in entry:
                heading = entry["heading"]
            elif "queue" in entry:
                record.queue = entry["queue"]
            elif entry["drop"] in record.items:
                record.drop_item(entry["drop"])
        start = stop
        await breathe()
    record.heading = read_heading(heading, path)
    return record, messages, first["format"] == FORMAT and end == len(data)
