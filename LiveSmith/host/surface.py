"""The control surface that Live holds. Live before 12.1 loads this file too, so Python 3.7 must be able to run it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import Live


def live_version() -> tuple[int, int, int]:
    application = Live.Application.get_application()
    return application.get_major_version(), application.get_minor_version(), application.get_bugfix_version()


def start_failure(error: Exception) -> str:
    """Doctor looks for its first words in Live's log."""
    return f"Live Smith could not start ({error}). Install it again, or run `livesmith doctor`."


class Surface:
    """One for each Control Surface slot and each Set. With no callbacks it does nothing at all."""

    def __init__(
        self,
        c_instance: Any,
        on_display: Callable[[], None] | None = None,
        on_disconnect: Callable[[Surface], None] | None = None,
    ) -> None:
        self._c_instance = c_instance
        self._on_display = on_display
        self._on_disconnect = on_disconnect

    def song(self) -> Any:
        return self._c_instance.song()

    def announce(self, text: str) -> None:
        """In Live's status bar, and in its Log.txt."""
        self._c_instance.show_message(text)
        self._c_instance.log_message(text)

    def update_display(self) -> None:
        if self._on_display:
            self._on_display()

    def disconnect(self) -> None:
        if self._on_disconnect:
            self._on_disconnect(self)

    def can_lock_to_devices(self) -> bool:
        return False

    def suggest_input_port(self) -> str:
        return ""

    def _ignore(self, *_: object) -> None:
        """Live Smith uses no MIDI ports."""

    suggest_output_port = suggest_input_port
    build_midi_map = receive_midi = refresh_state = connect_script_instances = _ignore
