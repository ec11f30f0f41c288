"""Streamable HTTP's headers. A modern request repeats its revision, method and name in them, for gateways."""

import base64
import re
from collections.abc import Mapping

from .revisions import VERSION
from .rpc import Call, Code, RpcError

PROTOCOL = "mcp-protocol-version"
SESSION = "mcp-session-id"
EVENT_STREAM = "text/event-stream"
_NAME = "mcp-name"
_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_WRAPPED = re.compile(r"=\?base64\?(.*)\?=")


def routing(call: Call) -> dict[str, str]:
    return {name: _wrap(value) for name, value in _mirrored(call).items()}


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
    if plain and not always:
        return value
    return f"=?base64?{base64.b64encode(value.encode('utf-8', 'replace')).decode('ascii')}?="
