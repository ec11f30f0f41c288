"""Live Smith, an AI production assistant that lives inside Ableton Live.

Live before 12.1 runs this file on Python 3.7, and drops a script whose import fails without a word.
"""

from __future__ import annotations

import atexit
from typing import Any

__version__ = "0.1.0"

_app: Any = None
"""Outlives a Set change, when Live makes a new surface but keeps the modules."""


def create_instance(c_instance: Any) -> object:
    from .host.surface import Surface, live_version, start_failure

    global _app  # noqa: PLW0603
    version = live_version()
    if version < (12, 1):
        problem = f"Live Smith needs Live 12.1 or later, and this is Live {version[0]}.{version[1]}."
    else:
        try:
            from .app import App

            if _app is None or _app.closed:
                _app = App()
            return _app.attach(c_instance)
        except ImportError as error:
            problem = start_failure(error)
    surface = Surface(c_instance)
    surface.announce(problem)
    return surface


@atexit.register
def shutdown() -> None:
    """Finish writing, and close every socket and worker."""
    if _app is not None:
        _app.close()
