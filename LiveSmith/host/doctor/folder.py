"""Whether the script is where Live looks for it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ... import __version__
from .. import library
from ..library import REMOTE_SCRIPTS, SCRIPT_DIR, SCRIPT_NAME, NoLibraryError, script_version
from .checks import Check

_folder = partial(Check, "Folder")


def check_installed(target: Path | None = None) -> Check:
    """As seen from outside Live. `target` is where the script should be, if not in the User Library."""
    try:
        target = target or library.usual_target()
        if version := script_version(target):
            if version == __version__:
                return _folder(True, f"Version {version} is in {target}.")
            return _folder(
                False,
                f"Version {version} is in {target}, and this command is {__version__}. "
                "Run the install command of the newer one, then restart Live.",
            )
        for inner in (*target.glob("*/"), *target.glob("*/*/")):
            if script_version(inner):
                return _folder(False, f"The script is nested too deep, in {inner}. It must be {target} itself.")
        for stray in _wrong_places(target):
            if script_version(stray):
                return _folder(False, f"The script is in {stray}. Move it to {target}, then restart Live.")
    except (NoLibraryError, OSError) as error:
        return _folder(False, str(error))
    return _folder(False, f"Live Smith is not in {target}. Run the install command, then restart Live.")


def check_running_folder(running: Path = SCRIPT_DIR) -> Check:
    """As seen from inside Live, which goes on running the code that it imported at start."""
    copies = {running: script_version(running)}
    if copies[running] is None:
        return _folder(False, f"{running} was moved or removed while Live ran. Install again, then restart Live.")
    # The demo runs from a checkout, which is no rival to an installed copy.
    if running.parent.name.endswith(REMOTE_SCRIPTS):
        with suppress(NoLibraryError, OSError):
            target = library.usual_target()
            copies[target] = script_version(target)
    for folder, version in copies.items():
        if version not in (None, __version__):
            advice = "Restart Live." if folder == running else f"Remove {running}, then restart Live."
            return _folder(False, f"Version {__version__} is running, but {version} is in {folder}. {advice}")
    if running.parent.name == "MIDI Remote Scripts":
        return _folder(None, f"Running from {running}, which an update of Live empties. The User Library is safer.")
    return _folder(True, f"Version {__version__} is running from {running}.")


def _wrong_places(target: Path) -> Iterator[Path]:
    """Where people put it: under another name, a level or two up, in a library since moved, or among preferences."""
    scripts = target.parent
    folders = [scripts, scripts.parent, *scripts.parent.glob("*Scripts"), scripts.parent.parent / REMOTE_SCRIPTS]
    folders += [default / REMOTE_SCRIPTS for default in library.default_libraries()]
    folders += [preferences.folder / "User Remote Scripts" for preferences in library.all_preferences()]
    for folder in folders:
        for candidate in folder.glob("[Ll]ive*[Ss]mith*"):
            yield from (candidate, candidate / SCRIPT_NAME)
