"""A conversation as a Markdown document."""

import re
import time

from ...host.tasks import breathe
from ...models.messages import Json
from ..conversation import Conversation
from ..plans.cards import escaped


async def as_markdown(conversation: Conversation) -> bytes:
    """Replies are Markdown already. Everything else is escaped, so that it reads as it was written."""
    heading = conversation.record.heading
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(heading.updated or None))
    blocks = [f"# {escaped(heading.title or 'Untitled')}", " · ".join(filter(None, [escaped(heading.set_name), when]))]
    if heading.brief:
        blocks += ["## Creative brief", _quoted(heading.brief)]
    pieces, speaker = [_encoded(blocks)], ""
    for item in list(conversation.record.items.values()):
        if blocks := _blocks(item):
            now = "You" if item["kind"] == "user" else "Live Smith"
            pieces.append(_encoded([f"## {now}", *blocks] if now != speaker else blocks))
            speaker = now
        await breathe()
    return b"\n".join(pieces)


def _encoded(blocks: list[str]) -> bytes:
    return ("\n\n".join(blocks) + "\n").encode(errors="replace")


def _quoted(text: str) -> str:
    lines = (re.sub(r"^(\s*\d*)([#+=.)-])", r"\1\\\2", line) for line in escaped(text).splitlines())
    return "  \n".join(f"> {line}" for line in lines)


def _blocks(item: Json) -> list[str]:
    text = item.get("text", "")
    match item["kind"]:
        case "user":
            blocks = [_quoted(text)]
        case "assistant":
            blocks = [text.strip()]
        case "tool":
            blocks = [f"*{escaped(item['title'])}*" + (" (failed)" if item["state"] == "failed" else "")]
        case "plan":
            changes = "\n".join(
                _change(change, step["skipped"]) for step in item["steps"] for change in step["changes"]
            )
            blocks = [f"**Plan: {escaped(item['title'])}** ({item['state']})", changes, escaped(item["message"])]
        case "notice":
            blocks = [_quoted(text)]
        case _:
            blocks = []
    files = [f"- Attached: {escaped(file['name'])}" for file in item.get("files") or []]
    sources = [f"- Source: {escaped(source['url'])}" for source in item.get("citations") or []]
    return list(filter(None, [*blocks, "\n".join(files + sources)]))


def _change(change: Json, skipped: bool) -> str:
    values = " → ".join(filter(None, [change["before"], change["after"]]))
    return (
        "- " + escaped(f"{change['text']}: {values}" if values else change["text"]) + (" (skipped)" if skipped else "")
    )
