"""The top-level text values of a YAML header.

Headers are written by hand, and many are not quite YAML (`description: Use when: ...`), so a strict parser would refuse
files that other assistants take.
"""

import re
import textwrap

_ENTRY = re.compile(r"""^["']?([\w-]+)["']?[ \t]*[:\uff1a](.*(?:\n(?![\w"'-]+[ \t]*[:\uff1a]|#).*)*)""", re.MULTILINE)
_BLOCK = re.compile(r"[|>][-+\d]*[ \t]*(?:#.*)?(?:\n|$)")
_DOUBLE = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(?:#.*)?', re.DOTALL)
_SINGLE = re.compile(r"'((?:[^']|'')*)'\s*(?:#.*)?", re.DOTALL)
_CURLY = re.compile(r"[\u201c\u2018](.*)[\u201d\u2019]", re.DOTALL)
_ESCAPE = re.compile(r"\\(x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4}|\n[ \t]*|.)")


def values(header: str) -> dict[str, str]:
    """Each value on one line, by its key in lower case."""
    entries = _ENTRY.findall(textwrap.dedent(header))
    return {key.lower(): " ".join(_scalar(value.strip()).split()) for key, value in entries}


def _scalar(value: str) -> str:
    if block := _BLOCK.match(value):
        return value[block.end() :]
    if quoted := _DOUBLE.fullmatch(value):
        # JSON writers spell a character outside the first plane as two halves.
        return _ESCAPE.sub(_unescape, quoted[1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if quoted := _SINGLE.fullmatch(value):
        return quoted[1].replace("''", "'")
    if quoted := _CURLY.fullmatch(value):
        return quoted[1]
    return re.sub(r"(?:^|\s)#.*", "", value)


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] == "\n":
        return ""
    return chr(int(code[1:], 16)) if len(code) > 1 else " " if code in "nrt_NLP" else code
