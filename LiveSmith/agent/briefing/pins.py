"""A conversation can be pinned to one object, which "this" then means whatever is selected.

A pin holds Live's own object and is never looked up by name. Live gives objects no identity that outlasts the open
Set, so after a reopening the pin is known to have existed, and is unavailable.
"""

from dataclasses import dataclass
from typing import Any

from ...liveset.names import address, tidy
from ...liveset.nodes import Node, alive
from ...liveset.selection import hex_color, node_of, selected
from ...models.messages import Json
from ...workshop import Refusal, Workshop
from ..conversation import Conversation
from ..deletion import before_delete

KINDS = ("track", "clip", "device", "scene")


@dataclass
class Pin:
    kind: str
    name: str
    """As last seen."""
    live: Any = None

    def node(self, song: Node) -> Node | None:
        node = node_of(song, self.live)
        if node:
            self.name = _name(node)
        elif not alive(self.live):
            # Live may give a deleted object's place in memory to a new one.
            self.live = None
        return node

    def mark(self) -> object:
        """Cheap readings that differ when it is renamed or deleted."""
        return alive(self.live) and self.live.name

    def shown(self, song: Node) -> Json:
        node = self.node(song)
        color = hex_color(node.track) if node and node.track else None
        place = address(node) if node else ""
        return {"kind": self.kind, "name": self.name, "gone": node is None, "place": place, "color": color}


def _name(node: Node) -> str:
    return tidy(node.name) or address(node)


def choices(song: Node) -> list[Json]:
    return [{"kind": kind, "name": _name(node)} for kind in KINDS if (node := selected(song, kind))]


class Pins:
    def __init__(self, _: Workshop) -> None:
        self._pins: dict[str, Pin] = {}

    def of(self, conversation: Conversation) -> Pin | None:
        stored = conversation.record.heading.pin
        if not stored:
            return None
        return self._pins.get(conversation.id) or Pin(str(stored.get("kind")), str(stored.get("name")))

    async def pin(self, conversation: Conversation, song: Node, kind: str) -> None:
        """To the selected object of that kind."""
        if kind not in KINDS or not (node := selected(song, kind)):
            raise Refusal("Select it in Live first.")
        pin = Pin(kind, _name(node), node.live)
        await conversation.amend(pin={"kind": kind, "name": pin.name})
        self._pins[conversation.id] = pin

    async def unpin(self, conversation: Conversation) -> None:
        if conversation.record.heading.pin:
            await conversation.amend(pin={})
        self.forget(conversation)

    def forget(self, conversation: Conversation) -> None:
        self._pins.pop(conversation.id, None)

    def let_go(self) -> None:
        for pin in self._pins.values():
            pin.live = None


@before_delete
async def _forget(conversation: Conversation) -> None:
    conversation.shop.part(Pins).forget(conversation)
