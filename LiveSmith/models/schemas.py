"""Tools as every server will take them. The full schema is checked here, so the copy that is sent may say less."""

from __future__ import annotations

import json
import re
import zlib
from typing import Any

from .messages import Json

_NARROW = ("type", "description", "enum", "minimum", "maximum", "minItems", "maxItems")
_WIDE = (*_NARROW, "default", "exclusiveMinimum", "exclusiveMaximum")
"""Keywords that are copied. `pattern` and `maxLength` are not: local servers make grammars of them, and fail."""
_CHOICES = ("anyOf", "oneOf")


def wire_name(name: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        return name
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:55]}_{zlib.crc32(ascii(name).encode()):08x}"


def simplify(schema: Json, narrow: bool = False) -> Json:
    """A plain object with no references. `narrow` is Gemini's subset, where an open object travels as JSON text."""
    root, seen = _flat(schema, schema, ())
    properties: Json = {}
    for key in _CHOICES:
        for choice in root.get(key, ()):
            properties |= _flat(choice, schema, seen)[0].get("properties", {})
    plain = {key: root[key] for key in ("required", "additionalProperties") if key in root}
    return {
        "type": "object",
        **_members(plain | {"properties": properties | root.get("properties", {})}, schema, seen, narrow),
    }


def _flat(node: Any, root: Json, seen: tuple[str, ...]) -> tuple[Json, tuple[str, ...]]:
    """The node with `$ref` and `allOf` folded in, and the references passed on the way to it."""
    if not isinstance(node, dict):
        return {}, seen
    parts = list(node.get("allOf", ()))
    if reference := node.get("$ref"):
        target: Any = root
        for name in reference.split("/")[1:]:
            target = target.get(name) if isinstance(target, dict) else None
        parts.append({"type": "object"} if reference in seen else target)
        seen = (*seen, reference)
    flat: Json = {}
    folded = [_flat(part, root, seen) for part in parts]
    for part in (*(each for each, _ in folded), node):
        joined = {
            "properties": flat.get("properties", {}) | part.get("properties", {}),
            "required": flat.get("required", []) + list(part.get("required", ())),
        }
        flat |= part | {key: value for key, value in joined.items() if value}
    return flat, (*seen, *(name for _, names in folded for name in names if name not in seen))


def _simple(given: Any, root: Json, seen: tuple[str, ...], narrow: bool) -> Json:
    node, seen = _flat(given, root, seen)
    if "const" in node:
        node["enum"] = [node["const"]]
    simple = {key: node[key] for key in (_NARROW if narrow else _WIDE) if key in node}
    choices = [choice for key in _CHOICES for choice in node.get(key, ())]
    kinds = node.get("type", "object" if "properties" in node else [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if narrow:
        choices = [choice for choice in choices if choice != {"type": "null"}]
        kinds = [kind for kind in kinds if kind != "null"]
        if len(kinds) > 1:
            choices = [node | {"type": kind} for kind in kinds]
    if choices:
        simple = {key: simple[key] for key in ("description",) if key in simple}
        options = [_simple(choice, root, seen, narrow) for choice in choices]
        return options[0] | simple if len(options) == 1 else simple | {"anyOf": options}
    if "array" in kinds:
        simple["items"] = _simple(node.get("items"), root, seen, narrow)
    if "object" in kinds:
        is_open = node.get("additionalProperties", not node.get("properties")) is not False
        members = _members(node | ({} if "additionalProperties" in node or not is_open else _OPEN), root, seen, narrow)
        if narrow and is_open:
            known = (
                f" Besides any others, its keys are: {json.dumps(members['properties'])}"
                if node.get("properties")
                else ""
            )
            return _noted({"type": "string"}, node, f"One JSON object, written as a string.{known}")
        simple |= members
    if narrow:
        simple["type"] = kinds[0] if kinds else "string"
        if not all(isinstance(value, str) for value in simple.get("enum", ())):
            return _noted(simple, node, f"One of {json.dumps(simple.pop('enum'))}.")
    return simple


_OPEN = {"additionalProperties": True}
"""Said outright, because llama.cpp takes silence to mean that no other key may be written."""


def _members(node: Json, root: Json, seen: tuple[str, ...], narrow: bool) -> Json:
    properties = {name: _simple(each, root, seen, narrow) for name, each in node.get("properties", {}).items()}
    members: Json = {"properties": properties}
    if required := [name for name in dict.fromkeys(node.get("required", ())) if name in properties]:
        members["required"] = required
    if not narrow and (others := node.get("additionalProperties")) is not None:
        members["additionalProperties"] = others if isinstance(others, bool) else _simple(others, root, seen, narrow)
    return members


def _noted(simple: Json, node: Json, note: str) -> Json:
    return simple | {"description": f"{node.get('description', '')} {note}".strip()}
