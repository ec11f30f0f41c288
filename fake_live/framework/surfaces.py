"""Control surfaces and their parts: scheduling, ownership and messages, with no MIDI."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

_guarding: ContextVar[_Surface] = ContextVar("the surface whose component_guard is open")


class _Schedule:
    def __init__(self) -> None:
        self._displays = 0
        # Scripts schedule from their own threads and get away with it in Live; a deque allows the same.
        self._waiting: deque[tuple[int, Callable[[], object]]] = deque()

    def add_call(self, delay: int, call: Callable[[], object]) -> None:
        self._waiting.append((self._displays + delay, call))

    def run_due(self) -> None:
        self._displays += 1
        for _ in range(len(self._waiting)):
            due, call = self._waiting.popleft()
            if due <= self._displays:
                call()
            else:
                self._waiting.append((due, call))


class _Surface:
    def __init__(self, c_instance: Any = None, *_: object, **__: object) -> None:
        self._c_instance = c_instance
        self.__schedule = _Schedule()
        self.__parts: list[_Part] = []

    @property
    def _tasks(self) -> _Schedule:
        """Ableton's class owns this name too, so a script that takes it for itself fails here as well."""
        return self.__schedule

    def schedule_message(self, delay_in_ticks: int, callback: Callable[..., object], parameter: object = None) -> None:
        self._c_instance.song()  # The host notes a call from another thread.
        self.__schedule.add_call(delay_in_ticks, callback if parameter is None else partial(callback, parameter))

    def update_display(self) -> None:
        with self.component_guard():
            self.__schedule.run_due()

    @contextmanager
    def component_guard(self) -> Iterator[None]:
        token = _guarding.set(self)
        try:
            yield
        finally:
            _guarding.reset(token)

    def _register_part(self, part: _Part) -> None:
        self.__parts.append(part)

    def show_message(self, message: str) -> None:
        self._c_instance.show_message(message)

    def request_rebuild_midi_map(self) -> None:
        self._c_instance.request_rebuild_midi_map()

    def disconnect(self) -> None:
        self.__schedule = _Schedule()
        while self.__parts:
            self.__parts.pop().disconnect()

    def can_lock_to_devices(self) -> bool:
        return False

    def suggest_input_port(self) -> str:
        return ""

    suggest_output_port = suggest_input_port

    def refresh_state(self, *_: object) -> None:
        """Live calls these, and with no controller attached there is nothing to do."""

    build_midi_map = receive_midi = connect_script_instances = refresh_state


class LegacyControlSurface(_Surface):
    """`_Framework`'s, where the song and the application are methods."""

    def song(self) -> Any:
        return self._c_instance.song()

    def application(self) -> Any:
        return sys.modules["Live"].Application.get_application()

    def log_message(self, *message: object) -> None:
        self._c_instance.log_message(f"({type(self).__name__}) {' '.join(map(str, message))}")

    def set_highlighting_session_component(self, session: SessionComponent) -> None:
        self._highlighting_session_component = session


class ControlSurface(_Surface):
    """`ableton.v2`'s, where they are properties, and there is no log_message."""

    song = property(LegacyControlSurface.song)
    application = property(LegacyControlSurface.application)


class _Part:
    def __init__(self, *_: object, name: str = "", **__: object) -> None:
        surface = _guarding.get(None)
        if surface is None:
            raise RuntimeError(f"A {type(self).__name__} must be made inside its surface's component_guard().")
        self.name = name
        self.canonical_parent = surface
        surface._register_part(self)

    def disconnect(self) -> None:
        """Called when the surface that owns this part disconnects."""


class Component(_Part):
    application = property(LegacyControlSurface.application)

    @property
    def song(self) -> Any:
        return self.canonical_parent._c_instance.song()


class SessionComponent(_Part):
    """The coloured frame around some of the Session's slots."""

    def __init__(self, num_tracks: int = 0, num_scenes: int = 0, *_: object, name: str = "", **__: object) -> None:
        super().__init__(name=name)
        self._size, self._offsets = (num_tracks, num_scenes), (0, 0)

    def width(self) -> int:
        return self._size[0]

    def height(self) -> int:
        return self._size[1]

    def track_offset(self) -> int:
        return self._offsets[0]

    def scene_offset(self) -> int:
        return self._offsets[1]

    def set_offsets(self, track_offset: int, scene_offset: int) -> None:
        if min(track_offset, scene_offset) < 0:
            raise AssertionError("Offsets cannot be negative.")
        self._offsets = (track_offset, scene_offset)


class EncoderElement(_Part):
    """A knob. No MIDI arrives, so it turns only when a test calls `receive_value`."""

    def __init__(self, *message: object, name: str = "", **_: object) -> None:
        super().__init__(name=name)
        self._listeners: list[Callable[[int], object]] = []

    def add_value_listener(self, listener: Callable[[int], object]) -> None:
        self._listeners.append(listener)

    def remove_value_listener(self, listener: Callable[[int], object]) -> None:
        self._listeners.remove(listener)

    def receive_value(self, value: int) -> None:
        for listener in list(self._listeners):
            listener(value)

    def disconnect(self) -> None:
        self._listeners.clear()
