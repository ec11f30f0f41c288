"""Live.Base.Timer. The host decides when one is due."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .arguments import checked

if TYPE_CHECKING:
    from .world import World


@dataclass(eq=False)
class Alarm:
    """The host's side of a Timer, listed in `world.timers` while it runs."""

    world: World
    callback: Callable[[], object]
    interval: int
    """In milliseconds."""
    repeat: bool
    started: float = 0.0
    """The world's clock when it was last started."""

    def stop(self) -> None:
        self.world.timers = [alarm for alarm in self.world.timers if alarm is not self]

    def fire(self) -> None:
        """An exception stops the Timer for good, and is passed on for the host to log."""
        if self not in self.world.timers:
            return
        if not self.repeat:
            self.stop()
        try:
            with self.world.callback():
                self.callback()
        except Exception:
            self.stop()
            raise


def timer_class(world: World) -> type:
    class Timer:
        __module__ = "Base"

        def __init__(self, callback: Callable[[], object], interval: int, repeat: bool = False, start: bool = False):
            self._alarm = Alarm(world, callback, *checked("Timer.__init__", "int bool", interval, repeat))
            if start:
                self.start()

        def __del__(self) -> None:
            # The C++ timer goes with its Python object, so a script must keep a reference.
            if hasattr(self, "_alarm"):
                self._alarm.stop()

        @property
        def running(self) -> bool:
            world.admit("Timer.running")
            return self._alarm in world.timers

        def start(self) -> None:
            if not self.running:
                self._alarm.started = world.clock
                world.timers = [*world.timers, self._alarm]

        def stop(self) -> None:
            world.admit("Timer.stop")
            self._alarm.stop()

        def restart(self) -> None:
            self.stop()
            self.start()

    return Timer
