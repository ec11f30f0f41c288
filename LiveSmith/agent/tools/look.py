"""`look`: read any part of the Set."""

from dataclasses import dataclass, field

from ...liveset.address import find_all, parse_range
from ...liveset.describe import describe
from ...liveset.names import address, labels, listing
from ...liveset.nodes import Kind, Node, SetError
from ...liveset.outline import track_line
from ...liveset.routing import choice_lines
from ..attachments.telling import look_at_attachment
from ..library.midi_refs import look_at_file
from ..toolbox import Answer, Caller, tool

PAGE = 12_000
"""Characters."""


@tool("look", "Read objects in detail; with no address, the Set's outline. bars narrows a clip's notes, as in 9-17.")
@dataclass(frozen=True)
class Look:
    at: list[str] = field(default_factory=list)
    bars: str = ""
    routing_choices: bool = False
    page: int = 1

    @property
    def activity(self) -> str:
        return f"Look at {listing(self.at, 3) if self.at else 'the Set'}"

    async def run(self, caller: Caller) -> Answer:
        song = caller.song()
        lines: list[str] = []
        size = 0
        files: list[Answer] = []
        for text in self.at or ["song"]:
            # An attachment has pages of its own.
            if file := await look_at_attachment(caller.conversation, song, text, self.page):
                files.append(file)
                continue
            if about := await look_at_file(caller.conversation, song, text, self.bars):
                lines.append(about)
                size += len(about)
                continue
            nodes = find_all(song, text or "song")
            if not nodes:
                lines.append(f"{text}: nothing there")
                size += len(lines[-1])
            for node, name in zip(nodes, labels(nodes), strict=True):
                # What lies beyond the page that was asked for is not read at all.
                if not lines or size - len(lines[-1]) < PAGE * self.page:
                    lines += (more := await self._lines(node, name, brief=text.strip() == "*"))
                    size += sum(map(len, more))
        texts = [file.text for file in files] + ([paged(lines, self.page)] if lines or not files else [])
        return Answer("\n".join(texts), media=tuple(dict.fromkeys(each for file in files for each in file.media)))

    async def _lines(self, node: Node, name: str, brief: bool) -> list[str]:
        if self.routing_choices and (choices := choice_lines(node)):
            return [address(node), *choices]
        if brief:
            return [await track_line(node, name)]
        return await describe(node, parse_range(self.bars, node) if self.bars and node.kind is Kind.CLIP else None)


def paged(lines: list[str], page: int) -> str:
    pages: dict[int, list[str]] = {}
    size = 0
    for line in lines:
        pages.setdefault(size // PAGE + 1, []).append(line)
        size += len(line)
    if page not in pages:
        raise SetError(f"There is no page {page}. Pages are numbered from 1.")
    more = [f"There is more: call again with page {page + 1}."] if page + 1 in pages else []
    return "\n".join(pages[page] + more)
