"""Shows a model's reply in the conversation while it streams."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Protocol

from ...host.tasks import Scheduler, Task, breathe
from ...models.messages import (
    CallStarted,
    Cited,
    Event,
    Page,
    Retrying,
    Search,
    TextDelta,
    ThinkingDelta,
    ThinkingStarted,
)
from ..conversation import Conversation

PIECE = 400
"""Characters rendered between two looks at the clock."""
MOST_CITATIONS = 50
LONGEST_QUERY = 200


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
        self._cited: dict[str, Page] = {}
        self._item = conversation.show(kind, text="", html=[], streaming=True)

    def add(self, text: str) -> None:
        self._text += text
        if self._rendering is None or self._rendering.done:
            self._rendering = self._scheduler.spawn(self._render())

    def cite(self, page: Page) -> None:
        if len(self._cited) < MOST_CITATIONS:
            self._cited.setdefault(page.url, page)

    def end(self) -> None:
        self._open = False
        self.add("")

    def discard(self) -> None:
        self._text, self._rendered = "", 0
        self._markdown.html.clear()
        self._cited.clear()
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
            cited = [asdict(page) for page in self._cited.values()]
            more = {"citations": cited} if cited or "citations" in self._conversation.record.items[self._item] else {}
            self._conversation.update(self._item, text=self._text, html=self._markdown.html, streaming=False, **more)


class Narration:
    def __init__(self, conversation: Conversation, scheduler: Scheduler, markdown: Callable[[], Markdown]) -> None:
        self._conversation = conversation
        self._scheduler = scheduler
        self._markdown = markdown
        self._passages: list[Passage] = []
        self._current: Passage | None = None
        self._searches: dict[str, tuple[str, str]] = {}
        """The item and the query of each that is under way."""

    def hear(self, event: Event) -> None:
        match event:
            case TextDelta(text):
                self._extend("assistant", text)
            case ThinkingDelta(text):
                self._extend("thinking", text)
            case ThinkingStarted() if self._current is None or self._current.kind != "thinking":
                self._pause("Thinking")
            case Search():
                self._search(event)
            case Cited(page):
                self._extend("assistant", "").cite(page)
            case CallStarted(name):
                self._pause("Writing a plan" if name == "apply" else "")
            case Retrying(seconds, reason):
                for passage in self._passages:
                    passage.discard()
                self._current = None
                self._drop_searches()
                self._pause(f"{reason} Trying again in {max(1, round(seconds))} s")

    def _extend(self, kind: str, text: str) -> Passage:
        if self._current is None or self._current.kind != kind:
            self._pause("")
            self._current = Passage(self._conversation, self._scheduler, self._markdown(), kind)
            self._passages.append(self._current)
        self._current.add(text)
        return self._current

    def _search(self, search: Search) -> None:
        self._pause("")
        item, query = self._searches.pop(search.id, ("", ""))
        query = " ".join(search.query.split())[:LONGEST_QUERY] or query
        found = "\n".join(f"{page.title} {page.url}".strip() for page in search.pages)
        text = f"The search failed: {search.error[:LONGEST_QUERY]}" if search.error else found
        fields = {"title": f"Web search: {query}" if query else "Web search", "state": search.state, "text": text}
        if item:
            self._conversation.update(item, **fields)
        else:
            item = self._conversation.show("tool", **fields)
        if search.state == "running":
            self._searches[search.id] = item, query

    def _drop_searches(self) -> None:
        for item, _ in self._searches.values():
            self._conversation.update(item, state="failed", text="The search did not finish.")
        self._searches.clear()

    def _pause(self, status: str) -> None:
        if self._current:
            self._current.end()
            self._current = None
        self._conversation.announce(status)

    async def finish(self) -> None:
        self._drop_searches()
        self._pause("")
        for passage in self._passages:
            await passage.shown()
        self._passages.clear()
