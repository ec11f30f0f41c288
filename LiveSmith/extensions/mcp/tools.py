"""A server's tools. Their schemas come from strangers, so forms and models get a bounded, well-formed copy."""

import json
import math
from dataclasses import dataclass
from typing import Any

from . import headers
from .rpc import Json, object_at

LARGEST_TOOL = 256 * 1024
MOST_NODES = 2000
DEEPEST = 12
_TYPES = ("string", "number", "integer", "boolean", "array", "object")
_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    schema: Json
    """Plain: see `plain`."""
    listed: Json
    """As the server gave it."""

    @property
    def meta(self) -> Json:
        return object_at(self.listed, "_meta")

    def visible_to(self, caller: str) -> bool:
        """MCP Apps lets a tool be for the "model", the "app" or both."""
        visibility = object_at(self.meta, "ui").get("visibility")
        return not isinstance(visibility, list) or caller in visibility


def read_tool(listed: Any, over_http: bool) -> Tool | None:
    """None for one that cannot be used."""
    match listed:
        case {"name": str(name), "inputSchema": dict(schema)} if 0 < len(name) <= 128 and name.isprintable():
            try:
                if len(json.dumps(listed, allow_nan=False)) > LARGEST_TOOL:
                    return None
                if over_http:
                    headers.annotated(schema)
            except (ValueError, RecursionError):
                return None
            title, description = (str(listed.get(key) or "").strip() for key in ("title", "description"))
            return Tool(name, title[:100] or name, description[:4000], plain(schema), listed)
    return None


def plain(root: Json) -> Json:
    """An object's schema with local references folded in, "or null" dropped, and only well-typed keywords."""
    left = MOST_NODES

    def fold(node: Any, depth: int) -> Json:
        nonlocal left
        left -= 1
        if not isinstance(node, dict) or depth > DEEPEST or left < 0:
            return {}
        parts = [fold(each, depth + 1) for each in (*_referred(node, root), *_list(node, "allOf"))]
        options = [each for key in ("anyOf", "oneOf") for each in _list(node, key) if each != {"type": "null"}]
        own = _keywords(node)
        if len(kinds := [kind for kind in _TYPES if kind in _list(node, "type")]) == 1:
            own["type"] = kinds[0]
        elif kinds and not options:
            options = [{"type": kind} for kind in kinds]
        choices = [fold(each, depth + 1) for each in options]
        if len(choices) == 1:
            parts += choices
        elif choices and all(len(each.get("enum", ())) == 1 for each in choices):
            own["enum"] = [each["enum"][0] for each in choices]
            own["enumNames"] = [each.get("title", str(each["enum"][0])) for each in choices]
        elif choices:
            own["anyOf"] = choices
        if isinstance(node.get("properties"), dict):
            own["properties"] = {name: fold(each, depth + 1) for name, each in node["properties"].items()}
        own |= {
            key: fold(node[key], depth + 1) for key in ("items", "additionalProperties") if type(node.get(key)) is dict
        }
        merged: Json = {}
        for part in (*parts, own):
            joined = {"properties": merged.get("properties", {}) | part.get("properties", {})}
            joined["required"] = merged.get("required", []) + part.get("required", [])
            merged |= part | {key: value for key, value in joined.items() if value}
        return merged

    return {"properties": {}} | fold(root, 0) | {"type": "object"}


def _keywords(node: Json) -> Json:
    kept: Json = {key: node[key][:2000] for key in ("title", "description", "format") if isinstance(node.get(key), str)}
    kept |= {key: node[key] for key in _NUMBERS if type(node.get(key)) in (int, float) and abs(node[key]) < math.inf}
    kept |= {key: node[key] for key in _COUNTS if type(node.get(key)) is int and node[key] >= 0}
    kept |= {
        key: texts for key in ("required", "enumNames") if (texts := [n for n in _list(node, key) if type(n) is str])
    }
    values = [node["const"]] if "const" in node else _list(node, "enum")
    others = {
        "type": node.get("type") if node.get("type") in _TYPES else None,
        "enum": [value for value in values if value is not None] or None,
        "default": node.get("default"),
        "additionalProperties": node.get("additionalProperties")
        if type(node.get("additionalProperties")) is bool
        else None,
    }
    return kept | {key: value for key, value in others.items() if value is not None}


def _referred(node: Json, root: Json) -> list[Any]:
    """A reference to anywhere else is never fetched."""
    if not isinstance(reference := node.get("$ref"), str) or not reference.startswith("#/"):
        return []
    target: Any = root
    for name in reference.split("/")[1:]:
        target = target.get(name.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    return [target]


def _list(node: Json, key: str) -> list[Any]:
    value = node.get(key)
    return value if isinstance(value, list) else []
