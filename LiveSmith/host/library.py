"""Live's own folders on this computer, and the copy of Live Smith among them."""

from __future__ import annotations

import html
import os
import re
from dataclasses import dataclass
from pathlib import Path

from .paths import roaming_dir

SCRIPT_NAME = "LiveSmith"
SCRIPT_DIR = Path(__file__).absolute().parents[1]
"""The copy that this code runs from."""
REMOTE_SCRIPTS = "Remote Scripts"
USER_LIBRARY = "User Library"

HOW_TO_SWITCH_ON = (
    "In Live's Settings, open the Tempo & MIDI page (Link, Tempo & MIDI in some versions), "
    f"and choose {SCRIPT_NAME} in a free Control Surface slot. Input and Output stay None."
)


class NoLibraryError(Exception):
    """Its text tells the user what to do."""


@dataclass(frozen=True)
class Preferences:
    """The folder that one version of Live keeps Library.cfg and Log.txt in."""

    version: str
    folder: Path


def version_numbers(version: str) -> tuple[int, ...]:
    """A beta counts as the release that it leads to."""
    return tuple(int(number) for number in re.findall(r"\d+", version.partition("b")[0]))


def all_preferences() -> list[Preferences]:
    """Newest version first. Every update leaves the folder of the version before it behind."""
    found = [
        Preferences(folder.name.removeprefix("Live "), folder / inside)
        for root, inside in ((Path.home() / "Library/Preferences", ""), (roaming_dir(), "Preferences"))
        for folder in root.glob("Ableton/Live [0-9]*")
    ]
    return sorted(found, key=lambda each: (version_numbers(each.version), "b" not in each.version), reverse=True)


def newest_version() -> str | None:
    return next((preferences.version for preferences in all_preferences()), None)


def usual_target() -> Path:
    return user_library() / REMOTE_SCRIPTS / SCRIPT_NAME


def user_library() -> Path:
    for preferences in all_preferences():
        if library := _library_named_in(preferences.folder / "Library.cfg"):
            if library.is_dir():
                return library
            # Live would never look in any other place, so none is tried.
            raise NoLibraryError(
                f"Live {preferences.version} keeps its User Library in {library}, which is not there. "
                "Connect its drive, or choose the folder again in Live's Settings, under Library."
            )
    for library in default_libraries():
        if library.is_dir():
            return library
    raise NoLibraryError(
        "Found no User Library. Start Live once, or look up its place in Live's Settings, under Library, "
        "and give that with --to."
    )


def default_libraries() -> list[Path]:
    home, one_drive = Path.home(), os.environ.get("ONEDRIVE")
    parents = [home / "Music", Path(one_drive or home / "OneDrive") / "Documents", home / "Documents"]
    return [parent / "Ableton" / USER_LIBRARY for parent in parents]


def script_version(folder: Path) -> str | None:
    """The version of the Live Smith in `folder`, or None if that is something else."""
    source = _read(folder / "__init__.py")
    version = re.search(r'^__version__ = "(.+)"', source, re.MULTILINE)
    return version[1] if version and "Live Smith" in source else None


def _library_named_in(config: Path) -> Path | None:
    # Inside Live there may be no XML parser.
    block = _read(config).partition("<UserLibrary>")[2].partition("</UserLibrary>")[0]
    pairs = re.findall(r"""<(ProjectPath|ProjectName)\s+Value=(["'])(.*?)\2""", block)
    values = {tag: html.unescape(value) for tag, _, value in reversed(pairs)}
    parent = values.get("ProjectPath")
    return Path(parent, values.get("ProjectName") or USER_LIBRARY) if parent else None


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return ""
