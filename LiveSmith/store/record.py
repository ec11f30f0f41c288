"""A conversation as lines of JSON, and which of them the file still lacks.

The first line is the heading. Each save adds lines for what is new or has changed, and ends with the heading again,
which commits them. Lines are encoded once and kept.
"""

import json
from dataclasses import asdict, dataclass, field
from itertools import dropwhile, islice
from typing import Any

from .journal import Journal

FORMAT = 2
COMMIT = '{"heading": '
SLACK = 256 * 1024
"""Bytes of outdated lines that any file may hold. A larger file may hold as many as it has current ones."""
PAGE_BYTES = 512 * 1024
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
    pin: Json = field(default_factory=dict)
    """The kind and name of the object that it is pinned to, if any."""


def _line(value: Json) -> str:
    return json.dumps(value) + "\n"


class Record:
    """`items` are what the window shows, by id. Of the messages that the model is sent, it holds only the lines."""

    def __init__(self, heading: Heading) -> None:
        self.heading = heading
        self.items: dict[str, Json] = {}
        self.queue: list[Json] = []
        """Messages that wait their turn. Replaced, never changed in place."""
        self.journal: Journal | None = None
        self._item_lines: dict[str, str] = {}
        self._message_lines: list[str] = []
        self._changed: dict[str, None] = {}
        self._saved_messages = 0
        self._saved_queue = self.queue
        self._rewrite = False
        self._current = self._written = 0

    def put_item(self, item: Json, encoded: str = "") -> str:
        """Returns the item as JSON."""
        # One that was dropped and comes back has a new place, which an appended line cannot give it.
        self._rewrite |= item["id"] in self._changed and item["id"] not in self.items
        self.items[item["id"]] = item
        return self._keep_line(item["id"], encoded or _line(item))

    def amend_item(self, item_id: str, **fields: Any) -> None:
        """For an item that changes on every tick: it is encoded only when that is next needed."""
        self.items[item_id] = self.items[item_id] | fields
        self._keep_line(item_id, "")

    def drop_item(self, item_id: str) -> None:
        self._keep_line(item_id, "")
        del self.items[item_id], self._item_lines[item_id]

    def _keep_line(self, item_id: str, line: str) -> str:
        self._current += len(line) - len(self._item_lines.get(item_id, ""))
        self._item_lines[item_id] = line
        self._changed[item_id] = None
        return line

    def _encoded(self, item_id: str) -> str:
        return self._item_lines[item_id] or self.put_item(self.items[item_id])

    def add_message(self, message: Json, encoded: str = "") -> None:
        self._message_lines.append(encoded or _line(message))
        self._current += len(self._message_lines[-1])

    def drop_message(self, index: int) -> None:
        self._current -= len(self._message_lines.pop(index))
        self._rewrite = True

    def page(self, most: int | None, before: str = "", without: str = "") -> str:
        """The members "items" and "earlier" of a JSON object: the latest items, or those ahead of `before`."""
        ids = (each for each in reversed(self.items) if each != without)
        ahead = islice(dropwhile(before.__ne__, ids), 1, None) if before else ids
        lines: list[str] = []
        size, earlier = 0, False
        for item_id in ahead:
            if earlier := most is not None and (len(lines) >= most or size > PAGE_BYTES):
                break
            lines.append(self._encoded(item_id).rstrip())
            size += len(lines[-1])
        return f'"earlier": {json.dumps(earlier)}, "items": [{",".join(reversed(lines))}]'

    def unsaved(self, appendable: bool) -> tuple[list[str], bool]:
        """The lines to write, and whether they are the whole file. From now on they count as saved."""
        heading = {"format": FORMAT, **asdict(self.heading)}
        whole = self._rewrite or not appendable or self._written > 2 * self._current + SLACK
        lines = [self._encoded(each) if each in self.items else _line({"drop": each}) for each in list(self._changed)]
        if whole:
            lines = [_line(heading), *self._item_lines.values(), *self._message_lines]
        else:
            lines += self._message_lines[self._saved_messages :]
        if whole or self.queue is not self._saved_queue:
            lines.append(_line({"queue": self.queue}))
        lines.append(_line({"heading": heading, "items": len(self.items)}))
        self.mark_saved(self._current if whole else self._written + sum(map(len, lines)))
        return lines, whole

    def mark_saved(self, size: int) -> None:
        self._changed, self._rewrite, self._written = {}, False, size
        self._saved_messages, self._saved_queue = len(self._message_lines), self.queue
