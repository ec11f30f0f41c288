"""Google Lyria answers an order with JSON that holds the audio."""

from pathlib import Path
from typing import ClassVar

from ...host.workers import Job
from ...models.messages import Json
from ...store.disk import StoreError
from ..connections import ServiceError
from .adapter import Adapter, Output, Result
from .inline import lift
from .order import NEEDED, Order, Work, between, longest
from .troubles import Failed, failure, misshapen

CLIP_MODEL, CLIP_SECONDS = "lyria-3-clip-preview", 30


class Lyria(Adapter):
    offers: ClassVar = {
        Work.MUSIC: {
            "prompt": longest(5000) | NEEDED,
            "lyrics": longest(5000),
            "instrumental": {},
            "seconds": between(3, 600) | {"description": "Asked for in the prompt, so it is approximate"},
            "model": {},
        }
    }
    key_header = "x-goog-api-key"
    patience = 600

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        model = order.model
        if "realtime" in model:
            raise ServiceError("Google has withdrawn Lyria realtime. Choose lyria-3.5 or lyria-3-clip-preview.")
        if model == CLIP_MODEL and order.seconds and order.seconds != CLIP_SECONDS:
            raise ServiceError(f"{CLIP_MODEL} always makes {CLIP_SECONDS} seconds. Leave out seconds.")
        wishes = (
            order.prompt,
            order.instrumental and "Instrumental only, with no vocals.",
            order.seconds and model != CLIP_MODEL and f"Length: about {order.seconds:g} seconds.",
            order.lyrics and f"Lyrics:\n{order.lyrics}",
        )
        body = {"model": model, "input": "\n\n".join(str(wish) for wish in wishes if wish), "store": False}
        return "/v1beta/interactions", body | ({} if model == CLIP_MODEL else {"response_format": {"type": "audio"}})

    async def accepted(self, work: Work, reply: Path) -> Result:
        stem = await self.shop.files.scratch()

        def take_apart(job: Job[object]) -> None:
            job.emit(lift(reply, stem, job.park))

        try:
            with self.shop.workers.start(take_apart, "base64") as job:
                answer = self.mapping(await anext(job))
        except (ValueError, RecursionError):
            raise misshapen(self.connection) from None
        except OSError as error:
            raise StoreError(f"Could not save the result: {error.strerror or error}.") from error
        if (status := answer.get("status", "completed")) in ("in_progress", "queued"):
            raise misshapen(self.connection)
        steps = [each for each in self.mappings(answer.get("steps")) if each.get("type") == "model_output"]
        blocks = [block for step in steps for block in self.mappings(step.get("content"))]
        blocks = blocks or self.mappings(answer.get("outputs"))
        said = "\n".join(self.text(each.get("text")) for each in blocks if each.get("type") == "text").strip()
        audio = next((each for each in reversed(blocks) if each.get("type") == "audio"), {})
        if status != "completed" or (not audio and (answer.get("errors") or said)):
            raise failure(self.connection, answer.get("errors") or said or status)
        source = stem.with_suffix(f".{self.id(audio['data'])}") if audio.get("data") else self.text(audio.get("uri"))
        if not source:
            raise Failed(f"{self.connection.name} answered without any audio.")
        return Result([Output("audio", source)], said)
