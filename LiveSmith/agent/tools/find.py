"""`find`: search Live's browser by plain words."""

from dataclasses import dataclass
from typing import Literal

from ...liveset.catalogue import Sort
from ...liveset.nodes import SetError
from ..toolbox import Answer, Caller, tool

PAGE = 15
LAST_PAGE = 20


@tool("find", "Search Live's browser by words. Each line found is a name for add_device.")
@dataclass(frozen=True)
class Find:
    query: str
    kind: Literal["device", "plugin", "kit", "preset", "sample"] | None = None
    page: int = 1

    @property
    def activity(self) -> str:
        return f"Search the browser for {self.query}"

    async def run(self, caller: Caller) -> Answer:
        if not 1 <= self.page <= LAST_PAGE:
            raise SetError(f"Pages go from 1 to {LAST_PAGE}. Add a word to narrow the search.")
        library, end = caller.editor.facilities.library, self.page * PAGE
        found = await library.search(self.query, end + 1, [Sort(self.kind)] if self.kind else list(Sort))
        if not found:
            return Answer(await library.miss(self.query))
        lines = [item.reference for item in found[end - PAGE : end]]
        if not lines:
            raise SetError(f"There is no page {self.page}: only {len(found)} match.")
        more = f"There is more: add a word, or ask for page {self.page + 1}." if len(found) > end else ""
        return Answer("\n".join(line for line in (*lines, more, library.note) if line))
