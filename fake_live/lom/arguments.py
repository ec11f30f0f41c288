"""Boost.Python's matching of arguments to a C++ signature."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from .errors import ArgumentError
from .surface import surface

Converter = Callable[[Any], Any]


class Mismatch(Exception):
    pass


def mismatch(call: str, arguments: Iterable[Any]) -> ArgumentError:
    given = ", ".join(type(argument).__name__ for argument in arguments)
    return ArgumentError(f"Python argument types in\n    {call}({given})\ndid not match C++ signature")


def _scalar(kind: type, *accepted: type) -> Converter:
    def convert(value: Any) -> Any:
        if not isinstance(value, accepted):
            raise Mismatch
        return kind(value)

    return convert


def _int(value: Any) -> int:
    if not isinstance(value, int):
        raise Mismatch
    if not -(2**31) <= value < 2**31:
        raise OverflowError("bad numeric conversion: overflow")
    return int(value)


def _str(value: Any) -> str:
    if not isinstance(value, str):
        raise Mismatch
    return str.encode(value).decode()  # Half a surrogate pair cannot cross into C++.


def _instance(names: list[str]) -> Converter:
    def convert(value: Any) -> Any:
        if not any(base.__name__ in names for base in type(value).__mro__):
            raise Mismatch
        if not hasattr(value, "_life"):
            return value
        if value._life.node is None:
            raise Mismatch
        return value._life.node

    return convert


_SCALARS = {"int": _int, "float": _scalar(float, int, float), "bool": _scalar(bool, int), "str": _str}


@cache
def converter(kind: str) -> Converter:
    if kind in ("Any", "object") or kind.startswith(("Iterable", "Callable")):
        return lambda value: value
    if kind.startswith("tuple"):
        return _scalar(tuple, tuple)
    names = kind.split(" | ")
    if "None" in names:
        inner = converter(kind.replace(" | None", ""))
        return lambda value: None if value is None else inner(value)
    if any(entry["base"] == "int" and path.endswith(f".{names[0]}") for path, entry in surface().items()):
        return _int
    return _SCALARS.get(names[0]) or _instance(names)


def checked(call: str, kinds: str, *values: Any) -> list[Any]:
    """For constructors and nested tuples, whose types are given as words."""
    try:
        return [converter(kind)(value) for kind, value in zip(kinds.split(), values, strict=True)]
    except (Mismatch, ValueError):
        raise mismatch(call, values) from None


def bind(parameters: list[list[Any]], positional: tuple[Any, ...], keywords: dict[str, Any]) -> list[Any]:
    if len(positional) > len(parameters):
        raise Mismatch
    bound = [converter(parameter[1])(value) for parameter, value in zip(parameters, positional, strict=False)]
    left = dict(keywords)
    for name, kind, *default in parameters[len(positional) :]:
        if name not in left and not default:
            raise Mismatch
        bound.append(converter(kind)(left.pop(name)) if name in left else default[0])
    if left:
        raise Mismatch
    return bound
