"""A tool's result as text and files. It is data: nothing in it reaches a plan, a scope or the end of a turn."""

import binascii
import json
import re
from pathlib import Path

from ...host import long_json
from ...host.workers import Job
from ...models.messages import Json, Media
from ...store.disk import StoreError
from ..toolbox import Answer
from .calling import Invocation

LONGEST_TEXT = 20_000
MOST_BLOCKS = 1000
MOST_FILES = 8
_PIECE = 256 * 1024
_SUFFIXES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
    "audio/wav": ".wav",
    "audio/x-wav": ".wav",
    "audio/mpeg": ".mp3",
    "audio/mp3": ".mp3",
    "audio/ogg": ".ogg",
    "audio/flac": ".flac",
    "audio/midi": ".mid",
    "application/pdf": ".pdf",
}
_LARGEST_IMAGE = 5 * 1024 * 1024


async def answer_of(invocation: Invocation, result: Json) -> Answer:
    lines: list[str] = []
    files: list[Media] = []
    blocks = result["content"][:MOST_BLOCKS] if isinstance(result.get("content"), list) else []
    for block in blocks:
        match block:
            case {"type": "text", "text": str(text)} | {"type": "resource", "resource": {"text": str(text)}}:
                lines.append(text)
            case {"type": "resource_link", "uri": str(uri)}:
                lines.append(f"[Link: {block.get('name', '')} {uri}]")
            case {"data": str(data), "mimeType": kind} | {"resource": {"blob": str(data), "mimeType": kind}}:
                if len(files) < MOST_FILES and (file := await _keep(invocation, data, str(kind), len(files) + 1)):
                    files.append(file)
                    lines.append(f"[{file.name} is shown to the user.]")
                else:
                    lines.append("[A file is left out: it is damaged, or there are too many.]")
    has_text = any(isinstance(block, dict) and block.get("type") == "text" for block in blocks)
    if not has_text and (structured := result.get("structuredContent")) is not None:
        lines.append((await long_json.dump(structured, json.JSONEncoder(ensure_ascii=False))).decode())
    text, shown = await _fitted(invocation, "\n".join(lines).strip(), files)
    is_error = result.get("isError") is True
    outside = {"files": [vars(file) for file in shown], "by_user": invocation.caller.by_user}
    return Answer(
        "\n".join(filter(None, [text, *invocation.notes])) or "The tool gave no result.",
        is_error,
        media=tuple(file for file in files if file.media_type.startswith("image/") and file.size <= _LARGEST_IMAGE),
        shown=({"outside": outside} if shown or outside["by_user"] else {}) | invocation.shown,
    )


async def _fitted(invocation: Invocation, text: str, files: list[Media]) -> tuple[str, list[Media]]:
    """A long text is cut for the model, and kept whole as a file for the user."""

    def clean() -> bytes:
        return invocation.link.scrub(text).encode("utf-8", "replace")

    if len(text) <= LONGEST_TEXT:
        return clean().decode(), files
    shop = invocation.caller.shop
    whole = await shop.workers.run(clean, "result")
    kept = await shop.files.keep(invocation.caller.conversation.id, whole, ".txt")
    start = whole[: 4 * LONGEST_TEXT].decode("utf-8", "ignore")[:LONGEST_TEXT]
    note = f"[Cut at {LONGEST_TEXT:,} of {len(text):,} characters. Ask the tool for less.]"
    return f"{start}\n{note}", [*files, Media("text/plain", f"{_stem(invocation)}.txt", kept.path, kept.size)]


async def _keep(invocation: Invocation, data: str, kind: str, number: int) -> Media | None:
    shop = invocation.caller.shop
    kind = kind if kind in _SUFFIXES else "application/octet-stream"
    suffix, path = _SUFFIXES.get(kind, ".bin"), await shop.files.scratch()
    job: Job[bool] = shop.workers.start(lambda job: _decode(data, path, job), "result")
    with job:
        if not await anext(job):
            return None
    kept = await shop.files.keep(invocation.caller.conversation.id, path, suffix)
    return Media(kind, f"{_stem(invocation)}-{number}{suffix}", kept.path, kept.size)


def _decode(data: str, path: Path, job: Job[bool]) -> None:
    data = data.replace("\n", "").replace("\r", "")
    try:
        with path.open("wb") as file:
            for start in range(0, len(data), _PIECE):
                file.write(binascii.a2b_base64(data[start : start + _PIECE], strict_mode=True))
                job.park()
    except ValueError:
        job.emit(False)
    except OSError as error:
        raise StoreError(f"Could not save the file: {error.strerror or error}.") from error
    else:
        job.emit(bool(data))


def _stem(invocation: Invocation) -> str:
    return re.sub(r"[^\w-]+", "_", invocation.tool.name)[:40]
