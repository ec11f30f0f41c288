"""The objects that scripts hold, and the path of each read, write and call from a wrapper to its node."""

from __future__ import annotations

import re
from collections.abc import Callable
from threading import get_ident
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .arguments import Mismatch, bind, converter, mismatch
from .node import Life, Node
from .versions import TAKE_KEYWORDS

if TYPE_CHECKING:
    from .world import World

_ONLY_READS = re.compile(
    r"get_|is_|has_|find_|guess_|available_|str_for_value|\w+_to_\w+_time|value_at_time|events_in_range"
    r"|automation_envelope|note_number_to_name|log$"
)
_SCALARS = {"float": float, "bool": bool}


class Wrapper:
    __slots__ = ("__weakref__", "_life")
    _life: Life

    def __init__(self) -> None:
        raise RuntimeError("This class cannot be instantiated from Python")

    def __eq__(self, other: object) -> bool:
        node = self._life.node
        if isinstance(other, Wrapper):
            return node == other._life.node
        return node is None and other is None

    def __hash__(self) -> int:
        return hash(self._life.address if hasattr(type(self), "_live_ptr") else self._life.node)

    def __bool__(self) -> bool:
        return self._life.node is not None


def wrap(value: Any) -> Any:
    if not isinstance(value, Node):
        return value
    if value.dead:
        return None
    if value.life is None:
        value.__dict__["life"] = Life(value)
    wrapper: Any = object.__new__(value.world.classes[value.live])
    wrapper._life = value.life
    return wrapper


def _node(wrapper: Wrapper, call: str) -> Node:
    node = wrapper._life.node
    if node is None:
        wrapper._life.world.admit(call)
        raise mismatch("None.None", (wrapper,))
    return node


def _member(node: Node, name: str, call: str) -> Any:
    try:
        return getattr(node, name)
    except AttributeError as error:
        raise node.world.missing(call) from error


def _following(wrapper: Wrapper, name: str, items: Any) -> Callable[[], Any]:
    world = wrapper._life.world
    revision = world.revision

    def current() -> Any:
        nonlocal items, revision
        if revision != world.revision or get_ident() != world.thread:
            world.admit(name)
            items, revision = getattr(_node(wrapper, name), name), world.revision
        return items

    return current


def _result(value: Any, result: Any) -> Any:
    if value is None or result is None:
        return wrap(value)
    if issubclass(result, int):
        return result.values[value]
    items = tuple(value)
    return result._over(lambda: items, wrap)


def reader(call: str, name: str, kind: str, result: Any) -> Callable[[Wrapper], Any]:
    """`result` is the enum or vector class of the value, if it has one."""
    scalar = _SCALARS.get(kind)
    follows = result is not None and result.__name__ == "Vector"

    def read(wrapper: Wrapper) -> Any:
        started = perf_counter()
        node = _node(wrapper, call)
        world = node.world
        world.enter(call)
        try:
            value = _member(node, name, call)
            if scalar and value is not None:
                return scalar(value)
            if follows:
                return result._over(_following(wrapper, name, value), wrap)
            return _result(value, result)
        finally:
            world.api_seconds += perf_counter() - started

    return read


def writer(call: str, name: str, kind: str) -> Callable[[Wrapper, Any], None]:
    def write(wrapper: Wrapper, value: Any) -> None:
        node = _node(wrapper, call)
        try:
            value = converter(kind)(value)
        except Mismatch:
            raise mismatch("None.None", (wrapper, value)) from None
        with node.world.writing(f"{call}="):
            declared = getattr(type(node), name, None)
            if declared.fset is None if isinstance(declared, property) else not hasattr(node, name):
                raise node.world.missing(f"{call}=")
            setattr(node, name, value)

    return write


def _invoke(world: World, call: str, run: Callable[[], Any], result: Any) -> Any:
    if _ONLY_READS.match(call.rpartition(".")[2]):
        started = perf_counter()
        world.enter(call)
        try:
            return _result(run(), result)
        finally:
            world.api_seconds += perf_counter() - started
    with world.writing(call):
        value = run()
    return _result(value, result)


def _bound(call: str, parameters: Any, positional: tuple[Any, ...], keywords: dict[str, Any], *owner: Any) -> list[Any]:
    try:
        if keywords and call not in TAKE_KEYWORDS:
            raise Mismatch
        return bind(parameters, positional, keywords)
    except Mismatch:
        raise mismatch(call, (*owner, *positional, *keywords.values())) from None


def method(call: str, name: str, parameters: Any, result: Any) -> Callable[..., Any]:
    def invoke(wrapper: Wrapper, /, *positional: Any, **keywords: Any) -> Any:
        node = _node(wrapper, call)
        arguments = _bound(call, parameters, positional, keywords, wrapper)
        return _invoke(node.world, call, lambda: _member(node, name, call)(*arguments), result)

    invoke.__name__ = name
    return invoke


def function(world: World, call: str, body: Callable[..., Any] | None, parameters: Any) -> Callable[..., Any]:
    def invoke(*positional: Any, **keywords: Any) -> Any:
        if body is None:
            raise world.missing(call)
        arguments = _bound(call, parameters, positional, keywords)
        return _invoke(world, call, lambda: body(world, *arguments), None)

    return invoke


def listener_method(call: str, name: str, verb: str) -> Callable[[Wrapper, Any], Any]:
    def invoke(wrapper: Wrapper, listener: Any, /) -> Any:
        world = _node(wrapper, call).world
        world.enter(call)
        if not callable(listener):
            raise mismatch(call, (wrapper, listener))
        return getattr(world.listeners, verb)(wrapper._life, name, listener)

    return invoke


def live_ptr(wrapper: Wrapper) -> int:
    _node(wrapper, "_live_ptr").world.enter("LomObject._live_ptr")
    return wrapper._life.address
