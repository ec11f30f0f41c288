"""What the window shows while an outside tool runs: its progress, and its server's questions."""

from time import monotonic
from typing import TYPE_CHECKING

from ...extensions.mcp.tools import plain
from ...extensions.mcp.watch import Watch
from ...host.tasks import Future
from ...models.messages import Json
from ...workshop import Refusal, Workshop
from ..conversation import new_id
from ..permits import Permit, Permits
from ..toolbox import Caller

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link

PERIOD = 0.2


class Questions:
    def __init__(self, _: Workshop) -> None:
        self.open: dict[str, Future[Json | None]] = {}

    def answer(self, question: str, values: Json | None) -> None:
        if question not in self.open:
            raise Refusal("The server is no longer waiting for this answer.")
        self.open[question].resolve(values)


class Attendant:
    """Inside its `with` block the call's item may show these. They are never part of the saved result."""

    def __init__(self, caller: Caller, link: "Link") -> None:
        self._caller, self._link = caller, link
        self._told_at = 0.0
        self._shown: Json | None = None
        self._over = False

    def __enter__(self) -> Watch:
        return Watch(self._progress, self._ask)

    def __exit__(self, *_: object) -> None:
        self._show(None)
        self._over = True

    def _show(self, shown: Json | None) -> None:
        if shown != self._shown and not self._over:
            self._shown = shown
            self._caller.report(outside=shown)

    def _progress(self, share: float | None, text: str) -> None:
        news = {"share": share, "text": self._link.scrub(text)}
        if self._shown is None:
            self._show({"progress": news})
        elif monotonic() > self._told_at + PERIOD:
            self._told_at = monotonic()
            self._caller.shop.tell("outside", item=self._caller.item, **news)

    async def _ask(self, message: str, schema: Json) -> Json | None:
        questions, key = self._caller.shop.part(Questions).open, new_id()
        answer = questions[key] = Future()
        asked = {
            "id": key,
            "server": self._link.server.name,
            "text": self._link.scrub(message),
            "schema": plain(schema),
        }
        self._show({"question": asked})
        self._caller.shop.announce(f"Live Smith: {self._link.server.name} has a question.")
        # As a permit it gets the banner while it is out of sight, and steering withdraws it.
        wanted, item = self._caller.conversation.part(Permits).wanted, self._caller.item
        permit = wanted[item] = Permit(f"{self._link.server.name} has a question.", self._link.server.id)
        permit.answer.when_done(lambda: answer.resolve(None))
        try:
            return await answer
        finally:
            wanted.pop(item, None)
            del questions[key]
            self._show(None)
