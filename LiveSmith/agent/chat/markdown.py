"""A model's Markdown as HTML that is safe to show, rendered while it streams."""

import re
from itertools import pairwise

from ..._vendor.markdown_it import MarkdownIt
from ..._vendor.markdown_it.token import Token

# A line can end the block above it, and the line after can turn it into a table's header.
_LOOKAHEAD = 2
_TABLE_HEADER_LINES = 2
_LISTS = ("bullet_list_open", "ordered_list_open")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return re.match(r"https?://", url, re.IGNORECASE) is not None


# A reference definition could rewrite text that has already settled, so it stays text. An image becomes a link.
_MARKDOWN = _Markdown("commonmark", {"html": False, "breaks": True})
_MARKDOWN.enable(["table", "strikethrough"]).disable(["image", "reference"])


class Blocks:
    """The top-level blocks of a growing text. Only the part that more text could still change is parsed again."""

    def __init__(self) -> None:
        self.html: list[str] = []
        self._settled = 0
        self._tail = ""
        # Lists and tables can be long, so their finished items and rows leave the tail too. This is their HTML.
        self._opening = ""

    def feed(self, text: str) -> int:
        """Returns the index of the first block that changed, or the number of blocks if none did."""
        self._tail += text.replace("\r", "")
        blocks = _top_level(_MARKDOWN.parse(self._tail))
        fresh = [self._render(block, continued=index == 0) for index, block in enumerate(blocks)]
        changed = self._settled
        for old, new in zip(self.html[self._settled :], fresh, strict=False):
            if old != new:
                break
            changed += 1
        self.html[self._settled :] = fresh
        self._settle(blocks)
        return changed

    def _render(self, tokens: list[Token], continued: bool) -> str:
        if continued and self._opening:
            return self._opening + _html(tokens[_parts(tokens)[0] :])
        return _html(tokens)

    def _settle(self, blocks: list[list[Token]]) -> None:
        lines = self._tail.split("\n")
        last_certain = len(lines) - 1 - _LOOKAHEAD
        certain = [block for block in blocks if _line(block[0]) <= last_certain]
        if not certain:
            return
        if len(certain) > 1:
            self._settled += len(certain) - 1
            self._opening = ""
        block = certain[-1]
        start = _line(block[0])
        header = lines[start : start + _TABLE_HEADER_LINES] if block[0].type == "table_open" else []
        # Alone at the top, an item with a pipe in it could read as a table's header.
        cuts = [
            index
            for index in _parts(block)[1:]
            if _line(block[index]) <= last_certain and (header or "|" not in lines[_line(block[index])])
        ]
        if cuts:
            self._opening = self._render(block[: cuts[-1]], continued=True)
            self._tail = "\n".join(header + lines[_line(block[cuts[-1]]) :])
        else:
            self._tail = "\n".join(lines[start:])


def _top_level(tokens: list[Token]) -> list[list[Token]]:
    starts = [index for index, token in enumerate(tokens) if token.level == 0 and token.nesting >= 0]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _parts(block: list[Token]) -> list[int]:
    """Where a list's own items, or a table's rows below its header, begin."""
    if block[0].type in _LISTS:
        return [index for index, token in enumerate(block) if token.type == "list_item_open" and token.level == 1]
    if block[0].type == "table_open":
        return [index for index, token in enumerate(block) if token.type == "tr_open"][1:]
    return []


def _line(token: Token) -> int:
    assert token.map is not None
    return token.map[0]


def _html(tokens: list[Token]) -> str:
    for token in tokens:
        # A later blank line would make a whole list loose; every item gets its paragraph, so nothing changes back.
        token.hidden = False
        if "style" in token.attrs:  # the window's content policy allows no inline style
            token.attrs = {"class": str(token.attrs["style"]).removeprefix("text-align:")}
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs.update(target="_blank", rel="noopener noreferrer")
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
