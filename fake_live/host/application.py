"""Live's main thread: it calls the script, moves the Set on, and keeps the GIL in between."""

from __future__ import annotations

import os
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any, Literal, TypeVar

from ..lom import World
from ..sets import default_set, demo_set, load_als
from .heap import Heap
from .process import hold_gil
from .systems import Host

T = TypeVar("T")
Builder = Callable[[World], object]
SetFile = str | os.PathLike[str] | Builder | None
Pace = Literal["real", "fast", "wall"]

DISPLAY_PERIOD = 0.1
SET_CHANGE_GAP = 3.0
_ROUNDING = 1e-9


def builder_for(set_file: SetFile) -> Builder:
    if set_file is None:
        return default_set
    if callable(set_file):
        return set_file
    return demo_set if set_file == "demo" else load_als(Path(set_file))


class Slot:
    """One row of Live's Control Surface preferences, and the `c_instance` that the script in it is given."""

    def __init__(self, live: Application, number: int) -> None:
        self.surface: Any = None
        self._live, self._number = live, number

    def song(self) -> Any:
        self._live.world.notice_thread("c_instance.song")
        return self._live.world.song

    def log_message(self, message: str) -> None:
        self._live.log.append(message)

    def show_message(self, message: str) -> None:
        self._live.world.notice_thread("c_instance.show_message")
        self._live.messages.append(message)

    def handle(self) -> int:
        return self._number

    def instance_identifier(self) -> int:
        return self._number

    def request_rebuild_midi_map(self) -> None:
        """No MIDI port is connected, so there is no map to rebuild."""

    def send_midi(self, message: tuple[int, ...]) -> None:
        """No MIDI port is connected, so the message goes nowhere."""


class Application:
    def __init__(self, world: World, host: Host, pace: Pace, heap: Heap) -> None:
        self.world = world
        self.host = host
        self.pace = pace
        self.script: ModuleType | None = None
        self.slots: list[Slot] = []
        self.tick_times: list[float] = []
        """Seconds that each Timer or update_display callback took, less the time inside Live's API."""
        self.log = world.log
        """What Live would write to Log.txt."""
        self.messages: list[str] = []
        """What the status bar has shown."""
        self.errors = world.listeners.errors
        """Exceptions that escaped a callback or a listener. Live logs them and goes on."""
        self._heap = heap
        self._thread = threading.current_thread()
        self._display_due = DISPLAY_PERIOD
        self._woke = perf_counter()
        self._taken_by_threads = 0.0
        world.spend = hold_gil

    @property
    def song(self) -> Any:
        return self.world.song

    @property
    def listener_count(self) -> int:
        return self.world.listener_count

    def tick(self, n: int = 1) -> None:
        if threading.current_thread() is not self._thread:
            raise RuntimeError("Only the thread that launched Live can tick it. Run other code with live.beside().")
        for _ in range(n):
            self._wait(self.host.period)
            self._fire_timers()
            if (overdue := self.world.clock + _ROUNDING - self._display_due) >= 0:
                self._display_due += DISPLAY_PERIOD * (1 + overdue // DISPLAY_PERIOD)
                for slot in self.slots:
                    self.tick_times.append(self._call(slot.surface, "update_display"))

    def until(self, condition: Callable[[], T], timeout: float = 30) -> T:
        """Tick until `condition` gives something true, and return that. Another thread just waits for the ticks."""
        deadline = perf_counter() + timeout
        while not (outcome := condition()):
            if perf_counter() > deadline:
                raise TimeoutError("\n".join([f"Still waiting after {timeout:g} s. Live's log ends:", *self.log[-5:]]))
            if threading.current_thread() is self._thread:
                self.tick()
            else:
                time.sleep(self.host.period)
        return outcome

    def beside(self, function: Callable[[], T], timeout: float = 120) -> T:
        """Run blocking code, such as an ordinary HTTP client, on another thread while Live ticks."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(function())
            except BaseException as error:  # Raised again on Live's thread, with a test's failures among them.
                outcome.set_exception(error)

        threading.Thread(target=run, name="beside Live", daemon=True).start()
        self.until(outcome.done, timeout)
        return outcome.result()

    def stall(self, seconds: float) -> None:
        """Make no callback for so long, as under a dialog. Scripts read the real clock, so every pace waits."""
        hold_gil(seconds)
        self.world.advance(seconds)

    def kill_timer(self) -> None:
        """Stop every Timer behind the script's back, as an escaping exception does."""
        for timer in list(self.world.timers):
            timer.stop()

    def add_slot(self) -> Slot:
        """Choose the script in one more Control Surface slot."""
        slot = Slot(self, max((slot.handle() for slot in self.slots), default=0) + 1)
        self._connect(slot)
        self.slots.append(slot)
        self._introduce()
        return slot

    def remove_slot(self, slot: Slot) -> None:
        self.slots.remove(slot)
        self.world.application.control_surfaces = tuple(other.surface for other in self.slots)
        self._call(slot.surface, "disconnect")

    def open_set(self, set_file: SetFile = None, gap: float = SET_CHANGE_GAP) -> None:
        """Disconnect every slot, replace the Set, and connect them again `gap` seconds later. Modules stay."""
        build = builder_for(set_file)
        for slot in self.slots:
            self._call(slot.surface, "disconnect")
        try:
            self.world.open(build)
            self._heap.hide_all()
            if self.slots:
                self._wait(gap)
        finally:
            for slot in self.slots:
                self._connect(slot)
            self._introduce()

    def _connect(self, slot: Slot) -> None:
        if self.script is None:
            raise RuntimeError("Live was launched with no script to put in a slot.")
        self.world.initialising = True
        try:
            with self.world.callback():
                slot.surface = self.script.create_instance(slot)
        finally:
            self.world.initialising = False

    def _introduce(self) -> None:
        surfaces = self.world.application.control_surfaces = tuple(slot.surface for slot in self.slots)
        for slot in self.slots:
            self._call(slot.surface, "connect_script_instances", surfaces)
            for name in "can_lock_to_devices", "suggest_input_port", "suggest_output_port", "refresh_state":
                self._call(slot.surface, name)
            self._call(slot.surface, "build_midi_map", slot.handle())

    def _wait(self, seconds: float) -> None:
        self._heap.hide_new()
        if self.pace != "fast":
            self._taken_by_threads = hold_gil(seconds)
        woke, self._woke = self._woke, perf_counter()
        self.world.advance(self._woke - woke if self.pace == "wall" else seconds)

    def _fire_timers(self) -> None:
        for timer in list(self.world.timers):
            if self.world.clock - timer.started + _ROUNDING >= timer.interval / 1000:
                timer.started = self.world.clock
                self.tick_times.append(self._call(timer, "fire"))

    def _call(self, target: object, name: str, *arguments: object) -> float:
        """One callback. Its time includes any for which a starved worker kept Live's thread from starting it."""
        delay, self._taken_by_threads = self._taken_by_threads, 0.0
        with self.world.callback():
            in_api, start = self.world.api_seconds, perf_counter()
            try:
                getattr(target, name)(*arguments)
            except Exception as error:
                self.errors.append(error)
                self.log.append(f"RemoteScriptError: {traceback.format_exc()}")
            spent = perf_counter() - start - (self.world.api_seconds - in_api)
        return delay + max(spent, 0.0)
