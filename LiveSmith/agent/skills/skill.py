"""A Skill, and how a SKILL.md file becomes one."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ...documents.formats import encoding_of
from ...workshop import Refusal
from . import front_matter

LARGEST_FILE = 256 * 1024
LONGEST_BODY = 64_000
LONGEST_HEADER = 8_000
LONGEST_DESCRIPTION = 1024
LONGEST_ID = 64
_OPENING = re.compile(r"\s*---+[ \t]*\n")
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Skill:
    id: str
    """A Plugin's is PLUGIN:NAME."""
    description: str
    body: str
    source: Literal["built_in", "user", "plugin"] = "user"
    package: str = ""
    """The name of the Plugin that it comes from."""
    available: bool = True
    """A disabled Plugin's is listed, but never sent."""


def read_skill(data: bytes, fallback_name: str = "") -> Skill:
    """`fallback_name` serves if the file names nothing. A Refusal says what is wrong with the file."""
    header, body = _split(_text(data))
    fields = front_matter.values(header)
    if not body:
        raise Refusal("The Skill has no instructions below its front matter.")
    if len(body) > LONGEST_BODY:
        raise Refusal(f"A Skill's instructions can have at most {LONGEST_BODY:,} characters.")
    name = unicodedata.normalize("NFKC", fields.get("name") or fallback_name)
    skill_id = "-".join(re.findall(r"[^\W_]+", name.lower()))
    if not 0 < len(skill_id) <= LONGEST_ID:
        raise Refusal(f'The front matter needs a name of at most {LONGEST_ID} characters, as in "name: my-skill".')
    return Skill(skill_id, fields.get("description", "")[:LONGEST_DESCRIPTION], body)


def _text(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise Refusal(f"A Skill's file can have at most {LARGEST_FILE // 1024} kB.")
    if data.startswith(b"{\\rtf"):
        raise Refusal("The file is rich text. Save it as plain text: in TextEdit, Format > Make Plain Text.")
    if data.startswith(b"PK\x03\x04"):
        raise Refusal("The file is a ZIP. Unpack it and import its SKILL.md, or install it as a Plugin.")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal("The file is not UTF-8 or UTF-16 text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _split(text: str) -> tuple[str, str]:
    if not (opening := _OPENING.match(text)):
        raise Refusal('A Skill begins with front matter: a line "---", then "name: my-skill", then "---" again.')
    if not (closing := _CLOSING.search(text, opening.end())):
        raise Refusal('The front matter has no end. Put a line "---" below it.')
    if closing.start() > LONGEST_HEADER:
        raise Refusal(f"The front matter can have at most {LONGEST_HEADER:,} characters.")
    return text[opening.end() : closing.start()].replace("\u00a0", " "), text[closing.end() :].strip()
