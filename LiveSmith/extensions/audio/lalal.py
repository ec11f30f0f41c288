"""LALAL.AI separates an upload into stems. Every route keeps its trailing slash."""

from pathlib import Path
from typing import ClassVar

from ...models.messages import Json
from ..connections import ServiceError
from .adapter import Adapter, Output, Result, present
from .order import NEEDED, Order, Work
from .transfer import FileBody, Progress
from .troubles import Cause, Passing, failure

TOGETHER = ("vocals", "drums", "bass", "piano", "electric_guitar", "acoustic_guitar")
ALONE = ("synthesizer", "strings", "wind")
REST = "rest"
SLOWEST_UPLOAD = 50_000
"""Bytes a second. curl gives no sign of life until all is sent."""


class Lalal(Adapter):
    offers: ClassVar = {
        Work.STEMS: {
            "at": {},
            "bars": {},
            "stems": {"items": {"type": "string", "enum": [*TOGETHER, *ALONE]}} | NEEDED,
            "extraction": {"enum": ["deep_extraction", "clear_cut"]},
            "dereverb": {},
        }
    }
    key_header = "X-License-Key"
    pace = 3.0
    cancels = True
    account = "/api/v1/limits/minutes_left/", {}

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        stems = ["drum" if stem == "drums" else stem for stem in order.stems]
        presets = present(
            encoder_format="wav", extraction_level=order.extraction, dereverb_enabled=order.dereverb or None
        )
        if len(stems) == 1:
            route = "stem_separator"
            presets |= present(stem=stems[0], splitter="phoenix" if stems[0] in ALONE else None)
        elif set(stems) & set(ALONE):
            raise ServiceError(f"{', '.join(ALONE)} can only be separated one at a time, with no other stem.")
        else:
            route, presets["stem_list"] = "multistem", stems
        return f"/api/v1/split/{route}/", {"source_id": upload, "presets": presets, "idempotency_key": key}

    async def upload(self, body: FileBody) -> str:
        naming = {"Content-Disposition": "attachment; filename=audio.wav"}
        return self.id((await self.ask("/api/v1/upload/", body, 60 + body.size / SLOWEST_UPLOAD, **naming)).get("id"))

    async def accepted(self, work: Work, reply: Path) -> str:
        return self.id((await self.read(reply)).get("task_id"))

    async def poll(self, order: Order, task: str, progress: Progress) -> Result | None:
        answer = await self._about("check", task)
        status = answer.get("status")
        if status == "server_error":
            raise Passing(str(failure(self.connection, answer.get("error"), Cause.DOWN)))
        if status in ("error", "cancelled"):
            raise failure(self.connection, answer.get("error"), Cause.FAILED if status == "error" else Cause.CANCELLED)
        if status != "success":
            percent = answer.get("progress")
            progress.share = percent / 100 if isinstance(percent, int) and 0 < percent <= 100 else None
            return None
        outputs = []
        for track in self.mappings(self.mapping(answer.get("result")).get("tracks")):
            label = self.id(track.get("label"))
            stem = REST if track.get("type") == "back" else "drums" if label == "drum" else label
            outputs.append(Output(label, self.text(track.get("url")), stem=stem))
        rank = {stem: place for place, stem in enumerate(order.stems)}
        return self.finished(sorted(outputs, key=lambda each: rank.get(each.stem, len(rank))))

    async def cancel(self, task: str) -> None:
        answer = await self._about("cancel", task)
        if answer.get("status") in ("error", "server_error"):
            raise failure(self.connection, answer.get("error"), Cause.INPUT)

    async def delete(self, upload: str) -> None:
        await self.ask("/api/v1/delete/", {"source_id": upload})

    async def _about(self, route: str, task: str) -> Json:
        answer = await self.ask(f"/api/v1/{route}/", {"task_ids": [task]})
        return self.mapping(self.mapping(answer.get("result")).get(task))
