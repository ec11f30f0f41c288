"""A conversation's requests: one at a time, each from the user's message to the model's last word."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from ...edits.editor import editor_of
from ...host.tasks import Cancelled, Future, Lock, outlast
from ...models.messages import AssistantMessage, UserMessage
from ...models.profile import Profile
from ...workshop import Refusal
from ..briefing.context import catch_up, describe_set
from ..conversation import Conversation
from ..history.belonging import Belonging
from ..outgoing import Outgoing, enclose
from ..permits import Permits
from ..toolbox import USER_ERRORS, Caller
from .follow_ups import FollowUps, NoLongerWaiting, Turn
from .loop import Stalled, converse
from .narration import Narration
from .resending import failure, resend

LONGEST_MESSAGE = 100_000
Opening = Callable[[str], Coroutine[Any, Any, None]]
"""Puts what begins a request into the history. It is given what the model has yet to hear about the Set."""


def check_text(text: str) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(f"A message has at most {LONGEST_MESSAGE:,} characters.")
    return text if text.strip() else ""


class Requests:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._shop = conversation, conversation.shop
        self._editor = self._shop.part(editor_of)
        self._follow_ups = conversation.part(FollowUps)
        self._submitting = Lock()
        self._ended_well = True
        self._plans: list[str] = []

    @property
    def running(self) -> bool:
        return bool(self._conversation.request and not self._conversation.request.done)

    async def send(self, text: str, turn: Turn, replaces: str = "") -> None:
        """Returns once the message is on disk. `replaces` is the notice of a failed request that this one corrects."""
        text = check_text(text)
        self._profile()
        # One at a time, or two windows could each enclose the same attachments.
        async with self._submitting:
            await (self._wait_in_line(text, turn) if self.running else self._start(self._message(text, replaces)))

    async def retry(self) -> None:
        conversation = self._conversation
        if self.running or not failure(conversation):
            raise Refusal("There is no failed request to try again.")

        async def go_on(update: str) -> None:
            if update or isinstance(conversation.messages[-1], AssistantMessage):
                conversation.append(UserMessage(update + "Go on."))

        await self._start(go_on)

    async def hasten(self, entry_id: str) -> None:
        """Send a waiting message now."""
        if self.running:
            self._follow_ups.change(entry_id, turn=Turn.STEER)
            self._give_way()
        else:
            await self._start(lambda update: self._follow_ups.deliver(entry_id, update, steering=False))

    def occupy(self, work: Coroutine[Any, Any, bool]) -> None:
        """Run it as the request, behind which messages wait. They go on if it returns True."""

        async def run() -> None:
            try:
                self._ended_well = await work
            finally:
                self._conversation.announce("")

        def ended() -> None:
            self._go_on()
            self._conversation.announce()

        self._ended_well = False
        self._conversation.request = self._shop.scheduler.spawn(run(), "request")
        self._conversation.request.when_done(ended)
        self._conversation.announce()

    def _profile(self) -> Profile:
        if client := self._conversation.record.heading.client:
            raise Refusal(f"This conversation belongs to {client}. Start a new one to chat here.")
        return self._conversation.profile

    def _message(self, text: str, replaces: str) -> Opening:
        conversation = self._conversation

        async def begin(update: str) -> None:
            outgoing = await enclose(conversation, Outgoing(text))
            if replaces and replaces == failure(conversation).get("id"):
                await resend(conversation, outgoing, update)
            else:
                await conversation.accept(text, outgoing.message(update), outgoing.shown)
            await outgoing.taken(conversation)

        return begin

    async def _wait_in_line(self, text: str, turn: Turn) -> None:
        await self._follow_ups.add(await enclose(self._conversation, Outgoing(text, steering=turn is Turn.STEER)))
        if not self.running:
            self._go_on()
        elif turn is Turn.STEER:
            self._give_way()

    def _give_way(self) -> None:
        """What waits for approval was written before the user's new words."""
        self._conversation.part(Permits).refuse_all()
        for item in self._plans:
            if decision := self._conversation.decisions.get(item):
                decision.resolve(None)

    def _go_on(self) -> None:
        if not self._ended_well:
            self._follow_ups.pause()
        elif entry_id := self._follow_ups.next(Turn.STEER, Turn.QUEUE):
            self.occupy(self._serve_waiting(entry_id))

    async def _start(self, opening: Opening) -> None:
        accepted: Future[None] = Future()

        async def serve() -> bool:
            try:
                profile = await self._open(opening)
            except Cancelled:
                accepted.fail(Refusal("The message was not sent, because the request was stopped."))
            except Exception as error:
                accepted.fail(error)
            else:
                accepted.resolve(None)
                return await self._answer(profile)
            return False

        self.occupy(serve())
        await accepted

    async def _serve_waiting(self, entry_id: str) -> bool:
        try:
            profile = await self._open(lambda update: self._follow_ups.deliver(entry_id, update, steering=False))
        except Cancelled:
            return False
        except NoLongerWaiting:
            return True
        except USER_ERRORS as error:
            self._conversation.notify(str(error), "error")
            return False
        return await self._answer(profile)

    async def _open(self, opening: Opening) -> Profile:
        profile = self._profile()
        self._shop.part(Belonging).claim(self._conversation)
        await self._tell(opening, profile)
        return profile

    async def _tell(self, opening: Opening, profile: Profile) -> None:
        conversation = self._conversation
        async with self._editor.alone():
            now = await describe_set(conversation, profile.small)
            update = await catch_up(conversation, self._editor, now)
        # Stop waits for this. Cut short, it would leave a message on disk that was said not to be sent.
        stopped = await outlast(self._shop.scheduler.spawn(opening(update), "take a message"))
        conversation.told, conversation.unconfirmed = now, []
        if stopped and conversation.request:
            conversation.request.cancel()

    async def _answer(self, profile: Profile) -> bool:
        conversation = self._conversation
        self._plans = []
        try:
            blocks = (await self._shop.load(".markdown", __package__)).Blocks
            caller = Caller(conversation, self._editor, on_plan=lambda item, _: self._plans.append(item))
            while True:
                narration = Narration(conversation, self._shop.scheduler, blocks)
                await converse(caller, profile, narration, lambda: bool(self._follow_ups.next(Turn.STEER)))
                if not self._follow_ups.next(Turn.STEER):
                    return True
                # The new words and their files are for the model that the window shows now.
                profile = self._profile()
                await self._take_steering(profile)
        except Cancelled:
            conversation.notify("Stopped." if self._editor.ready else "Stopped, because the Set was closed.")
        except (Stalled, *USER_ERRORS) as error:
            self._fail(str(error))
        except Exception:
            self._fail("Live Smith ran into a fault of its own. Doctor has the details.")
            raise
        finally:
            await conversation.keep()
        return False

    async def _take_steering(self, profile: Profile) -> None:
        while entry_id := self._follow_ups.next(Turn.STEER):
            # It may be removed while the Set is read.
            with suppress(NoLongerWaiting):
                await self._tell(partial(self._follow_ups.deliver, entry_id, steering=True), profile)

    def _fail(self, text: str) -> None:
        items = reversed(self._conversation.record.items.values())
        draft = next((item["text"] for item in items if item["kind"] == "user"), None)
        self._conversation.notify(text, "error", draft, retry=True)
