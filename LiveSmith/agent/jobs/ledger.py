"""The jobs that are not over, in memory and in jobs.json."""

from contextlib import suppress
from pathlib import Path

from ...extensions.audio.adapter import Adapter
from ...extensions.audio.adapters import ADAPTERS
from ...extensions.services import Services
from ...models.messages import Json
from ...store.disk import StoreError
from ...workshop import Workshop
from .job import Job, Stage


class Ledger:
    def __init__(self, shop: Workshop) -> None:
        self.jobs: dict[str, Job] = {}
        self._shop = shop
        self._document = shop.document("jobs.json")
        self._read = False

    async def load(self) -> None:
        """A row that cannot be read is passed over, and stays in the file."""
        stored = await self._document.load()
        if not self._read:
            self._read = True
            for row in _rows(stored).values():
                with suppress(TypeError, ValueError, KeyError):
                    self.jobs[row["id"]] = Job.read(row)

    def of(self, conversation_id: str) -> list[Job]:
        return [job for job in self.jobs.values() if job.conversation == conversation_id and job.stage != Stage.OVER]

    def adapter(self, job: Job) -> Adapter:
        """For the connection as it is now, so that switching it off ends all traffic."""
        return ADAPTERS[job.provider](self._shop, self._shop.part(Services).connections.working(job.connection))

    def reply(self, job: Job) -> Path:
        """The service's answer to the order, with the task's id or the audio. It is there whole or not at all."""
        return self._shop.disk.folder / "jobs" / job.id

    async def record(self, job: Job, stage: Stage, message: str = "") -> None:
        job.stage, job.message, job.progress.share = stage, message, None
        await self._write(job)

    async def note(self, job: Job, stage: Stage, message: str = "") -> None:
        """`record`, for after the order: the saved reply is enough to resume from, so a full disk stops nothing."""
        with suppress(StoreError):
            await self.record(job, stage, message)

    async def remove(self, job: Job) -> None:
        await self._shop.files.discard(self.reply(job))
        self.jobs.pop(job.id, None)
        await self._write(job)

    async def _write(self, job: Job) -> None:
        def edit(stored: Json) -> Json:
            rows = _rows(stored) | {job.id: job.row}
            return {"jobs": {key: row for key, row in rows.items() if key != job.id or key in self.jobs}}

        self._shop.changed()
        # A task of its own, so that cancelling the job never leaves a write half made.
        await self._shop.scheduler.spawn(self._document.change(edit))


def _rows(stored: Json) -> Json:
    rows = stored.get("jobs")
    return rows if isinstance(rows, dict) else {}
