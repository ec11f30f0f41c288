"""One call of a client's, watched on every tick so that its plan never lands after the client has stopped waiting."""

from collections.abc import Callable
from time import perf_counter

from ...agent.conversation import Conversation
from ...agent.desk import STOPPED, Desk, Runner
from ...agent.plans.cards import account
from ...agent.toolbox import Answer, Caller
from ...edits.plan import Plan, State
from ...extensions.mcp.rpc import Json
from ...host.tasks import Task, next_tick

PROGRESS_EVERY = 2.0
WAITING = "Waiting for the user's approval in the Live Smith window."
WORKING = "Working in Live."
_INTERRUPTED = "the user pressed Stop or closed the Set"


class Errand:
    def __init__(self, desk: Desk, conversation: Conversation, patience: float, lapse: Callable[[], str]) -> None:
        """`lapse` says why the client no longer wants an answer, or nothing."""
        self.withdrawn = ""
        """A reason for that which the client has sent."""
        self._desk, self._conversation, self._patience, self._lapse = desk, conversation, patience, lapse
        self._began = perf_counter()
        self._item = ""
        self._plan: Plan | None = None
        self._task: Task[Answer] | None = None
        self._expiry = ""

    async def run(self, runner: Runner, name: str, given: Json) -> Answer:
        """`watch` must run beside it, as a task that is cancelled afterwards."""
        if reason := self._reason():
            return Answer(f"Not run, because {reason}.", is_error=True)
        caller = Caller(self._conversation, self._desk.editor, on_plan=self._follow)
        self._task = self._desk.call(caller, name, given, runner)
        answer = await self._task
        if answer is not STOPPED:
            return answer
        if self._plan is None:
            return Answer(f"Stopped, because {self._expiry or _INTERRUPTED}.", is_error=True)
        if self._plan.state is State.APPLIED:
            return Answer(account(self._plan))
        if not self._expiry:
            return Answer(f"The plan ended, because {_INTERRUPTED}. {self._plan.message}", is_error=True)
        self._plan.message = f"The plan expired, because {self._expiry}. {self._plan.message}"
        self._conversation.update(self._item, message=self._plan.message)
        return Answer(self._plan.message, is_error=True)

    async def watch(self, report: Callable[[float, str], None]) -> None:
        """An approval wakes the plan behind the tasks that wait for the tick, so this always has the first word."""
        reported, last = self._began, WORKING
        while True:
            if not self._expiry and self._task and (reason := self._reason()):
                self._expiry = reason
                self._task.cancel()
            now, state = perf_counter(), WAITING if self._item in self._conversation.decisions else WORKING
            if state != last or now - reported >= PROGRESS_EVERY:
                report(now - self._began, state)
                reported, last = now, state
            await next_tick()

    def _follow(self, item: str, plan: Plan) -> None:
        self._item, self._plan = item, plan

    def _reason(self) -> str:
        if self._plan and self._plan.state not in (State.PENDING, State.RUNNING):
            return ""
        if reason := self.withdrawn or self._lapse():
            return reason
        under_way = self._plan and any(change.journal.acted for change in self._plan.changes)
        if under_way or perf_counter() - self._began < self._patience:
            return ""
        waited = "nobody approved it in the Live Smith window" if self._item in self._conversation.decisions else ""
        return f"{waited or 'Live did not get to it'} within {self._patience:g} s"
