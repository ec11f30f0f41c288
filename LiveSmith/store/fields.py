"""Checks a dataclass that was filled from a file, so that damage shows when it is read and not when it is used."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_origin

T = TypeVar("T")
_KINDS: dict[object, Any] = {str: str, bool: bool, int: int, float: (int, float), list: list, dict: dict}


def typed(record: T) -> T:
    """Raises TypeError if a field of a JSON type holds another, also in a dataclass that it holds."""
    for field in fields(record) if is_dataclass(record) else ():
        value = typed(getattr(record, field.name))
        if not isinstance(value, _KINDS.get(get_origin(field.type) or field.type, object)):
            raise TypeError(f"its {field.name} is not valid")
    return record
