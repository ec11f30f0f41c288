"""Names from users, models and packages, made fit for a file or for a line of the window."""

import re

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
_LONGEST_STEM = 160
"""Bytes, which leaves room for a number, the suffix and Live's .asd."""


def one_line(text: str) -> str:
    """With nothing in it that is unseen, or that reverses the writing's direction."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def shortened(line: str, most: int) -> str:
    """Cut after a word, unless that loses half of it, as in a language without spaces."""
    if len(line) <= most:
        return line
    words = line[:most].rpartition(" ")[0]
    return f"{(words if len(words) > most // 2 else line[: most - 1]).rstrip(' ,;:')}…"


def stem_of(name: str) -> str:
    """Without its extension. A full stop in "Take no. 2" or "Mix 1.2" begins none."""
    return re.sub(r"(?<=.)\.[A-Za-z][A-Za-z0-9]{0,7}$", "", name)


def file_stem(text: str) -> str:
    """Safe on every system. It is empty if nothing is left."""
    safe = _UNSAFE.sub("_", text).encode("utf-8", "ignore")[:_LONGEST_STEM].decode("utf-8", "ignore").strip(". ")
    return f"_{safe}" if _RESERVED.match(safe) else safe
