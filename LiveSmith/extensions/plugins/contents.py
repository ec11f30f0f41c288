"""A package's files, in its ZIP or in its folder, and the JSON in them."""

import json
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from ...store.names import one_line
from ..connections import ServiceError
from ..mcp.rpc import Json

LARGEST_TEXT = 256 * 1024


class PluginError(ServiceError):
    """The message is for the user."""


class Contents(Protocol):
    """Paths start at the package's root, and have forward slashes."""

    def read(self, path: str) -> bytes:
        """At most a byte more than `LARGEST_TEXT`."""

    def is_file(self, path: str) -> bool: ...

    def children(self, path: str) -> list[str]:
        """Sorted. None if it is no folder."""


@dataclass(frozen=True)
class Folder:
    root: Path

    def read(self, path: str) -> bytes:
        try:
            with (self.root / path).open("rb") as file:
                return file.read(LARGEST_TEXT + 1)
        except OSError as error:
            raise PluginError(f"Could not read {path}: {error.strerror}.") from error

    def is_file(self, path: str) -> bool:
        return (self.root / path).is_file()

    def children(self, path: str) -> list[str]:
        return sorted(each.name for each in (self.root / path).glob("*"))


def read_json(contents: Contents, path: str) -> Json:
    if not contents.is_file(path):
        raise PluginError(f"{label(path)} is missing from the package.")
    data = contents.read(path)
    if len(data) > LARGEST_TEXT:
        raise PluginError(f"{path} can have at most {LARGEST_TEXT // 1024} kB.")
    try:
        value = json.loads(data)
        # An escape can spell half a character, which no file or page can hold.
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise PluginError(
            f"{path} is not valid JSON at line {error.lineno}, column {error.colno}. "
            "Look there for a comment, a curly quotation mark, or a comma too many or too few."
        ) from None
    except UnicodeError:
        raise PluginError(f"{path} is not Unicode text. Save it as UTF-8.") from None
    except (ValueError, RecursionError):
        raise PluginError(f"{path} is nested too deeply, or has a number that is too long.") from None
    if not isinstance(value, dict):
        raise PluginError(f"{path} should hold a JSON object.")
    return value


def inside(path: str) -> str:
    """A path that a manifest gives, from the package's root. The root itself is empty."""
    plain = posixpath.normpath(path.replace("\\", "/"))
    if re.match(r"[/~]|\.\.(/|$)|.*:", plain) or not plain.isprintable():
        raise PluginError(f"The path {label(path)} leaves the Plugin's folder.")
    return "" if plain == "." else plain


def line(value: Any, longest: int) -> str:
    """A stranger's words for the window."""
    text = str(value)[: 4 * longest] if type(value) in (str, int, float) else ""
    return one_line(text)[:longest]


def label(value: Any) -> str:
    return f'"{line(value, 120)}"'
