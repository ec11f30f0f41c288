"""Opens the window in a browser. `webbrowser` may be missing in Live, and cannot ask for an app window."""

from __future__ import annotations

import html
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

WINDOW_SIZE = "420,640"

_FAILS_WITHIN = 1.0
"""Seconds after which a browser that is still running is taken to have opened."""

_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Brave Browser", "Chromium", "Vivaldi")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
    "Chromium/Application/chrome.exe",
)
_ON_PATH = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser")

_running: list[subprocess.Popen[bytes]] = []
"""Browsers outlive the call, and are reaped by a later one."""


def open_window(url: str) -> None:
    """Blocks for a second or two, so call it on a worker. Raises OSError with a sentence for the user."""
    if chosen := os.environ.get("BROWSER", "").strip():
        try:
            _start(_chosen_command(chosen, url))
        except (OSError, ValueError) as error:
            raise OSError(f"The command in BROWSER did not open the window: {error}") from error
        return
    if chromium := find_chromium():
        with suppress(OSError):
            _start(_app_command(chromium, url))
            return
    try:
        open_document(url)
    except OSError as error:
        raise OSError(f"No browser would open the window: {error}") from error


def open_page(url: str) -> None:
    """In the user's own browser, where they are signed in. Blocks, and raises OSError."""
    if os.environ.get("BROWSER", "").strip():
        open_window(url)
    else:
        open_document(url)


def open_document(target: str) -> None:
    """As a double click would, for a URL or an absolute path. No shell sees it."""
    if sys.platform == "win32":
        os.startfile(target)
    else:
        _start(["/usr/bin/open" if sys.platform == "darwin" else "xdg-open", target])


def find_chromium() -> Path | None:
    """The executable of a Chromium-family browser. Live's PATH is bare, so the usual places come first."""
    places: list[Path] = []
    if sys.platform == "darwin":
        folders = (Path("/Applications"), Path.home() / "Applications")
        places = [folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS for folder in folders]
    elif sys.platform == "win32":
        roots = [
            os.environ[name] for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA") if name in os.environ
        ]
        places = [Path(root, program) for program in _WINDOWS_PROGRAMS for root in roots]
    places += [Path(found) for name in _ON_PATH if (found := shutil.which(name))]
    return next((place for place in places if place.is_file()), None)


def launcher_html(url: str) -> str:
    """A page to keep on disk, which leads to the window."""
    address = html.escape(url)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="dark light">
<meta http-equiv="refresh" content="0; url={address}">
<title>Live Smith</title>
<p><a href="{address}">Open Live Smith</a>. Live must be running. Keep this file to yourself: it signs you in.</p>
</html>
"""


def _chosen_command(chosen: str, url: str) -> list[str]:
    # POSIX rules would eat the backslashes of a Windows path.
    words = shlex.split(chosen.replace("\\", "\\\\") if sys.platform == "win32" else chosen)
    return [word.replace("%s", url) for word in words] if "%s" in chosen else [*words, url]


def _app_command(chromium: Path, url: str) -> list[str]:
    arguments = [f"--app={url}", f"--window-size={WINDOW_SIZE}", "--no-first-run", "--no-default-browser-check"]
    if chromium.parent.name == "MacOS":
        # Started directly, the browser would be Live's child and would ask for permissions in Live's name.
        return ["/usr/bin/open", "-na", str(chromium.parents[2]), "--args", *arguments]
    return [str(chromium), *arguments]


def _start(command: list[str]) -> None:
    _running[:] = [browser for browser in _running if browser.poll() is None]
    browser = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        if status := browser.wait(_FAILS_WITHIN):
            raise OSError(f"{command[0]} ended with status {status}.")
    except subprocess.TimeoutExpired:
        _running.append(browser)
