"""Where Live Smith keeps its files."""

import os
import sys
from pathlib import Path


def data_dir() -> Path:
    """The folder of settings, conversations and the log. It may not exist yet."""
    if chosen := os.environ.get("LIVESMITH_DATA"):
        return Path(chosen).expanduser()
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "Live Smith"
    if sys.platform == "win32":
        return roaming_dir() / "Live Smith"
    return Path.home() / ".local" / "share" / "live-smith"


def roaming_dir() -> Path:
    """Windows' %APPDATA%."""
    return Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")


def make_private(folder: Path) -> None:
    """Blocks. `mkdir` gives its mode to the last folder only, and any account could read those above it."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)
