"""Finds the texts that the Python source can produce, as patterns with numbered holes."""

import ast
import re
from dataclasses import dataclass
from itertools import count, islice, product
from pathlib import Path

PRODUCT = Path(__file__).parents[2] / "LiveSmith"
UNSEEN = (
    "_vendor/",
    "agent/briefing/prompt.py",
    "api/mcp/classic/",
    "cli/",
    "music/harmony/",
    "music/notation/",
    "music/transforms/",
    "net/server/",
)
"""What is written here goes only to a model, another app or a terminal."""
SHOWN_ARGUMENTS = {"Change": 1, "confirm": 1, "lost": 0, "notice": 0, "Offer": 0, "Offers": 0}
SHOWN_KEYWORDS = {"before", "after", "warning", "title", "label"}
PROPERTY_NAMES = {"plain": 0, "prop": 0, "assign": 1}
LOGGING = {"debug", "info", "warning", "error", "exception", "spawn", "compile"}
MOST_VARIANTS = 16


@dataclass(frozen=True)
class Message:
    pattern: str
    holes: tuple[str, ...]
    """The expression that fills each hole."""
    file: str
    line: int
    shown: bool
    """It is raised, or put where the window shows it. Other texts may be for the model alone."""


def messages():
    for path in sorted(PRODUCT.rglob("*.py")):
        file = path.relative_to(PRODUCT).as_posix()
        if not file.startswith(UNSEEN):
            yield from messages_in(path.read_text(encoding="utf-8"), file)


def messages_in(source, file=""):
    for pieces, line, shown in _texts(ast.parse(source), False):
        pattern = numbered("".join(piece if isinstance(piece, str) else "{0}" for piece in pieces).strip())
        if re.search("[A-Za-z]{2}", pattern):
            holes = tuple(ast.unparse(piece) for piece in pieces if not isinstance(piece, str))
            yield Message(pattern, holes, file, line, shown)


def numbered(template):
    """The named fields of a template for `str.format` are holes too."""
    numbers = count()
    return re.sub(r"\{\w+\}", lambda _: f"{{{next(numbers)}}}", template)


def _texts(node, shown):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if _is_text(node):
        variants = _variants(node)
        yield from ((pieces, node.lineno, shown) for pieces in variants)
        for hole in dict.fromkeys(piece for pieces in variants for piece in pieces if not isinstance(piece, str)):
            yield from _texts(hole, False)
    elif isinstance(node, ast.Assign) and getattr(getattr(node.value, "func", None), "id", "") == "auto":
        yield [ast.unparse(node.targets[0]).lower()], node.lineno, False
    elif isinstance(node, ast.Call):
        yield from _call_texts(node, shown)
    else:
        passes_on = isinstance(node, ast.IfExp | ast.BoolOp)
        for child in ast.iter_child_nodes(node):
            yield from _texts(child, isinstance(node, ast.Raise) or (shown and passes_on))


def _call_texts(call, raised):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    if name in LOGGING and "log" in ast.unparse(call.func).lower():
        return
    words = {place: each.value for place, each in enumerate(call.args) if isinstance(each, ast.Constant)}
    if name == "count" and 1 in words:
        for noun in (words[1], words.get(2, f"{words[1]}s")):
            yield [call.args[0], f" {noun}"], call.lineno, False
    if isinstance(words.get(PROPERTY_NAMES.get(name)), str):
        yield [call.func, f" {words[PROPERTY_NAMES[name]]}"], call.lineno, True
    yield from _texts(call.func, False)
    for place, argument in enumerate(call.args):
        yield from _texts(argument, (raised and name[:1].isupper()) or SHOWN_ARGUMENTS.get(name) == place)
    for keyword in call.keywords:
        yield from _texts(keyword.value, keyword.arg in SHOWN_KEYWORDS)


def _is_text(node):
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add) and any(map(_may_be_text, (node.left, node.right)))
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _may_be_text(node):
    return _is_text(node) or (isinstance(node, ast.IfExp) and any(map(_may_be_text, (node.body, node.orelse))))


def _variants(node):
    """Each way that it can read, as a list of words and of the expressions between them."""
    if not _may_be_text(node):
        return [[node]]
    if isinstance(node, ast.Constant):
        return [[node.value]]
    if isinstance(node, ast.IfExp):
        return _variants(node.body) + _variants(node.orelse)
    if isinstance(node, ast.BinOp):
        parts = [node.left, node.right]
    else:
        parts = [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
    ways = islice(product(*map(_variants, parts)), MOST_VARIANTS)
    return [[piece for part in way for piece in part] for way in ways]
