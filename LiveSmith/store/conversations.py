"""A conversation's file: a line of JSON for its heading, then one for each item shown and each message sent.

Lines are encoded once and kept, so saving a long conversation costs Live's thread next to nothing.
"""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..host.workers import Job
from .disk import Disk, StoreError, check_format
from .files import FOLDER

FORMAT = 1
Json = dict[str, Any]


@dataclass(frozen=True)
class Heading:
    id: str
    title: str = ""
    updated: float = 0
    set_name: str = ""
    set_path: str = ""
    scopes: list[str] | None = None
    approval: str = "manual"
    usage: dict[str, int] = field(default_factory=dict)
    client: str = ""
    """The name of the MCP client whose conversation it is."""
    model: Json = field(default_factory=dict)
    """The profile, model and reasoning level that the user chose for it, if any."""
    brief: str = ""
    skills: list[str] = field(default_factory=list)
    context: Json = field(default_factory=dict)
    """How full the model's context is, and the checkpoint that stands for the earlier messages."""


class NoSuchConversation(StoreError):
    def __init__(self) -> None:
        super().__init__("There is no such conversation.")


class Record:
    """`items` are what the window shows, by id, and `messages` what the model is sent."""

    def __init__(self, heading: Heading) -> None:
        self.heading = heading
        self.items: dict[str, Json] = {}
        self.messages: list[Json] = []
        self._item_lines: dict[str, str] = {}
        self._message_lines: list[str] = []

    def put_item(self, item: Json, encoded: str = "") -> str:
        """Returns the item as JSON."""
        self.items[item["id"]] = item
        self._item_lines[item["id"]] = line = encoded or json.dumps(item) + "\n"
        return line

    def amend_item(self, item_id: str, **fields: Any) -> None:
        """For an item that changes on every tick: it is encoded only when that is next needed."""
        self.items[item_id] = self.items[item_id] | fields
        self._item_lines[item_id] = ""

    def _encoded_items(self) -> list[str]:
        return [line or self.put_item(self.items[item_id]) for item_id, line in self._item_lines.items()]

    def drop_item(self, item_id: str) -> None:
        del self.items[item_id], self._item_lines[item_id]

    def add_message(self, message: Json, encoded: str = "") -> None:
        self.messages.append(message)
        self._message_lines.append(encoded or json.dumps(message) + "\n")

    def drop_last_message(self) -> None:
        del self.messages[-1], self._message_lines[-1]

    @property
    def items_json(self) -> str:
        return "[" + ",".join(self._encoded_items()).replace("\n", "") + "]"

    def lines(self) -> list[str]:
        heading = json.dumps({"format": FORMAT, **asdict(self.heading)}) + "\n"
        return [heading, *self._encoded_items(), *self._message_lines]


class Conversations:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk

    async def save(self, record: Record) -> None:
        await anext(self.save_soon(record))

    def save_soon(self, record: Record) -> Job[None]:
        return self._disk.write_soon(f"{FOLDER}/{record.heading.id}.jsonl", record.lines())

    async def headings(self) -> list[Heading]:
        """Newest first. A damaged file is listed as such, so that opening it can say what is wrong."""

        def read(job: Job[Heading]) -> None:
            for path in (self._disk.folder / FOLDER).glob("*.jsonl"):
                try:
                    with path.open(encoding="utf-8") as file:
                        line = file.readline()
                    job.emit(_heading(line, path))
                except (OSError, ValueError, StoreError):
                    job.emit(Heading(path.stem, f"Cannot be read: {path.name}"))

        with self._disk.workers.start(read, "disk") as job:
            return sorted([heading async for heading in job], key=lambda heading: -heading.updated)

    async def load(self, conversation_id: str) -> Record:
        if not re.fullmatch(r"[\w .()-]{1,100}", conversation_id):
            raise NoSuchConversation
        path = self._disk.folder / FOLDER / f"{conversation_id}.jsonl"
        job: Job[Record] = self._disk.workers.start(lambda job: _read(path, job), "disk")
        try:
            with job:
                return await anext(job)
        except FileNotFoundError:
            raise NoSuchConversation from None
        except (OSError, ValueError) as error:
            raise StoreError(f"{path.name} is damaged ({error}), and is left as it is.") from error


def _heading(line: str, path: Path) -> Heading:
    try:
        stored = json.loads(line)
        check_format(stored.pop("format", None), FORMAT, path.name)
        return Heading(**stored | {"id": path.stem, "updated": float(stored["updated"])})
    except (TypeError, AttributeError, KeyError) as error:
        raise ValueError("its first line is not a heading") from error


def _read(path: Path, job: Job[Record]) -> None:
    with path.open(encoding="utf-8") as file:
        record = Record(_heading(file.readline(), path))
        for line in filter(str.strip, file):
            match entry := json.loads(line):
                case {"id": str(), "kind": str()}:
                    record.put_item(entry, line.rstrip() + "\n")
                case {"role": str()}:
                    record.add_message(entry, line.rstrip() + "\n")
                case _:
                    raise ValueError("a line is neither an item nor a message")
            job.park()
    job.emit(record)
