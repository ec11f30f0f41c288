"""Carries out an approved plan as one Undo step, and takes it back if it fails or the user reverts it."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import Live

from ..host.tasks import Cancelled, breathe
from ..liveset.names import listing
from ..liveset.nodes import Kind, NotYet, SetError, alive, is_gone
from ..music.notes import MusicError
from .change import Change, Outcome, settled
from .permissions import Permissions
from .plan import Plan, State, check_scope, check_takes, in_running_order
from .poise import Poise

UNDO_HINT = "Live's own Undo (Cmd/Ctrl+Z)"


@contextlib.contextmanager
def undo_step(song: Any) -> Iterator[None]:
    song.begin_undo_step()
    try:
        yield
    finally:
        if alive(song):
            song.end_undo_step()
            # After a balanced pair Live lets later writes join the step. One more end closes it.
            song.end_undo_step()


class Execution:
    def __init__(self, song: Any, plan: Plan, permissions: Callable[[], Permissions]) -> None:
        self.plan = plan
        self.abandoned = False
        """Set when Live closes the Set, after which nothing may be touched."""
        self._song = song
        self._permissions = permissions
        self._done: list[Change] = []

    async def apply(self) -> None:
        """Leaves the outcome on the plan. A Stop is passed on once the finished steps have been taken back."""
        poise = Poise(self._song)
        try:
            with undo_step(self._song):
                try:
                    for change in in_running_order(self.plan.changes):
                        await self._run(change, poise)
                    await poise.restore(self._done, applied=True)
                except (Exception, Cancelled) as error:
                    await self._fail(error, poise)
                    if not _expected(error):
                        raise
                    return
            self.plan.state = State.APPLIED
            if self._splits_undo():
                self.plan.message = f"{UNDO_HINT} may need several presses for this plan."
            await self._remember_despite_stop()
        finally:
            if self.plan.state is State.RUNNING:
                self.plan.state = State.PARTIAL
                self.plan.message = f"The plan was interrupted. Look at the Set, and use {UNDO_HINT} if need be."

    def _splits_undo(self) -> bool:
        """Live can make an Undo step of its own of a track's name, and before 12.4 of each parameter."""
        applied = [change for change in self._done if change.outcome is Outcome.APPLIED]
        loose = not hasattr(self._song, "sync_parameter_changes")
        return any(change.journal.splits_undo for change in applied) or any(
            (change.creates or len(applied) > 1) and "name" in change.target.planned
            if change.target.kind is Kind.TRACK
            else loose and len(applied) > 1 and change.target.kind is Kind.PARAMETER
            for change in applied
        )

    async def _run(self, change: Change, poise: Poise) -> None:
        await breathe()
        self._done.append(change)
        check_scope([change], self._permissions())
        if change.expand is None:
            with poise.selection_kept(change):
                change.result = await change.run(change.journal) or ""
            change.outcome = Outcome.APPLIED if change.journal.acted else Outcome.UNCHANGED
            return
        real = await change.expand()
        check_takes(self._song, real)
        if unseen := next(
            (each for each in real if each.irreversible or each.overwrites or each.risk > self.plan.risk), None
        ):
            raise SetError(
                f"{unseen.text} needs an approval that the preview could not ask for. Send it as its own plan."
            )
        self._done.pop()
        changes = next(step.changes for step in self.plan.steps if change in step.changes)
        at = changes.index(change)
        changes[at : at + 1] = real
        for each in real:
            await self._run(each, poise)

    async def _fail(self, error: BaseException, poise: Poise) -> None:
        last = self._done[-1] if self._done and self._done[-1].outcome is None else None
        if self.abandoned:
            ran = listing(change.text for change in self._done if change.journal.acted)
            self.plan.state = State.PARTIAL
            self.plan.message = f"The Set was closed while the plan ran. Done by then: {ran}."
            return
        stopped = isinstance(error, Cancelled)
        cause = "Stopped." if stopped else f"{last.text if last else 'The plan'} failed: {_cause(error)}"
        remains = await self._take_back(poise)
        if last and not stopped and last.outcome is not Outcome.REMAINS:
            last.outcome, last.result = Outcome.FAILED, _cause(error)
        if remains:
            self.plan.state = State.PARTIAL
            self.plan.message = f"{cause} {_remaining(remains)}"
        else:
            self.plan.state = State.CANCELLED if stopped else State.FAILED
            self.plan.message = f"{cause} The Set is as it was."
        if lasting := [c.text for c in self._done if c.outcome is Outcome.APPLIED and not c.cover]:
            self.plan.message += f" Not part of the Set, and so not taken back: {listing(lasting, 4)}."

    async def _take_back(self, poise: Poise) -> list[Change]:
        """Run the inverses, last first, and return the changes that are still in the Set."""
        acted = [change for change in self._done if change.journal.inverses or change.journal.losses]
        for change in reversed(acted):
            # One that was cut short may have left something outside its cover.
            if not change.cover or change.outcome is None:
                with poise.selection_kept():
                    undone = await self._invert(change)
                change.outcome = Outcome.UNDONE if undone and not change.journal.losses else Outcome.REMAINS
        for change in acted:
            if change.cover:
                gone = not change.cover.exists or not alive(change.cover.live)
                change.outcome = Outcome.UNDONE if gone else Outcome.REMAINS
        with contextlib.suppress(Cancelled):
            await poise.restore(acted)
        return [change for change in acted if change.outcome is Outcome.REMAINS]

    async def _invert(self, change: Change) -> bool:
        while change.journal.inverses:
            try:
                await settled(change.journal.inverses[-1].run())
                change.journal.inverses.pop()
                await breathe()
            except Cancelled:
                if self.abandoned:
                    raise
                # A second Stop must not leave the Set half restored.
            except Exception as error:
                change.result = f"could not be taken back: {_cause(error)}"
                return False
        return True

    async def _remember_despite_stop(self) -> None:
        """The Set has changed by now, so a Stop waits until Revert is possible."""
        try:
            await self._remember()
        except Cancelled:
            if not self.abandoned:
                await self._remember_despite_stop()
            raise

    async def _remember(self) -> None:
        """Late values have settled, since putting the selection back has waited a tick after the last write."""
        for change in self._revertible():
            for inverse in change.journal.inverses:
                inverse.seen = await _read(inverse.watch)
                await breathe()
        for change in self._done:
            if change.offers and (offers := change.offers()):
                self.plan.offers[offers.title] = offers
                await breathe()

    def _revertible(self) -> list[Change]:
        return [change for change in self._done if not change.cover]

    @property
    def revert_note(self) -> str:
        """Why the applied plan cannot be reverted, or nothing."""
        if losses := [loss for change in self._revertible() for loss in change.journal.losses]:
            return f"Only {UNDO_HINT} can take this back exactly, because it {listing(dict.fromkeys(losses), 3)}."
        if not any(change.journal.inverses for change in self._revertible()):
            return "It changed nothing that is stored in the Set."
        return ""

    async def disturbed(self) -> Change | None:
        """The first change whose result is no longer as the plan left it."""
        for change in self._revertible():
            for inverse in change.journal.inverses:
                if await _read(inverse.watch) != inverse.seen:
                    return change
                await breathe()
        return None

    async def revert(self) -> None:
        if self.revert_note:
            raise SetError(self.revert_note)
        if change := await self.disturbed():
            raise SetError(f"Not reverted, because this has been changed or undone since: {change.text}.")
        try:
            with undo_step(self._song):
                remains = await self._take_back(Poise(self._song))
        except Cancelled:
            self.plan.state = State.PARTIAL
            self.plan.message = "The Set was closed while the plan was being reverted. Some of it may remain."
            raise
        self.plan.state = State.PARTIAL if remains else State.REVERTED
        self.plan.message = f"Revert failed in part. {_remaining(remains)}" if remains else ""


async def _read(watch: Callable[[], object]) -> object:
    try:
        return await settled(watch())
    except (TypeError, RuntimeError):
        return None  # Live's errors for an object that is gone, or a property that no longer applies to it.


def _remaining(changes: Sequence[Change]) -> str:
    return f"Still in the Set: {listing((change.text for change in changes), 12)}. {UNDO_HINT} can take that back."


def _expected(error: BaseException) -> bool:
    """Live's refusals and ours, as opposed to a Stop or a fault in the product."""
    refusals = (SetError, MusicError, NotYet, RuntimeError, ValueError, Live.Base.LimitationError)
    return isinstance(error, refusals) or is_gone(error)


def _cause(error: BaseException) -> str:
    if isinstance(error, SetError | MusicError):
        return str(error)
    if isinstance(error, NotYet):
        return "it needs an object that no earlier step has made."
    if isinstance(error, Live.Base.LimitationError):
        return "this edition of Live allows no more of these. Delete one first, in a plan of its own."
    if is_gone(error):
        return "Live no longer has that object, or refused the value."
    return f"Live said: {str(error).rstrip('.') or type(error).__name__}."
