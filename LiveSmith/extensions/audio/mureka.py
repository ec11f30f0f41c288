"""Mureka: songs and instrumentals as tasks, and lyrics at once."""

from pathlib import Path
from typing import ClassVar

from ...models.messages import Json
from ..connections import ServiceError
from .adapter import Adapter, Output, Result, need, present
from .order import NEEDED, Order, Work, between, check_field, longest
from .transfer import Progress
from .troubles import Cause, failure, misshapen

_ENDINGS = {"failed": Cause.FAILED, "timeouted": Cause.FAILED, "cancelled": Cause.CANCELLED}


class Mureka(Adapter):
    offers: ClassVar = {
        Work.MUSIC: {
            "prompt": longest(2000),
            "lyrics": longest(5000),
            "instrumental": {},
            "singer": {"enum": ["female", "male"]},
            "count": between(1, 3) | {"default": 1},
            "model": {},
        },
        Work.LYRICS: {"prompt": longest(2000) | NEEDED},
    }
    account = "/v1/account/billing", None

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        if work is Work.LYRICS:
            return "/v1/lyrics/generate", {"prompt": order.prompt}
        name, model = self.connection.name, order.model
        need("a prompt or lyrics", order.prompt or order.lyrics, name)
        if order.singer:
            need("lyrics", order.lyrics, name)
        if order.lyrics or order.instrumental:
            check_field("prompt", order.prompt, longest(1024), name)
        if order.instrumental and model == "mureka-o2":
            raise ServiceError("mureka-o2 makes no instrumentals. Choose another model, such as auto.")
        route = "instrumental/generate" if order.instrumental else f"song/{'' if order.lyrics else 'easy-'}generate"
        # Left to itself it makes two tracks, and bills both.
        body = present(model=model, prompt=order.prompt, lyrics=order.lyrics, gender=order.singer, n=order.count or 1)
        return f"/v1/{route}", body | {"stream": False}

    async def accepted(self, work: Work, reply: Path) -> str | Result:
        answer = await self.read(reply)
        if work is not Work.LYRICS:
            return self.id(answer.get("id"))
        if not (lyrics := self.text(answer.get("lyrics"))):
            raise misshapen(self.connection)
        return Result(lyrics=f"{self.text(answer.get('title'))}\n\n{lyrics}".strip())

    async def poll(self, order: Order, task: str, progress: Progress) -> Result | None:
        answer = await self.ask(f"/v1/{'instrumental' if order.instrumental else 'song'}/query/{task}")
        status = self.text(answer.get("status"))
        if status in _ENDINGS:
            raise failure(self.connection, answer.get("failed_reason") or status, _ENDINGS[status])
        if status != "succeeded":
            return None
        return self.finished(
            Output(
                self.id(each.get("id") or each.get("index", 0)),
                self.text(each.get("wav_url"), each.get("flac_url"), each.get("url")),
            )
            for each in sorted(self.mappings(answer.get("choices")), key=lambda each: str(each.get("index")))
        )
