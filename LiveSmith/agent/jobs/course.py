"""The steps of one job. `place` runs once in a job's life; `follow` may run any number of times."""

from pathlib import Path
from time import perf_counter

from ...extensions.audio.adapter import Result
from ...extensions.audio.transfer import FileBody
from ...extensions.audio.troubles import Failed, Passing
from ...extensions.connections import ServiceError
from ...host.tasks import sleep
from ...store.disk import StoreError
from ...workshop import Workshop
from .job import Job, Stage
from .ledger import Ledger
from .results import collect

FIRST_WAIT = 0.25
LONGEST_WAIT = 1800
TRIES = 6
"""Questions in a row that may fail before the job is paused."""
DOWNLOADS = 3


class Unknown(Exception):
    """The order may have been taken, and there is no way to ask. It holds the reason."""


async def place(shop: Workshop, job: Job, wav: Path | None) -> None:
    ledger = shop.part(Ledger)
    try:
        if wav:
            try:
                job.upload = await ledger.adapter(job).upload(FileBody(wav, await shop.files.size(wav), job.progress))
            finally:
                shop.scheduler.spawn(shop.files.discard(wav))
        adapter = ledger.adapter(job)
        path, body = adapter.request(job.work, job.order, job.upload, job.id)
        await ledger.record(job, Stage.ORDERING)
    except (ServiceError, StoreError) as error:
        raise Failed(f"{error} Nothing was ordered.") from None
    try:
        await adapter.submit(path, body, ledger.reply(job), job.progress)
    except StoreError as error:
        raise Unknown(error) from None
    except ServiceError as error:
        raise _verdict(error) from None


async def follow(shop: Workshop, job: Job) -> None:
    ledger = shop.part(Ledger)
    if not job.task and isinstance(accepted := await _accepted(shop, job), Result):
        await ledger.note(job, Stage.SAVING)
        await collect(job, ledger.adapter(job), accepted)
        return
    for left in reversed(range(DOWNLOADS)):
        await ledger.note(job, Stage.WAITING)
        result = await _wait(ledger, job)
        await ledger.note(job, Stage.SAVING)
        try:
            await collect(job, ledger.adapter(job), result)
            return
        except Passing:
            # Asking again gives fresh links.
            if not left:
                raise
            await sleep(FIRST_WAIT)


async def has_reply(shop: Workshop, job: Job) -> bool:
    return await shop.workers.run(shop.part(Ledger).reply(job).exists, "disk")


async def _accepted(shop: Workshop, job: Job) -> str | Result:
    ledger = shop.part(Ledger)
    if not await has_reply(shop, job):
        raise Unknown(f"Live closed before {job.service} had answered.")
    adapter = ledger.adapter(job)
    try:
        accepted = await adapter.accepted(job.work, ledger.reply(job))
    except ServiceError as error:
        raise _verdict(error) from None
    if isinstance(accepted, str):
        job.task = accepted
    return accepted


def _verdict(error: ServiceError) -> Exception:
    return Unknown(error) if isinstance(error, Passing) and error.unsure else Failed(error)


async def _wait(ledger: Ledger, job: Job) -> Result:
    deadline, delay, misses = perf_counter() + LONGEST_WAIT, FIRST_WAIT, 0
    while perf_counter() < deadline:
        adapter = ledger.adapter(job)
        try:
            if result := await adapter.poll(job.order, job.task, job.progress):
                return result
            misses = 0
        except Passing:
            if (misses := misses + 1) == TRIES:
                raise
        # A service limits the questions of an account, however many jobs it has.
        sharing = sum(other.active and other.connection == job.connection for other in ledger.jobs.values())
        await sleep(delay * sharing)
        delay = min(delay * 2, adapter.pace * (1 + misses))
    raise ServiceError(f"{job.service} has not finished after {LONGEST_WAIT // 60} minutes.")
