"""A plan's life from proposal to record. One plan changes the Set at a time, whatever its source."""

import contextlib
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from typing import Any

from ..host.tasks import Cancelled, Lock, until
from ..liveset.library import library_of
from ..liveset.nodes import SetError
from ..workshop import Workshop
from .arguments import Json
from .change import Change, Outcome
from .draft import Facilities
from .execution import Execution
from .permissions import Permissions
from .plan import Plan, State, Step, check_scope, prepare

KEPT = 50
"""Applied plans that can still be reverted."""
LOADING = 300.0
"""Seconds for Live to load a Set."""
NO_SET = "Live has no Set open just now. Try again in a moment."


class Editor:
    def __init__(self, facilities: Facilities) -> None:
        self.facilities = facilities
        self._song: Any = None
        self._running: Execution | None = None
        self._turn = Lock()
        self._applied: list[Execution] = []

    @property
    def song(self) -> Any:
        if self._song is None:
            raise SetError(NO_SET)
        return self._song

    @property
    def ready(self) -> bool:
        return self._song is not None

    def change_set(self, song: Any) -> None:
        """Take up another Set, or None between Sets. The caller cancels the tasks that were working on the old one."""
        self._song = song
        self._applied.clear()
        if self._running:
            self._running.abandoned = True

    async def propose(self, title: str, source: Sequence[Json], permissions: Permissions) -> Plan:
        async with self.alone():
            plan = Plan(title, source, await prepare(self.song, self.facilities, source))
        check_scope(plan.changes, permissions)
        return plan

    async def apply(
        self, plan: Plan, permissions: Callable[[], Permissions], skip: Collection[int] | None = None
    ) -> None:
        """`skip` is None if the plan has not waited for approval, so that the Set has had no time to drift."""
        waited = skip is not None or self._turn.held
        async with self.alone():
            try:
                if waited:
                    previewed = plan.steps
                    plan.steps = await self._replan(plan, skip or ())
                    for seen, now in zip(previewed, plan.steps, strict=True):
                        for old, new in zip(seen.changes, now.changes, strict=False):
                            new.first_seen = old.first_seen
                check_scope(plan.changes, permissions())
            except SetError as error:
                plan.state, plan.message = State.FAILED, f"{error} Nothing was changed."
                return
            self._running = execution = Execution(self.song, plan, permissions)
            try:
                await execution.apply()
            except Cancelled:
                if not (execution.abandoned and plan.changes[0].opens):
                    raise
                await self._await_next_set(plan)
            finally:
                if plan.state is State.APPLIED and not execution.abandoned:
                    self._applied = [*self._applied[1 - KEPT :], execution]

    async def _await_next_set(self, plan: Plan) -> None:
        """For a plan whose purpose was to close the Set."""
        change = plan.changes[0]
        plan.message = "Live closed the Set, and has not opened another."
        if change.opens and await until(lambda: self.ready, LOADING):
            path = self.song.file_path
            if await change.opens(path):
                plan.state, plan.message = State.APPLIED, ""
                change.outcome, change.result = Outcome.APPLIED, "Live has it open"
            else:
                plan.message = f"Live closed the Set, but now has {path or 'an unsaved Set'} open instead."

    async def _replan(self, plan: Plan, skip: Collection[int]) -> list[Step]:
        """Planning again must give the very changes that the user saw."""
        try:
            steps = await prepare(self.song, self.facilities, plan.source)
        except SetError as error:
            raise SetError(f"The Set changed while the plan waited for approval. {error}") from error
        for seen, now in zip(plan.steps, steps, strict=True):
            same = [old.same_as(new) for old, new in zip(seen.changes, now.changes, strict=False)]
            if not all(same) or len(seen.changes) != len(now.changes):
                what = (seen.changes or now.changes)[same.index(False) if False in same else 0]
                raise SetError(f'The Set changed while the plan waited for approval, under "{what.text}".')
        if not skip:
            return steps
        fewer = await prepare(self.song, self.facilities, plan.source, skip)
        for number, (seen, now) in enumerate(zip(steps, fewer, strict=True), 1):
            if now.skipped:
                now.changes = seen.changes
            elif set(seen.needs) & set(skip) or not _same_effect(seen, now):
                raise SetError(f"Step {number} depends on a step that was unticked.")
            now.needs = seen.needs
        return fewer

    def revert_note(self, plan: Plan) -> str:
        execution = self._execution(plan)
        return execution.revert_note if execution else "Revert is offered for recent plans while their Set stays open."

    async def disturbed(self, plan: Plan) -> Change | None:
        execution = self._execution(plan)
        return await execution.disturbed() if execution else None

    async def revert(self, plan: Plan) -> None:
        async with self.alone():
            self._running = execution = self._execution(plan)
            if execution is None:
                raise SetError(self.revert_note(plan))
            await execution.revert()
            self.forget(plan)

    def forget(self, plan: Plan) -> None:
        """For a plan that can no longer be reverted, so that it does not push out one that can."""
        self._applied = [execution for execution in self._applied if execution.plan is not plan]

    def _execution(self, plan: Plan) -> Execution | None:
        return next((execution for execution in self._applied if execution.plan is plan), None)

    @contextlib.asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """No other plan is planned, run or reverted meanwhile."""
        async with self._turn:
            try:
                yield
            finally:
                self._running = None


def _same_effect(seen: Step, now: Step) -> bool:
    return len(seen.changes) == len(now.changes) and all(map(Change.same_effect, seen.changes, now.changes))


def editor_of(shop: Workshop) -> Editor:
    return Editor(Facilities(shop.workers, shop.part(library_of), shop))
