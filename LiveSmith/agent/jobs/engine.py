"""Starts, resumes and ends jobs. They outlive the request that began them, its Set, and Live itself."""

from contextlib import suppress
from pathlib import Path

from ...extensions.audio.troubles import Failed
from ...extensions.connections import ServiceError
from ...host.tasks import Cancelled, outlast, sleep
from ...store.disk import StoreError
from ...workshop import Refusal, Workshop
from ..desk import Desk
from .course import Unknown, follow, has_reply, place
from .job import RESUMABLE, Job, Stage
from .ledger import Ledger

MOST_RUNNING = 8
MOST_KEPT = 60
PERIOD = 0.25


class Engine:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self.ledger = shop.part(Ledger)
        self._ending: set[str] = set()

    async def recover(self) -> None:
        await self.ledger.load()
        for job in list(self.ledger.jobs.values()):
            if job.stage is Stage.OVER:
                self._shop.scheduler.spawn(self._clear(job))
            elif job.stage not in (Stage.STOPPED, Stage.UNKNOWN, Stage.FAILED) and not job.running:
                self._run(job)

    async def make_room(self) -> None:
        jobs = list(self.ledger.jobs.values())
        if sum(job.active for job in jobs) >= MOST_RUNNING:
            raise Refusal(f"{MOST_RUNNING} audio jobs are running. Let one finish first.")
        if len(jobs) >= MOST_KEPT:
            if not (failed := [job for job in jobs if job.stage is Stage.FAILED]):
                raise Refusal(f"{MOST_KEPT} audio jobs are unfinished. Dismiss some, under Artifacts.")
            await self.dismiss(failed[0])

    def start(self, job: Job, wav: Path | None) -> None:
        self.ledger.jobs[job.id] = job
        self._run(job, first=True, wav=wav)

    def get(self, job_id: str) -> Job:
        if job_id not in self.ledger.jobs:
            raise Refusal("That job is over.")
        return self.ledger.jobs[job_id]

    async def resume(self, job: Job) -> None:
        if job.stage in RESUMABLE and job.running:
            await job.running  # It shows as paused while that is still being written.
        if job.stage in RESUMABLE and not job.active:
            job.stage, job.message = Stage.WAITING, ""
            self._run(job)

    async def stop(self, job: Job) -> None:
        if job.running and job.active:
            if job.id not in self._ending:
                self._ending.add(job.id)
                job.running.cancel()
            await job.running

    async def dismiss(self, job: Job) -> None:
        await self.stop(job)
        await self.ledger.record(job, Stage.OVER)
        self._shop.scheduler.spawn(self._clear(job))

    def _run(self, job: Job, first: bool = False, wav: Path | None = None) -> None:
        self._ending.discard(job.id)
        job.running = self._shop.scheduler.spawn(self._course(job, first, wav), "audio job")
        self._shop.scheduler.spawn(self._show_progress(job))
        self._shop.changed()

    async def _course(self, job: Job, first: bool, wav: Path | None) -> None:
        try:
            if first:
                await place(self._shop, job, wav)
            await follow(self._shop, job)
            stage, message = Stage.OVER, ""
        except Cancelled:
            stage, message = await self._cancelled(job)
        except Unknown as reason:
            stage, message = Stage.UNKNOWN, f"{reason} {_doubt(job)}"
        except Failed as error:
            stage, message = Stage.FAILED, str(error)
        except (ServiceError, StoreError, Refusal) as error:
            stage, message = Stage.PAUSED, str(error)
        except Exception as error:  # Whatever it was, a paid job must not be left looking as if it ran.
            self._shop.log.error(f"{job.work} at {job.provider}", error)
            stage, message = Stage.PAUSED, "Live Smith had an error of its own, which is in its log."
        self._ending.add(job.id)
        # A task of its own, since a Stop that was already on its way must not cut the ending short.
        await outlast(self._shop.scheduler.spawn(self._end(job, stage, message)))

    async def _end(self, job: Job, stage: Stage, message: str) -> None:
        if not job.awaited:
            with suppress(StoreError):
                await self._tell(job, stage, message)
        await self.ledger.note(job, stage, message)
        if stage is Stage.OVER:
            self._shop.scheduler.spawn(self._clear(job))
        elif stage is Stage.FAILED:
            self._shop.scheduler.spawn(self._take_back(job))

    async def _cancelled(self, job: Job) -> tuple[Stage, str]:
        if job.stage is Stage.UPLOADING:
            return Stage.OVER, "Cancelled. Nothing was ordered."
        if not job.task and not await has_reply(self._shop, job):
            return Stage.UNKNOWN, f"Stopped before {job.service} had answered. {_doubt(job)}"
        if job.shown["cancels"]:
            with suppress(ServiceError):
                await self.ledger.adapter(job).cancel(job.task)
                return Stage.OVER, f"Cancelled at {job.service}."
        return Stage.STOPPED, f"{job.service} goes on with the job, and charges for it."

    async def _tell(self, job: Job, stage: Stage, message: str) -> None:
        if stage in (Stage.UNKNOWN, Stage.FAILED, Stage.PAUSED) and job.id not in self._seen:
            self._shop.notice(f'The job "{job.title}" has no result. {message}')
        if stage is Stage.OVER and not message:
            conversation = await self._shop.part(Desk).fetch(job.conversation)
            if job.saved:
                conversation.show("card", artifacts=[each.card for each in job.saved])
            else:
                conversation.notify(job.lyrics)
            await conversation.save()
            self._shop.announce(f'Live Smith: "{job.title}" has arrived from {job.service}.')

    @property
    def _seen(self) -> list[str]:
        return [job.id for job in self.ledger.of(self._shop.part(Desk).current.id)]

    async def _clear(self, job: Job) -> None:
        await self._take_back(job)
        with suppress(StoreError):
            await self.ledger.remove(job)
        self._ending.discard(job.id)

    async def _take_back(self, job: Job) -> None:
        """The user's audio stays at a service no longer than it must. If this fails, it expires there."""
        if upload := job.upload:
            job.upload = ""
            with suppress(ServiceError):
                await self.ledger.adapter(job).delete(upload)

    async def _show_progress(self, job: Job) -> None:
        running, told = job.running, None
        while running and not running.done:
            if told != (told := job.progress.share):
                self._shop.tell("job", id=job.id, share=told)
            await sleep(PERIOD)


def _doubt(job: Job) -> str:
    return f"It is not known whether {job.service} took the order and charged for it. Look in your account there."
