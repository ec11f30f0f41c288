"""The tick: Live's Timer drives it, and `update_display` stands in and restarts the Timer if it dies."""

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any

import Live

PERIOD_MS = 10
MISSED_DISPLAYS = 2
"""Calls of `update_display`, 100 ms apart, with no tick between them before the Timer counts as dead."""


class Ticker:
    def __init__(self, tick: Callable[[], None], on_error: Callable[[str, Exception], None]) -> None:
        self.gaps: deque[float] = deque(maxlen=200)
        """Seconds between the latest ticks."""
        self._tick = tick
        self._on_error = on_error
        self._timer: Any = None
        self._last = perf_counter()
        self._displays = 0
        self._inside = self._wanted = False

    def start(self) -> None:
        self.stop()
        self._timer = Live.Base.Timer(callback=self._fire, interval=PERIOD_MS, repeat=True, start=True)
        self._wanted = True

    def stop(self) -> None:
        """The Timer is kept, since this may run inside its own callback."""
        self._wanted = False
        if self._timer is not None:
            self._timer.stop()

    def watch(self) -> None:
        self._displays += 1
        if self._wanted and not self._inside and (self._displays > MISSED_DISPLAYS or not self._timer.running):
            self.guarded(self.start)
            self._fire()

    def guarded(self, call: Callable[[], None]) -> None:
        """The one catch-all: an exception that reached Live would stop the Timer for good."""
        try:
            call()
        except Exception as error:
            self._on_error("tick", error)

    def _fire(self) -> None:
        # Live can call back while one of its own calls shows a dialog.
        if self._inside:
            return
        now = perf_counter()
        self.gaps.append(now - self._last)
        self._last, self._displays, self._inside = now, 0, True
        try:
            self.guarded(self._tick)
        finally:
            self._inside = False
