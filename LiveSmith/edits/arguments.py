"""A dataclass's fields as the arguments of a tool or action: its parser, its JSON Schema and its signature.

Field types are str, Text, int, float, bool, a Literal of strings, list[str], list[Json] and Values, any of them
optional. Models and forms often send a number as text or a lone value for a list, so those are accepted.
"""

import json
import math
import types
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from ..liveset.nodes import SetError
from ..music.notes import quote

T = TypeVar("T")
Json = dict[str, Any]
Value = str | float | bool
Text = Annotated[str, "multiline"]
Values = Annotated[dict[str, Value], "rest"]
"""Collects the keys that no other field claims."""

LONGEST_LINE = 1000
MOST_ITEMS = 500
_TRUTH = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}
_JSON_TYPES: dict[object, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}


def parse(cls: type[T], given: Mapping[str, Any]) -> T:
    known = {field.name: field for field in _fields(cls) if field.type != Values}
    rest = next((field.name for field in _fields(cls) if field.type == Values), None)
    arguments: Json = {}
    extra: Json = {}
    for key, value in given.items():
        if value is None:
            continue
        if key in known:
            arguments[key] = _coerce(_required(known[key].type), value, key)
        elif rest is None:
            raise SetError(f"There is no argument {quote(key)}. It takes: {signature(cls) or 'nothing'}.")
        else:
            extra.update(value if isinstance(value, dict) else {key: value})
    if missing := [name for name, field in known.items() if _needed(field) and name not in arguments]:
        raise SetError(f"{' and '.join(missing)} must be given. It takes: {signature(cls)}.")
    if rest:
        _check_count(extra, "the values")
        arguments[rest] = {key: _coerce(Value, value, key) for key, value in extra.items()}
    return cls(**arguments)


def schema(cls: type) -> Json:
    named = [field for field in _fields(cls) if field.type != Values]
    result: Json = {"type": "object", "properties": {field.name: _schema(_required(field.type)) for field in named}}
    if required := [field.name for field in named if _needed(field)]:
        result["required"] = required
    if len(named) < len(_fields(cls)):
        result["additionalProperties"] = {"type": "string"}
    return result


def signature(cls: type) -> str:
    return ", ".join(_word(field) for field in _fields(cls))


def truth(value: object) -> bool:
    try:
        return _TRUTH[str(value).strip().lower()]
    except KeyError:
        raise SetError(f"{quote(value)} should be true or false.") from None


def number(value: object) -> float:
    try:
        result = float(str(value).replace("\u2212", "-"))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise SetError(f"{quote(value)} should be a number.")
    return result


def load_json(text: str) -> Any:
    """Raw line breaks inside strings are let through, since notes are written on several lines."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise SetError(f"The arguments are not valid JSON: {error}. Send the call again.") from None


def _fields(cls: Any) -> tuple[Field[Any], ...]:
    return fields(cls)


def _needed(field: Field[Any]) -> bool:
    return field.default is MISSING and field.default_factory is MISSING


def _required(kind: Any) -> Any:
    options = get_args(kind) if get_origin(kind) in (Union, types.UnionType) else ()
    return options[0] if len(options) == 2 and options[1] is type(None) else kind


def _coerce(kind: Any, value: Any, name: str) -> Any:
    if get_origin(kind) is list:
        return _list(get_args(kind)[0], value, name)
    if kind == Json:
        value = load_json(value) if isinstance(value, str) else value
        if not isinstance(value, dict):
            raise SetError(f"Each of {name} should be a JSON object.")
        return value
    if kind == Text and isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if not isinstance(value, str | int | float):
        raise SetError(f"{name} should be a single value{', written as text' if kind == Text else ''}.")
    if kind != Text and len(str(value)) > LONGEST_LINE:
        raise SetError(f"{name} is longer than {LONGEST_LINE} characters.")
    if isinstance(value, str) and ("\0" in value or value.encode("utf-8", "replace").decode() != value):
        raise SetError(f"{name} holds a character that is not text.")
    return _scalar(kind, value, name)


def _scalar(kind: Any, value: Value, name: str) -> Any:
    if get_origin(kind) is Literal:
        if (word := str(value).strip().lower()) not in get_args(kind):
            raise SetError(f"{name} is one of {', '.join(get_args(kind))}, not {quote(value)}.")
        return word
    if kind is bool:
        return truth(value)
    if kind is int and not number(value).is_integer():
        raise SetError(f"{name} should be a whole number.")
    if kind in (int, float):
        return kind(number(value))
    return value if kind == Value else str(value)


def _list(kind: Any, value: Any, name: str) -> list[Any]:
    if isinstance(value, str) and (value.startswith('["') or (kind == Json and value.lstrip().startswith("["))):
        value = load_json(value)
    items = value if isinstance(value, list) else [value]
    _check_count(items, name)
    return [_coerce(kind, item, name) for item in items]


def _check_count(items: list[Any] | Json, name: str) -> None:
    if len(items) > MOST_ITEMS:
        raise SetError(f"There are {len(items)} of {name}, and the limit is {MOST_ITEMS}. Send them in parts.")


def _schema(kind: Any) -> Json:
    if get_origin(kind) is list:
        return {"type": "array", "items": _schema(get_args(kind)[0])}
    if get_origin(kind) is Literal:
        return {"type": "string", "enum": list(get_args(kind))}
    if kind == Json:
        return {"type": "object", "additionalProperties": True}
    return {"type": "string", "format": "multiline"} if kind == Text else {"type": _JSON_TYPES[kind]}


def _word(field: Field[Any]) -> str:
    kind = _required(field.type)
    if kind == Values:
        return "..."
    options = (
        f"={'|'.join(get_args(kind))}" if get_origin(kind) is Literal else "[]" if get_origin(kind) is list else ""
    )
    return f"{field.name}{'' if _needed(field) else '?'}{options}"
