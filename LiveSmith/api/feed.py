"""The state that windows show, and the stream of events that keeps them in step with it."""

import json
from time import perf_counter

from .. import __version__
from ..agent.briefing.pins import Pins
from ..agent.chat.follow_ups import FollowUps
from ..agent.desk import Desk
from ..agent.history.belonging import Belonging
from ..host.surface import live_version
from ..liveset.outline import set_name
from ..liveset.selection import mark
from ..models.messages import Json
from ..net.server import Stream
from ..workshop import Workshop
from .command import STATE

HEARTBEAT = 5.0
PAGE = 60
"""Items that a window gets at a time."""


class Feed:
    def __init__(self, shop: Workshop) -> None:
        self.live_version = ".".join(map(str, live_version()))
        self._shop = shop
        self._desk = desk = shop.part(Desk)
        self._streams: list[Stream] = []
        self._mark: tuple[object, ...] | None = None
        self._spoke = perf_counter()
        shop.on_change, shop.on_news = self.refresh, self._broadcast
        desk.on_event = self._broadcast
        desk.on_switch = lambda: self._broadcast(self.state()) if self._streams else None

    @property
    def watched(self) -> bool:
        return any(not stream.closed for stream in self._streams)

    def subscribe(self) -> Stream:
        self._shop.scheduler.spawn(self._shop.load("..agent.chat.markdown", __package__), "prepare for a reply")
        stream = Stream()
        stream.send(_event(self.state()))
        self._streams.append(stream)
        return stream

    def state(self, most: int | None = PAGE) -> str:
        conversation = self._desk.current
        head = {"type": "state", "version": __version__, "conversation": conversation.summary, **self._surroundings()}
        head["queue"] = conversation.part(FollowUps).shown
        return f"{json.dumps(head)[:-1]}, {conversation.page(most)}}}"

    def refresh(self) -> None:
        if self._streams:
            self._broadcast(json.dumps({"type": "patch", **self._surroundings()}))

    def follow(self) -> None:
        """Called ten times a second. Polling the selection needs no listener, so none can be left behind."""
        self._shop.part(Belonging).watch()
        self._streams = [stream for stream in self._streams if not stream.closed]
        if not self._streams:
            return
        editor = self._desk.editor
        pin = self._shop.part(Pins).of(self._desk.current)
        now = (mark(editor.song), pin and pin.mark(), self._desk.waiting, self._working) if editor.ready else None
        if now != self._mark:
            self._mark = now
            self.refresh()
        elif perf_counter() - self._spoke > HEARTBEAT:
            self._send(b":\n\n")

    @property
    def _working(self) -> list[str]:
        """The conversations at work out of sight."""
        return [each.id for each in self._desk.opened if each.busy and each is not self._desk.current]

    def _surroundings(self) -> Json:
        if self._mark and self._mark[-2:] != (self._desk.waiting, self._working):
            # Windows now hear of something that may be over by the next poll, which would then see no change.
            self._mark = ()
        editor = self._desk.editor
        return {
            "live": {
                "version": self.live_version,
                "set": set_name(editor.song) if editor.ready else "",
                "ready": editor.ready,
            },
            "waiting": self._desk.waiting,
            "working": self._working,
            "notices": self._shop.notices,
            **{key: read(self._shop) for key, read in STATE.items()},
        }

    def _broadcast(self, event: str) -> None:
        if self._streams:
            self._send(_event(event))

    def _send(self, data: bytes) -> None:
        self._spoke = perf_counter()
        for stream in self._streams:
            stream.send(data)


def _event(encoded: str) -> bytes:
    return f"data: {encoded}\n\n".encode()
