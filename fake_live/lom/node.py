"""The state behind a Live object: a tree whose assignments are undoable and whose pruned branches die."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from inspect import get_annotations
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from .errors import within
from .values import f32

if TYPE_CHECKING:
    from .world import World

T = TypeVar("T")


class Node:
    """Annotated attributes are the state. They are replaced, never changed in place, so the history can keep them.

    A script reaches an attribute only if the Live class named by `live` has one of that name.
    """

    live = "LomObject.LomObject"
    transient: ClassVar[tuple[str, ...]] = ()
    """Not saved with the Set, so neither copied nor undone."""
    unrecorded: ClassVar[tuple[str, ...]] = ()
    """Saved with the Set, but not undone."""
    limits: ClassVar[dict[str, tuple[float, float]]] = {}
    """Numbers that are refused outside a range, and kept as float32."""

    world: World
    parent: Any
    dead = False
    lasting = True
    """False for what each read makes anew."""
    life: Life | None = None

    def __init__(self, parent: Any, **state: Any) -> None:
        self.__dict__.update(state, parent=parent, world=parent.world)
        self.ask_to_hide()

    def ask_to_hide(self) -> None:
        if self.lasting:
            self.world.unhidden.append(self)

    def __init_subclass__(cls) -> None:
        for group in ("transient", "unrecorded"):
            setattr(cls, group, tuple({name for base in cls.__mro__ for name in vars(base).get(group, ())}))
        cls.limits = {name: span for base in cls.__mro__ for name, span in vars(base).get("limits", {}).items()}

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.limits and value is not None and not self.world.building:
            within(value, *self.limits[name], f"Invalid {name}")
            value = f32(value) if isinstance(value, float) else value
        if self.world.building or isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        else:
            self._record(name, value)
            self.put(name, value)

    def _record(self, name: str, value: Any) -> None:
        if name not in self.transient and name not in self.unrecorded:
            self.world.history.record(self, name, getattr(self, name, None), value)

    def put(self, name: str, value: Any) -> None:
        """Assign behind the history's back."""
        self.world.revision += 1
        if name != "parent" and name not in self.transient:
            self.world.moved.update((id(node), node) for node in _changed(self.__dict__.get(name), value))
        self.__dict__[name] = value

    def settle(self, **state: Any) -> None:
        """An edit that the history takes now, and that reads back on the next tick."""
        for name, value in state.items():
            self._record(name, value)
            self.world.settling.append((self, name, value))

    def write_parameter(self, name: str, value: Any) -> None:
        with self.world.history.parameter_write():
            setattr(self, name, value)

    @property
    def canonical_parent(self) -> Any:
        return self.parent

    def saved(self) -> dict[str, Any]:
        return {name: getattr(self, name, None) for name in _fields(type(self))}  # type: ignore[arg-type]

    def walk(self) -> Iterator[Node]:
        """This node and all that it owns, leaving lazy children unmade."""
        yield self
        owned = {id(node): node for value in self.__dict__.values() for node in nodes_in(value) if node.parent is self}
        for node in owned.values():
            yield from node.walk()

    def place(self) -> tuple[str, int] | None:
        """Where the parent keeps this node, if it still does."""
        for name, value in vars(self.parent).items():
            if name not in self.parent.transient:
                for index, node in enumerate(nodes_in(value)):
                    if node is self:
                        return name, index
        return None

    def copy(self, parent: Node, **changes: Any) -> Self:
        """References between the copied nodes lead to the copies; those to the rest of the Set stay."""
        twins: dict[int, Node] = {}
        for node in self.walk():
            twin = twins[id(node)] = object.__new__(type(node))
            skipped = (*node.transient, "life", "dead")
            twin.__dict__.update((name, value) for name, value in vars(node).items() if name not in skipped)
        for twin in twins.values():
            twin.ask_to_hide()
            for name, value in vars(twin).items():
                if isinstance(value, Node):
                    twin.__dict__[name] = twins.get(id(value), value)
                elif nodes := nodes_in(value):
                    twin.__dict__[name] = tuple(twins.get(id(node), node) for node in nodes)
        twins[id(self)].__dict__.update(changes, parent=parent)
        return twins[id(self)]  # type: ignore[return-value]

    def renew(self) -> None:
        """Kill the wrappers that scripts hold. Later ones get a new object, perhaps at an old address."""
        if life := self.__dict__.pop("life", None):
            life.node = None
            self.world.free_addresses.append(life.address)

    def undone(self, name: str) -> None:
        """Called when undo or redo has changed this attribute."""

    def set_dead(self, dead: bool) -> None:
        for node in self.walk():
            node.__dict__["dead"] = dead
            node.renew()


class Life:
    """One stretch of a node's existence, shared by its wrappers."""

    __slots__ = ("address", "node", "world")

    def __init__(self, node: Node) -> None:
        self.node: Node | None = node
        self.world = world = node.world
        node.ask_to_hide()
        self.address = world.free_addresses.pop() if world.free_addresses else next(world.new_addresses)


@cache
def _fields(cls: type[Node]) -> tuple[str, ...]:
    names: list[str] = []
    for base in cls.__mro__[: cls.__mro__.index(Node)]:
        names += (name for name, kind in get_annotations(base).items() if "ClassVar" not in str(kind))
        names += (name for name, value in vars(base).items() if isinstance(value, cached_property))
    return tuple(name for name in dict.fromkeys(names) if name not in (*cls.transient, "parent", "live"))


def nodes_in(value: Any) -> tuple[Node, ...]:
    if isinstance(value, Node):
        return (value,)
    return value if type(value) is tuple and value and isinstance(value[0], Node) else ()


def _changed(old: Any, new: Any) -> list[Node]:
    before, after = ({id(node): node for node in nodes_in(value)} for value in (old, new))
    return [node for key, node in (before | after).items() if key not in before or key not in after]


def plain(value: Any, owner: Node | None = None) -> Any:
    """Comparable data: what a node owns is spelled out, and what it only refers to becomes a path."""
    if isinstance(value, Node):
        if owner is None or value.parent is owner:
            return {name: plain(item, value) for name, item in value.saved().items()}
        return None if value.dead else _path(value)
    return [plain(node, owner) for node in value] if nodes_in(value) else value


def _path(node: Node) -> str:
    place = node.place() if isinstance(node.parent, Node) else None
    return f"{_path(node.parent)}/{place[0]}[{place[1]}]" if place else ""


def alive(node: T) -> T | None:
    return None if getattr(node, "dead", True) else node


def ranges(**spans: tuple[float, float]) -> dict[str, tuple[float, float]]:
    return spans


def ranged(field: str, low: float, high: float, message: str) -> Any:
    """A property that keeps a number in `field`, a float as float32, and refuses one out of range."""

    def write(node: Node, value: float) -> None:
        within(value, low, high, message)
        setattr(node, field, f32(value) if isinstance(value, float) else value)

    return property(attrgetter(field), write)


def late(field: str) -> Any:
    """A property whose writes read back on the next tick."""
    return property(attrgetter(field), lambda node, value: node.settle(**{field: value}))


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    return tuple(other for other in items if other is not item)


def inserted(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    return (*items[:index], *new, *items[index:])
