"""Streamable HTTP's headers. A modern request repeats its revision, method and name in them, for gateways."""

import base64
import json
import re
from collections.abc import Iterator, Mapping

from .revisions import VERSION
from .rpc import Call, Code, Json, RpcError

PROTOCOL = "mcp-protocol-version"
SESSION = "mcp-session-id"
EVENT_STREAM = "text/event-stream"
_NAME = "mcp-name"
_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_ANNOTATION = "x-mcp-header"
_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_WRAPPED = re.compile(r"=\?base64\?(.*)\?=")


def routing(call: Call) -> dict[str, str]:
    return {name: _wrap(value) for name, value in _mirrored(call).items()}


def annotated(schema: Json) -> dict[str, tuple[str, ...]]:
    """Each header that a tool wants, and the path of its argument. Raises ValueError if an annotation is invalid."""
    found: dict[str, tuple[str, ...]] = {}
    for path, node in _annotations(schema, ()):
        token = node[_ANNOTATION]
        is_token = isinstance(token, str) and _TOKEN.fullmatch(token) and f"mcp-param-{token.lower()}" not in found
        if not path or not is_token or node.get("type") not in ("string", "integer", "boolean"):
            raise ValueError(_ANNOTATION)
        found[f"mcp-param-{token.lower()}"] = path
    return found


def parameters(schema: Json, arguments: Json) -> dict[str, str]:
    mirrored = {}
    for name, path in annotated(schema).items():
        value: object = arguments
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str | int | float):
            mirrored[name] = _wrap(value if isinstance(value, str) else json.dumps(value))
    return mirrored


def _annotations(node: object, path: tuple[str, ...] | None) -> Iterator[tuple[tuple[str, ...] | None, Json]]:
    """The path is None where anything but `properties` leads there."""
    if isinstance(node, list):
        for each in node:
            yield from _annotations(each, None)
    elif isinstance(node, dict):
        if _ANNOTATION in node:
            yield path, node
        for key, value in node.items():
            if key == "properties" and isinstance(value, dict):
                for name, each in value.items():
                    yield from _annotations(each, None if path is None else (*path, name))
            elif key not in ("default", "const", "enum", "examples"):
                yield from _annotations(value, None)


def check_routing(call: Call, headers: Mapping[str, str]) -> None:
    for name, value in _mirrored(call).items():
        given = headers.get(name)
        if given != _wrap(value) and not (name == _NAME and given == _wrap(value, always=True)):
            raise RpcError(Code.HEADER_MISMATCH, f"The {name} header should say what the body says.")


def _mirrored(call: Call) -> dict[str, str]:
    values = {PROTOCOL: call.meta[VERSION], "mcp-method": call.method}
    name = call.params.get(_NAMED_BY[call.method]) if call.method in _NAMED_BY else None
    return values | ({_NAME: name} if isinstance(name, str) else {})


def _wrap(value: str, always: bool = False) -> str:
    plain = value.isascii() and value.isprintable() and value == value.strip() and not _WRAPPED.fullmatch(value)
    if plain and value and not always:
        return value
    return f"=?base64?{base64.b64encode(value.encode('utf-8', 'replace')).decode('ascii')}?="
