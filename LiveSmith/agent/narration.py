"""Shows a model's reply in the conversation while it streams."""

from collections.abc import Callable
from typing import Protocol

from ..host.tasks import Scheduler, Task, breathe
from ..models.messages import CallStarted, Event, Retrying, TextDelta, ThinkingDelta
from .conversation import Conversation

PIECE = 400
"""Characters rendered between two looks at the clock."""


class Markdown(Protocol):
    html: list[str]

    def feed(self, text: str) -> int: ...


class Passage:
    """One item that grows. Text is rendered by a task of its own, so a burst of tokens costs one rendering."""

    def __init__(self, conversation: Conversation, scheduler: Scheduler, markdown: Markdown, kind: str) -> None:
        self.kind = kind
        self._conversation = conversation
        self._scheduler = scheduler
        self._markdown = markdown
        self._text = ""
        self._rendered = 0
        self._rendering: Task[None] | None = None
        self._open = True
        self._item = conversation.show(kind, text="", html=[], streaming=True)

    def add(self, text: str) -> None:
        self._text += text
        if self._rendering is None or self._rendering.done:
            self._rendering = self._scheduler.spawn(self._render())

    def end(self) -> None:
        self._open = False
        self.add("")

    def discard(self) -> None:
        self._text, self._rendered = "", 0
        self._markdown.html.clear()
        self.end()

    async def shown(self) -> None:
        if self._rendering:
            await self._rendering

    async def _render(self) -> None:
        while piece := self._text[self._rendered : self._rendered + PIECE]:
            self._rendered += len(piece)
            first = self._markdown.feed(piece)
            self._conversation.stream(self._item, self._markdown.html, first)
            await breathe()
        if not self._open:
            self._conversation.update(self._item, text=self._text, html=self._markdown.html, streaming=False)


class Narration:
    def __init__(self, conversation: Conversation, scheduler: Scheduler, markdown: Callable[[], Markdown]) -> None:
        self._conversation = conversation
        self._scheduler = scheduler
        self._markdown = markdown
        self._passages: list[Passage] = []
        self._current: Passage | None = None

    def hear(self, event: Event) -> None:
        match event:
            case TextDelta(text):
                self._extend("assistant", text)
            case ThinkingDelta(text):
                self._extend("thinking", text)
            case CallStarted(name):
                self._pause("Writing a plan" if name == "apply" else "")
            case Retrying(seconds, reason):
                for passage in self._passages:
                    passage.discard()
                self._current = None
                self._pause(f"{reason} Trying again in {max(1, round(seconds))} s")

    def _extend(self, kind: str, text: str) -> None:
        if self._current is None or self._current.kind != kind:
            self._pause("")
            self._current = Passage(self._conversation, self._scheduler, self._markdown(), kind)
            self._passages.append(self._current)
        self._current.add(text)

    def _pause(self, status: str) -> None:
        if self._current:
            self._current.end()
            self._current = None
        self._conversation.announce(status)

    async def finish(self) -> None:
        self._pause("")
        for passage in self._passages:
            await passage.shown()
        self._passages.clear()
