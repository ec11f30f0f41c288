"""Listeners fire when the value they watch differs from the one last seen, so derived values notify too."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .errors import NotSimulated, require

if TYPE_CHECKING:
    from .node import Life

Listener = Callable[[], object]


@dataclass
class _Watch:
    seen: Any
    listeners: list[Listener] = field(default_factory=list)


class Listeners:
    def __init__(self) -> None:
        self.notifying = False
        self.errors: list[Exception] = []
        """What listeners raised. Live writes it to its log and carries on."""
        self._watches: dict[tuple[Life, str], _Watch] = {}

    def __len__(self) -> int:
        return sum(len(watch.listeners) for (life, _), watch in self._watches.items() if life.node is not None)

    def has(self, life: Life, name: str, listener: Listener) -> bool:
        return (life, name) in self._watches and listener in self._watches[life, name].listeners

    def add(self, life: Life, name: str, listener: Listener) -> None:
        require(not self.has(life, name, listener), "Listener already connected")
        self._watches.setdefault((life, name), _Watch(_look(life, name))).listeners.append(listener)

    def remove(self, life: Life, name: str, listener: Listener) -> None:
        require(self.has(life, name, listener), "Observer not connected")
        self._watches[life, name].listeners.remove(listener)
        if not self._watches[life, name].listeners:
            del self._watches[life, name]

    def notify(self, *, names: bool) -> None:
        for (life, name), watch in list(self._watches.items()):
            if life.node is None:
                del self._watches[life, name]
            elif (names or name != "name") and (value := _look(life, name)) is not watch.seen and value != watch.seen:
                watch.seen = value
                for listener in watch.listeners.copy():
                    self._call(listener)

    def _call(self, listener: Listener) -> None:
        self.notifying = True
        try:
            listener()
        except Exception as error:
            self.errors.append(error)
        finally:
            self.notifying = False


def _look(life: Life, name: str) -> Any:
    try:
        return getattr(life.node, name, None)
    except (RuntimeError, NotSimulated):
        return None
