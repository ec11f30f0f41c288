"""SunoAPI.org, a reseller. It wraps every answer, and an error may come with HTTP 200."""

from pathlib import Path
from typing import ClassVar

from ...models.messages import Json
from .adapter import Adapter, Output, Result, need, present
from .order import NEEDED, Order, Work, check_field, longest
from .transfer import Progress
from .troubles import Cause, failure, misshapen, refusal

_CODES = {405: Cause.BUSY, 429: Cause.QUOTA, 430: Cause.BUSY, 455: Cause.DOWN}
_ENDINGS = {
    "CREATE_TASK_FAILED": Cause.FAILED,
    "GENERATE_AUDIO_FAILED": Cause.FAILED,
    "CALLBACK_EXCEPTION": Cause.FAILED,
    "SENSITIVE_WORD_ERROR": Cause.MODERATION,
}


class SunoApi(Adapter):
    offers: ClassVar = {
        Work.MUSIC: {
            "prompt": longest(3000) | NEEDED,
            "lyrics": longest(5000),
            "instrumental": {},
            "title": longest(80) | {"description": "Needed with lyrics"},
            "model": {},
        }
    }
    songs = 2

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        name, model = self.connection.name, order.model
        custom = bool(order.lyrics or (order.instrumental and order.title))
        if custom:
            need("a title", order.title, name)
            check_field("prompt", order.prompt, longest(200 if model == "V4" else 1000), name)
            check_field("lyrics", order.lyrics, longest(3000 if model == "V4" else 5000), name)
        song = present(prompt=order.lyrics, style=order.prompt, title=order.title)
        body = {"customMode": custom, "instrumental": order.instrumental, "model": model}
        body["callBackUrl"] = self.connection.callback_url
        return "/api/v1/generate", body | (song if custom else {"prompt": order.prompt})

    async def accepted(self, work: Work, reply: Path) -> str:
        return self.id(self._unwrapped(await self.read(reply)).get("taskId"))

    async def poll(self, order: Order, task: str, progress: Progress) -> Result | None:
        answer = self._unwrapped(await self.ask(f"/api/v1/generate/record-info?taskId={task}"))
        status = self.text(answer.get("status"))
        if status != "SUCCESS" and status not in _ENDINGS:
            return None
        songs = [
            Output(self.id(each.get("id")), link, self.text(each.get("title")))
            for each in self.mappings(self.mapping(answer.get("response") or {}).get("sunoData"))
            if (link := self.text(each.get("audioUrl"), each.get("audio_url")))
        ]
        # The songs may be there although the callback address did not answer.
        if status == "SUCCESS" or (status == "CALLBACK_EXCEPTION" and songs):
            return self.finished(songs)
        raise failure(self.connection, answer.get("errorMessage") or status, _ENDINGS[status])

    def _unwrapped(self, answer: Json) -> Json:
        if not isinstance(code := answer.get("code"), int):
            raise misshapen(self.connection)
        if code != 200:
            raise refusal(self.connection, code, answer.get("msg"), _CODES.get(code))
        return self.mapping(answer.get("data"))
