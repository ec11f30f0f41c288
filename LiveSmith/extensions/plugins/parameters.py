"""A Plugin's parameters: what its manifest declares, and which values fit."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ..mcp.rpc import Json
from .contents import PluginError, label, line

MOST_PARAMETERS = 64
MOST_OPTIONS = 200
LONGEST_VALUE = 4096
LARGEST_NUMBER = 1e15
TYPES = ("string", "number", "boolean", "directory", "file")
Value = str | float | bool | list[str]


@dataclass(frozen=True)
class Parameter:
    key: str
    type: str
    title: str
    description: str = ""
    required: bool = False
    sensitive: bool = False
    multiple: bool = False
    options: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    default: Value | None = None

    def fault(self, value: Any) -> str:
        """Why it does not fit. No message quotes a value, which may be a secret."""
        if self.type == "boolean":
            return "" if isinstance(value, bool) else f"{self.title} should be on or off."
        if self.type == "number":
            if not _is_number(value):
                return f"{self.title} should be a number."
            if self.low is not None and value < self.low:
                return f"{self.title} should be at least {self.low:g}."
            return (
                f"{self.title} should be at most {self.high:g}." if self.high is not None and value > self.high else ""
            )
        if self.multiple and not isinstance(value, list):
            return f"{self.title} should be a list of texts."
        texts = value if self.multiple else [value]
        if not all(isinstance(each, str) and not re.search("[\0\ud800-\udfff]", each) for each in texts):
            return f"{self.title} should be text."
        if len(as_text(value)) > LONGEST_VALUE:
            return f"{self.title} can have at most {LONGEST_VALUE:,} characters."
        if self.options and not set(texts) <= set(self.options):
            return f"{self.title} should be one of its choices."
        return ""

    @property
    def schema(self) -> Json:
        """For the window's form."""
        own: Json = {"type": self.type if self.type in ("number", "boolean") else "string"}
        limits = {"minimum": self.low, "maximum": self.high, "enum": list(self.options) or None}
        own |= {name: value for name, value in limits.items() if value is not None}
        own |= {"format": "password"} if self.sensitive else {}
        named = {"title": self.title, "description": self.description}
        return named | ({"type": "array", "items": own} if self.multiple else own)


def is_empty(value: Any) -> bool:
    return value is None or value in ("", [])


def as_text(value: Value | None) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else "" if value is None else repr(value).removesuffix(".0")


def read_parameters(declared: Any) -> dict[str, Parameter]:
    """A fault refuses the whole package: a parameter that was misread could show a secret."""
    if not isinstance(declared, dict) or len(declared) > MOST_PARAMETERS:
        raise PluginError(f"userConfig should be an object with at most {MOST_PARAMETERS} parameters.")
    return {key: _parameter(key, fields) for key, fields in declared.items()}


def _parameter(key: str, fields: Any) -> Parameter:
    if not re.fullmatch(r"[A-Za-z_][\w-]{0,63}", key, re.ASCII):
        raise PluginError(f"The parameter {label(key)} needs a key of at most 64 letters, digits, - and _.")
    if not isinstance(fields, dict) or (kind := fields.get("type", "string")) not in TYPES:
        raise PluginError(f"The parameter {key} needs a type: string, number, boolean, directory or file.")
    required, sensitive, multiple = switches = [
        fields.get(name, False) for name in ("required", "sensitive", "multiple")
    ]
    if not all(isinstance(each, bool) for each in switches):
        raise PluginError(f"In the parameter {key}, required, sensitive and multiple are each true or false.")
    low, high, options = fields.get("min"), fields.get("max"), fields.get("options", [])
    bounds = [each for each in (low, high) if each is not None]
    if not all(map(_is_number, bounds)) or bounds != sorted(bounds):
        raise PluginError(f"In the parameter {key}, min and max are numbers, and min is the smaller.")
    if not isinstance(options, list) or len(options) > MOST_OPTIONS or not all(type(e) is str for e in options):
        raise PluginError(f"In the parameter {key}, options is a list of at most {MOST_OPTIONS} texts.")
    title, description = line(fields.get("title"), 80) or key, line(fields.get("description"), 500)
    parameter, default = Parameter(key, kind, title, description, required), fields.get("default")
    if sensitive:
        # It is typed into a password field, whatever it stands for.
        parameter, default = (
            replace(parameter, type="string", sensitive=True),
            default if type(default) is str else None,
        )
    elif kind == "number":
        parameter = replace(parameter, low=low, high=high)
    elif kind != "boolean":
        parameter = replace(parameter, multiple=multiple, options=tuple(options))
        default = [default] if multiple and default and isinstance(default, str) else default
    if is_empty(default):
        return parameter
    if parameter.fault(default):
        raise PluginError(f"The default of the parameter {key} does not fit its type, limits or options.")
    return replace(parameter, default=default)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= LARGEST_NUMBER
