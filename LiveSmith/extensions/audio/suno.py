"""Suno Platform, Suno's own API for partners."""

from pathlib import Path
from typing import ClassVar

from ...models.messages import Json
from .adapter import Adapter, Output, Result, present
from .order import NEEDED, Order, Work, check_field, longest
from .transfer import Progress
from .troubles import failure


class Suno(Adapter):
    offers: ClassVar = {
        Work.MUSIC: {
            "prompt": longest(3000) | NEEDED,
            "lyrics": longest(5000),
            "instrumental": {},
            "title": longest(100),
            "voice": {},
        }
    }
    account = "/v0/account/usage", None

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        body = present(title=order.title, voice_id=order.voice)
        if not (order.lyrics or order.instrumental):
            return "/v0/audio", body | {"description": order.prompt}
        check_field("prompt", order.prompt, longest(1000), self.connection.name)
        return "/v0/audio", body | present(
            style=order.prompt, lyrics=order.lyrics, instrumental=order.instrumental or None
        )

    async def accepted(self, work: Work, reply: Path) -> str:
        return self.id((await self.read(reply)).get("id"))

    async def poll(self, order: Order, task: str, progress: Progress) -> Result | None:
        answer = await self.ask(f"/v0/audio/{task}")
        if answer.get("status") == "error":
            raise failure(self.connection, answer.get("error"))
        if answer.get("status") != "complete":
            return None
        link = answer.get("audio_url") or (await self.ask(f"/v0/audio/{task}/playback-token", {})).get("url")
        return self.finished([Output(task, self.text(link), self.text(answer.get("title")))])
