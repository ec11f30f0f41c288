"""The last error in our log and in Live's."""

from __future__ import annotations

import re
import time
from datetime import datetime
from functools import partial
from pathlib import Path

from ..library import SCRIPT_NAME, all_preferences
from .checks import Check

_TAIL = 512 * 1024
"""Bytes read from a log's end. Live's grows without limit."""
_LINES_SHOWN = 6
_RECENT = 24 * 3600
"""Seconds after which an error is history, not a failed check."""


def check_own_log(log: Path) -> Check:
    check = partial(Check, "Log")
    try:
        text = _tail(log)
    except FileNotFoundError:
        return check(None, f"There is no {log} yet, so the script has never started here.")
    except OSError as error:
        return check(False, str(error))
    errors = re.findall(r"(?m)^(\d{4}-\S+) ERROR (.*)((?:\n(?!\d{4}-\d\d-).*)*)", text)
    if not errors:
        return check(True, f"No errors in {log}.")
    when, headline, rest = errors[-1]
    return check(False if _is_recent(when) else None, f"{when} {headline}\n{_ending(rest)}".strip())


def check_live_log(live_version: str | None = None) -> Check:
    """A script whose import fails is silently missing from Live's list, and only Log.txt says why."""
    check = partial(Check, "Live's log")
    running_first = sorted(all_preferences(), key=lambda each: each.version != live_version)
    log = next((log for each in running_first if (log := each.folder / "Log.txt").is_file()), None)
    if log is None:
        return check(None, "Found no Log.txt.")
    try:
        last_run = _tail(log).rpartition("Started: Live")[2]
    except OSError as error:
        return check(None, str(error))
    errors = "\n".join(re.findall(r"RemoteScriptError: ?(.*)", last_run)).split("Traceback (most recent call last):")
    # create_instance reports a failed import itself, before our own log is open.
    refusals = re.findall(r"Live Smith could not start.*", last_run)
    if ours := [error for error in errors if SCRIPT_NAME in error] + refusals:
        return check(False, f"{log} has this error:\n{_ending(ours[-1])}")
    return check(True, f"No errors of ours in {log}.")


def _tail(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL))
        return file.read().decode("utf-8", "replace").replace("\r", "")


def _ending(traceback: str) -> str:
    return "\n".join([line for line in traceback.splitlines() if line.strip()][-_LINES_SHOWN:])


def _is_recent(when: str) -> bool:
    try:
        return time.time() - datetime.fromisoformat(when).timestamp() < _RECENT
    except ValueError:
        return True
