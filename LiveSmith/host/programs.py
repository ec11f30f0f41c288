"""Finds and starts other programs. Live is started from the Dock or the Start menu, so its PATH has almost nothing."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_IN_HOME = (
    ".local/bin",
    ".cargo/bin",
    ".volta/bin",
    ".bun/bin",
    ".deno/bin",
    ".docker/bin",
    ".nvm/versions/node/*/bin",
    ".local/share/fnm/aliases/default/bin",
    "Library/Application Support/fnm/aliases/default/bin",
    ".local/share/mise/shims",
    ".asdf/shims",
    ".pyenv/shims",
    "Library/Python/*/bin",
    "Library/pnpm",
    "scoop/shims",
    "AppData/Roaming/npm",
    "AppData/Local/Programs/Python/Python3*",
    "AppData/Local/Programs/Python/Python3*/Scripts",
    "AppData/Local/Microsoft/WinGet/Links",
)
_ON_UNIX = (
    "opt/homebrew/bin",
    "usr/local/bin",
    "opt/local/bin",
    "Library/Frameworks/Python.framework/Versions/3*/bin",
    "usr/bin",
    "bin",
)
_IN_PROGRAM_FILES = ("nodejs", "Python3*", "Python3*/Scripts", "Docker/Docker/resources/bin")
_HARMLESS = (
    *("HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG"),
    *("USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROCESSOR_ARCHITECTURE"),
)

APART: dict[str, Any] = {"start_new_session": True, "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}
"""For `Popen`: no console window, and a process group that `end_tree` can end."""


def search_path() -> str:
    """PATH, then the folders that installers use. It reads the disk."""
    given = [folder for folder in os.environ.get("PATH", "").split(os.pathsep) if Path(folder).is_absolute()]
    return os.pathsep.join(dict.fromkeys([*given, *map(str, _usual_folders())]))


def _usual_folders() -> Iterator[Path]:
    system = (os.environ.get("PROGRAMFILES", "C:/Program Files"), _IN_PROGRAM_FILES)
    for root, patterns in (Path.home(), _IN_HOME), system if sys.platform == "win32" else ("/", _ON_UNIX):
        for pattern in patterns:
            newest_first = sorted(Path(root).glob(pattern), key=_version, reverse=True)
            yield from newest_first


def _version(folder: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(folder))]


def plain_environment() -> dict[str, str]:
    """What a program needs in order to run, and none of the user's keys."""
    return {name: os.environ[name] for name in _HARMLESS if name in os.environ} | {"PATH": search_path()}


def end_tree(pid: int, gently: bool = False) -> None:
    """End a process that was started `APART`, with all that it started. It does not wait."""
    with suppress(OSError):
        if sys.platform == "win32":
            quiet = subprocess.DEVNULL
            command = ["taskkill", "/T", "/PID", str(pid), *([] if gently else ["/F"])]
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, **APART)
        else:
            os.killpg(pid, signal.SIGTERM if gently else signal.SIGKILL)
