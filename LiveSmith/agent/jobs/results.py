"""From a finished job's outputs to artifacts."""

import shutil
from pathlib import Path

from ...documents.formats import HEAD, Kind, Unreadable, identify
from ...extensions.audio.adapter import Adapter, Output, Result
from ...extensions.audio.transfer import download
from ...extensions.audio.troubles import Failed, Passing
from ...extensions.connections import ServiceError
from ...store.disk import StoreError
from ...store.works import Version
from ...workshop import Workshop
from ..audio.sound_header import header_of
from ..desk import Desk
from ..library.artifacts import Artifacts
from .job import Job
from .ledger import Ledger

LONGEST_LYRICS = 10_000


async def collect(job: Job, adapter: Adapter, result: Result) -> None:
    """One that is already saved is not fetched again, and one that fails does not hold up the others."""
    job.saved, job.lyrics = [], adapter.connection.scrub(result.lyrics)[:LONGEST_LYRICS]
    troubles = []
    for output in result.outputs:
        try:
            job.saved.append(await _save(job, adapter, output))
        except ServiceError as error:
            troubles.append(error)
    if troubles:
        raise troubles[0]


async def _save(job: Job, adapter: Adapter, output: Output) -> Version:
    shop, key = adapter.shop, f"{job.id}/{output.id}"
    saved = (await (await _artifacts(shop, job)).catalogue()).saved.values()
    if known := next((each for each in saved if each.key == key), None):
        return known
    if isinstance(output.audio, str):
        path = await download(shop, adapter.connection, output.audio, job.progress)
    else:
        path = await _copy(shop, output.audio) if output.audio == shop.part(Ledger).reply(job) else output.audio
    try:
        suffix, seconds = await _examine(shop, path)
    except Unreadable:
        await shop.files.discard(path)
        error = Passing if isinstance(output.audio, str) else Failed
        raise error(f"What {job.service} sent is not audio that can be read.") from None
    file = await shop.files.keep(job.conversation, path, f".{suffix}")
    sibling = next((each.work for each in saved if each.key.startswith(job.id)), None)
    facts = {"audio": job.sound, "lyrics": job.lyrics, "task": job.task}
    return await (await _artifacts(shop, job)).add(
        "audio",
        job.order.title or adapter.connection.scrub(output.title) or job.title,
        file,
        made_by=job.service,
        parameters={name: value for name, value in facts.items() if value} | job.order.wishes,
        parent=job.parent,
        work=sibling,
        stem=output.stem,
        overview={"seconds": round(seconds, 2)},
        key=key,
        timing=job.timing,
    )


async def _artifacts(shop: Workshop, job: Job) -> Artifacts:
    """Asked for each time, since the conversation may be closed and opened again while a job runs."""
    return (await shop.part(Desk).fetch(job.conversation)).part(Artifacts)


async def _copy(shop: Workshop, reply: Path) -> Path:
    """Keeping a file moves it, and the reply must stay until the artifact is in the catalogue."""
    copy = await shop.files.scratch()
    try:
        await shop.workers.run(lambda: shutil.copyfile(reply, copy), "disk")
    except OSError as error:
        raise StoreError(f"Could not save the result: {error.strerror or error}.") from error
    return copy


async def _examine(shop: Workshop, path: Path) -> tuple[str, float]:
    """Its suffix and seconds, from its bytes. AAC cannot be attached, but Live plays it and it has been paid for."""
    head = await shop.files.read_at(path, 0, HEAD)
    kind, suffix = (Kind.AUDIO, "m4a") if head[4:8] == b"ftyp" else identify(head, ".mp3")
    if kind is not Kind.AUDIO:
        raise Unreadable
    return suffix, (await header_of(shop, path, suffix)).seconds
