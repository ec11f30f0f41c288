"""A check's result, and the report that is safe to paste into a bug."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ... import __version__

_LONGEST_DETAIL = 1500
_SHORTEST_SECRET = 4
"""Local servers take placeholder keys such as "x", and hiding every x would hide the report."""

_MARKS = {True: "ok  ", False: "FAIL", None: "note"}

# Logs can hold secrets that have since been replaced, and that the caller therefore cannot name.
_LOOKS_SECRET = (
    r"(?<=Bearer )\S+|(?<=token=)[\w-]+|(?<=ticket=)[\w-]+|(?<=key=)[\w-]+|(?<=://)[^/\s]+(?=@)|\bsk-[\w-]{8,}"
)


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool | None
    """None when it could not be checked, or is only worth knowing."""
    detail: str


def scrub(checks: Iterable[Check], secrets: Iterable[str]) -> list[Check]:
    """The same checks without secrets or the home folder, whose name is often the user's."""
    known = sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)
    hidden = re.compile("|".join([*map(re.escape, known), _LOOKS_SECRET]))
    parts = re.split(r"[\\/]+", str(Path.home()))
    home = re.compile(r"[\\/]+".join(map(re.escape, parts)) + r"(?!\w)", re.IGNORECASE)

    def clean(text: str) -> str:
        text = hidden.sub("[hidden]", text)
        return (home.sub("~", text) if any(parts) else text)[:_LONGEST_DETAIL]

    return [replace(check, detail=clean(check.detail)) for check in checks]


def report(checks: Iterable[Check], secrets: Iterable[str]) -> str:
    lines = [f"Live Smith {__version__}, Python {sys.version.split()[0]} on {sys.platform}"]
    lines += [
        f"{_MARKS[check.ok]} {check.name}: {check.detail}".replace("\n", "\n     ") for check in scrub(checks, secrets)
    ]
    return "\n".join(lines)
