"""A tool call that orders a job and waits for it."""

import uuid
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ...edits.clips.timing import Timing
from ...extensions.audio.adapters import ADAPTERS
from ...extensions.audio.order import Offer, Order, Work
from ...extensions.connections import Connection, ServiceError
from ...host.tasks import Cancelled
from ...liveset.names import address, bar, tidy
from ...net.http import MEGABYTE
from ...store.names import shortened, stem_of
from ...workshop import Refusal
from ..audio.sounds import Sound, sound, write_wav
from ..library.artifacts import Artifacts
from ..library.materials import is_ref
from ..toolbox import Answer, Caller
from . import consent
from .engine import Engine
from .job import RESUMABLE, Job, Stage

LARGEST_UPLOAD = 512 * MEGABYTE
LONGEST_TITLE = 48
DECLINED = Answer("The user declined. Nothing was sent.", is_error=True, closing="")


def offer_of(connection: Connection, work: Work) -> Offer:
    """Any generation can be given a name, and be the next version of an artifact."""
    offer = ADAPTERS[connection.provider].offers[work]
    ours = ("title", "source") if work in (Work.MUSIC, Work.SOUND) else ()
    return {**offer, **{name: offer.get(name, {}) for name in ours}}


@dataclass(frozen=True)
class Ordering:
    connection: Connection
    work: Work
    order: Order

    @property
    def activity(self) -> str:
        name = self.connection.name
        return {
            Work.MUSIC: f"Generate music with {name}",
            Work.SOUND: f"Generate a sound with {name}",
            Work.LYRICS: f"Write lyrics with {name}",
            Work.STEMS: f"Separate stems with {name}",
        }[self.work]

    async def run(self, caller: Caller) -> Answer:
        shop, connection, order = caller.shop, self.connection, self.order
        if "model" in offer_of(connection, self.work):
            order = replace(order, model=ADAPTERS[connection.provider](shop, connection).model(self.work, order))
        engine = shop.part(Engine)
        order.check(offer_of(connection, self.work), connection.name)
        ADAPTERS[connection.provider](shop, connection).request(self.work, order, "", "")
        audio = await sound(caller.conversation, caller.song(), order.at, order.bars) if order.stems else None
        job = await self._job(caller, order, audio)
        await engine.ledger.load()
        others = [each for each in engine.ledger.of(job.conversation) if each.connection == connection.id]
        for other in others:
            same = (other.work, other.order, other.sound) == (job.work, job.order, job.sound)
            if same and not caller.by_user and (other.active or other.stage in RESUMABLE):
                return await attend(caller, other, _placing(audio))
        await engine.make_room()
        wav, seconds = await _upload(caller, audio)
        try:
            # After an unknown outcome the next order may be the same one again, so no allowance covers it.
            doubt = any(other.stage is Stage.UNKNOWN for other in others)
            if not caller.by_user and (doubt or not connection.allowed):
                question = {"order": order.wishes, "sound": job.sound, "seconds": seconds, "doubt": doubt}
                question["songs"] = order.count or ADAPTERS[connection.provider].songs
                if not await consent.ask(caller, connection, self.activity, question):
                    return DECLINED
            if replace(caller.services.connections.working(connection.id), allowed=connection.allowed) != connection:
                raise ServiceError(f"{connection.name} was changed meanwhile, so nothing was sent. Ask again.")
            caller.report(job=job.id)
            await caller.conversation.save(touched=True)
            engine.start(job, wav)
        finally:
            if wav and not job.running:
                shop.scheduler.spawn(shop.files.discard(wav))
        return await attend(caller, job, _placing(audio))

    async def _job(self, caller: Caller, order: Order, audio: Sound | None) -> Job:
        artifacts, connection = caller.conversation.part(Artifacts), self.connection
        if audio and audio.clip:
            title, parent = audio.clip.name or address(audio.clip), ""
        elif audio:
            ref, _, name = audio.name.partition(" (")
            title, parent = stem_of(name.removesuffix(")")), ref.partition("@")[0]
        else:
            title = order.title or order.prompt or order.lyrics
            parent = order.source or ("" if caller.by_user else artifacts.source)
            parent = parent and (await artifacts.get(parent)).ref
        title = shortened(tidy(title), LONGEST_TITLE)
        whose = caller.conversation.id, connection.id, connection.provider, connection.name
        named = audio.name if audio else ""
        played = audio and (Timing.of(audio.clip, audio.grid) if audio.clip else audio.timing)
        timing = asdict(played) if played else None
        return Job(str(uuid.uuid4()), *whose, self.work, order, title, parent if is_ref(parent) else "", named, timing)


@dataclass(frozen=True)
class CollectJob:
    id: str

    activity = "Collect an audio job"

    async def run(self, caller: Caller) -> Answer:
        jobs = {job.short_id: job for job in caller.shop.part(Engine).ledger.of(caller.conversation.id)}
        if self.id not in jobs:
            raise Refusal(f"That job is over. The unfinished ones are: {', '.join(jobs) or 'none'}.")
        return await attend(caller, jobs[self.id])


async def attend(caller: Caller, job: Job, placing: str = "") -> Answer:
    """Stop ends the waiting. It ends the job too only while that has cost nothing."""
    engine = caller.shop.part(Engine)
    caller.report(job=job.id)
    await engine.resume(job)
    job.awaited = True
    try:
        if job.running:
            await job.running
    except Cancelled:
        if job.stage is Stage.UPLOADING:
            caller.shop.scheduler.spawn(engine.stop(job))
        raise
    finally:
        job.awaited = False
    lines = [each.line for each in job.saved]
    shown = {"artifacts": [each.card for each in job.saved]} if job.saved else {}
    if job.stage is Stage.OVER and not job.message:
        if missing := [stem for stem in job.order.stems if stem not in {each.stem for each in job.saved}]:
            lines.append(f"{job.service} gave no {', '.join(missing)}.")
        lines += [job.lyrics] if not job.saved else [placing] * bool(placing and not caller.by_user)
        return Answer("\n".join(lines), shown=shown)
    text = "\n".join([*lines, job.message if caller.by_user else f"{job.message} {next_step(job)}".strip()])
    return Answer(text, is_error=True, closing="" if job.stage in (Stage.OVER, Stage.STOPPED) else None, shown=shown)


def next_step(job: Job) -> str:
    """For the model."""
    if job.stage is Stage.UNKNOWN:
        return "Do not order it again unless the user says so."
    if job.stage in (Stage.FAILED, Stage.OVER):
        return ""
    return f'Do not order it again: collect_job {{"id":"{job.short_id}"}} fetches it at no cost.'


async def _upload(caller: Caller, audio: Sound | None) -> tuple[Path | None, float]:
    """Written before the user is asked, so that what they agree to is what goes."""
    if audio is None:
        return None, 0
    path, facts = await write_wav(caller.shop, audio, bits=24, most_bytes=LARGEST_UPLOAD)
    return path, facts["seconds"]


def _placing(audio: Sound | None) -> str:
    clip = audio and audio.clip
    if not (audio and clip and audio.grid):
        return ""
    start = f" It plays from bar {bar(clip.root, audio.grid[0][1])}." if clip.collection == "arrangement" else ""
    return f"add_clip gives them their source's warping and pitch, but not its effects.{start}"
