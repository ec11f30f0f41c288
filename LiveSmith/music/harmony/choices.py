"""Styles and techniques, chosen by name."""

import re
from collections.abc import Mapping
from typing import TypeVar

from ..notes import MusicError, quote

T = TypeVar("T")


def choose(name: str, choices: Mapping[str, T], what: str) -> T:
    """Case, spaces, hyphens and a plural do not matter: "Drop 2" is "drop-2"."""
    for choice, value in choices.items():
        if _bare(choice) == _bare(name):
            return value
    raise MusicError(f"{quote(name)} is not {what}. Use one of: {', '.join(choices)}.")


def _bare(name: str) -> str:
    return re.sub(r"[\W_]|s\b", "", name.lower())
