"""What crosses the API by value: float32, enums and vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from struct import Struct
from typing import Any, ClassVar, Self, TypeVar

T = TypeVar("T")
_FLOAT32 = Struct("f")

PROVIDED: dict[str, Any] = {}


def provides(path: str) -> Callable[[T], T]:
    """Put a value class, or a function whose first argument is the World, into the `Live` module."""

    def register(thing: T) -> T:
        PROVIDED[path] = thing
        return thing

    return register


def f32(value: float) -> float:
    rounded: float = _FLOAT32.unpack(_FLOAT32.pack(value))[0]
    return rounded


class BoostEnum(int):
    """An int that prints as its name."""

    names: ClassVar[dict[str, BoostEnum]]
    values: ClassVar[dict[int, BoostEnum]]
    name: str

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{type(self).__module__}.{type(self).__qualname__}.{self.name}"


class Vector:
    """Not a list: no `index`, no `+`, no equality. A property's vector follows the Set as it changes."""

    __slots__ = ("_items", "_wrap")
    _items: Callable[[], Any]
    _wrap: Callable[[Any], Any]

    def __init__(self) -> None:
        raise RuntimeError("This class cannot be instantiated from Python")

    @classmethod
    def _over(cls, items: Callable[[], Any], wrap: Callable[[Any], Any]) -> Self:
        vector = object.__new__(cls)
        vector._items, vector._wrap = items, wrap
        return vector

    def __len__(self) -> int:
        return len(self._items())

    def __getitem__(self, index: int | slice) -> Any:
        items = self._items()
        if isinstance(index, slice):
            part = list(items[index])
            return self._over(lambda: part, self._wrap)
        if not isinstance(index, int):
            raise TypeError("Invalid index type")
        if not -len(items) <= index < len(items):
            raise IndexError("Index out of range")
        return self._wrap(items[index])

    def __iter__(self) -> Iterator[Any]:
        index = 0
        while index < len(items := self._items()):
            yield self._wrap(items[index])
            index += 1


class GrowingVector(Vector):
    """The typed vectors. Adding to one changes the script's copy, never the Set."""

    __slots__ = ()

    def __init__(self) -> None:
        if type(self).__module__ != "Base":
            super().__init__()
        self._items, self._wrap = tuple, lambda item: item

    def append(self, value: Any) -> None:
        self.extend((value,))

    def extend(self, values: Iterable[Any]) -> None:
        items = [*self._items(), *values]
        self._items = lambda: items
