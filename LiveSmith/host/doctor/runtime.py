"""Whether this Live can run the script, and how well."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..library import SCRIPT_DIR, version_numbers
from .checks import Check

OLDEST_LIVE = "12.1"

_STANDARD = ("socket", "selectors", "threading", "subprocess", "json", "hashlib", "hmac", "zlib", "tempfile")
_VENDORED = ("h11", "urllib3", "certifi", "markdown_it")

_SLOW_TICK = 0.075
"""Seconds. A healthy Timer takes 34 ms at worst, and update_display alone takes 100."""


def check_live_version(version: str | None) -> Check:
    check = partial(Check, "Live")
    if version is None:
        return check(False, "Found no preferences of Live's, so it has not been started by this user.")
    if version_numbers(version) < version_numbers(OLDEST_LIVE):
        return check(False, f"This is Live {version}. Live Smith needs {OLDEST_LIVE} or later.")
    return check(True, f"Live {version}.")


def check_modules() -> Check:
    """Of the Python that runs this, so it says something only inside Live."""
    check = partial(Check, "Modules")
    if missing := [name for name in _STANDARD if not _imports(name)]:
        return check(False, f"This Live's Python lacks {', '.join(missing)}. Please report this.")
    if missing := [name for name in _VENDORED if not _imports(f"{SCRIPT_DIR.name}._vendor.{name}")]:
        return check(False, f"Could not import {', '.join(missing)}. Install again, then restart Live.")
    return check(True, "All there." if _imports("ssl") else "This Live has no ssl, so HTTPS goes through curl.")


def check_tick_rate(intervals: Sequence[float]) -> Check:
    """`intervals` are the seconds between recent ticks."""
    check = partial(Check, "Tick rate")
    if not intervals:
        return check(None, "Not measured yet.")
    median = sorted(intervals)[len(intervals) // 2]
    rate = f"A tick every {median * 1000:.0f} ms; the longest recent gap was {max(intervals) * 1000:.0f} ms."
    if median < _SLOW_TICK:
        return check(True, rate)
    return check(False, f"{rate} Close any dialog in Live, let an export finish, and bring Live to the front.")


def _imports(name: str) -> bool:
    try:
        __import__(name)
    except ImportError:
        return False
    return True
