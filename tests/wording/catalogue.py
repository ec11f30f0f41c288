"""The Chinese for what Python writes, held against the source."""

import json
import re
from functools import cache

from tests.wording.source import PRODUCT, messages, numbered

FOLDER = PRODUCT / "window" / "words" / "zh" / "python"
HOLE = re.compile(r"\{(\d+)(?: (?:number|phrase|heading|sentence))?\}")
FOR_MODELS = (
    "agent/plans/sources.py",
    "agent/toolbox.py",
    "agent/tools/suggest_brief.py",
    "api/mcp/",
    "edits/action.py",
    "edits/arguments.py",
    "host/library.py",
    "host/probes/",
    "liveset/",
    "music/notes.py",
    "music/pads.py",
    "music/score.py",
)
"""Their errors are for a model, an MCP client, a terminal or a bug report, and may stay English."""
LONGEST_FILL = 5
"""Words that an entry may put in a hole of the source, as "New audio track {0}" does in "New {0} track {1}"."""


@cache
def entries(kind):
    return json.loads((FOLDER / f"{kind}.json").read_text(encoding="utf-8"))


@cache
def every_entry():
    return {english for kind in ("sentences", "headings", "phrases") for english in entries(kind)}


@cache
def source():
    return list(messages())


def sentences_of(pattern):
    """Its sentences, without those that are only a hole. The window translates these one by one."""
    bare = re.sub(r"^\{0\} (?=[A-Z(])|(?<=\.)( ?\{\d+\})+$", "", pattern)
    return [numbered(each) for each in re.split(r"(?<=[.?!]) (?=[A-Z{])|\n", bare) if re.search("[A-Za-z]", each)]


def fills_in(english, pattern):
    """Whether the entry is the pattern, with a few words in some of its holes."""
    pieces = HOLE.split(pattern)[::2]
    if not all(piece in english for piece in pieces):
        return False
    match = re.fullmatch("(.*?)".join(map(re.escape, pieces)), english)
    return bool(match) and all(len(HOLE.sub("", fill).split()) <= LONGEST_FILL for fill in match.groups())


def missing(everything=False):
    """Messages that a user can meet and that have no entry."""
    known = every_entry()

    def has_entry(pattern):
        return pattern in known or any(fills_in(english, pattern) for english in known)

    def wanted(message):
        return (message.shown and not message.file.startswith(FOR_MODELS)) or (everything and " " in message.pattern)

    unknown = [message for message in source() if wanted(message) and message.pattern not in known]
    unknown = [message for message in unknown if re.search("[a-z]", message.pattern)]
    return [
        each for each in unknown if not has_entry(each.pattern) and not all(map(has_entry, sentences_of(each.pattern)))
    ]


def stale():
    """Entries that the source can no longer produce."""
    whole = {message.pattern for message in source()}
    patterns = whole | {each for pattern in whole for each in sentences_of(pattern)}
    long = [pattern for pattern in patterns if len(HOLE.sub("", pattern)) > 8]
    gone = [
        english
        for english in entries("sentences")
        if english not in patterns and not any(fills_in(english, pattern) for pattern in long)
    ]
    # Headings and phrases are often put together from names of kinds, fields and properties.
    words = _words(" ".join(whole))
    pieced = [english for kind in ("headings", "phrases") for english in entries(kind) if english not in whole]
    return gone + [english for english in pieced if not _words(english) <= words]


def _words(text):
    return {word.removesuffix("s") for word in re.findall("[a-z]+", text.lower())}
