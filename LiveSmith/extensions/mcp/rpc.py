"""JSON-RPC 2.0 as MCP narrows it: one message at a time, named parameters, and an id that is never null."""

import json
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...host import long_json

Json = dict[str, Any]
Id = str | int


class Code(IntEnum):
    NOT_JSON = -32700
    INVALID_REQUEST = -32600
    NO_SUCH_METHOD = -32601
    INVALID_PARAMS = -32602
    INTERNAL = -32603
    HEADER_MISMATCH = -32020
    UNSUPPORTED_VERSION = -32022


_NOT_JSON = Code.NOT_JSON, "That is not JSON."


class RpcError(Exception):
    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data


@dataclass(frozen=True)
class Call:
    """A request, or with no id a notification."""

    method: str
    params: Json
    id: Id | None = None

    @property
    def meta(self) -> Json:
        return object_at(self.params, "_meta")


@dataclass(frozen=True)
class Reply:
    id: Id | None
    outcome: Json | RpcError


def object_at(holder: object, key: str) -> Json:
    """Empty if either is anything but an object, as a stranger may send."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}


def as_id(value: object) -> Id | None:
    """Progress tokens have the same form."""
    return value if isinstance(value, Id) and not isinstance(value, bool) else None


def decode(data: bytes | str) -> Call | Reply:
    try:
        return _message(json.loads(data))
    except (ValueError, RecursionError):
        raise RpcError(*_NOT_JSON) from None


async def decode_long(data: bytes | str) -> Call | Reply:
    """For Live's thread, where a message may be of any size."""
    try:
        return _message(await long_json.load(data))
    except ValueError:
        raise RpcError(*_NOT_JSON) from None


def _message(message: object) -> Call | Reply:
    if isinstance(message, dict) and message.get("jsonrpc") == "2.0":
        number = as_id(message.get("id"))
        match {"params": {}} | {key: value for key, value in message.items() if value is not None}:
            case {"method": str(method), "params": dict(params)} if number is not None or "id" not in message:
                return Call(method, params, number)
            case {"result": dict(result)}:
                return Reply(number, result)
            case {"error": {"code": int(code), "message": str(text)}}:
                return Reply(number, RpcError(code, text, message["error"].get("data")))
    raise RpcError(Code.INVALID_REQUEST, "Send one JSON-RPC 2.0 message at a time, with its params in an object.")


def encode(message: Call | Reply) -> bytes:
    """One line of ASCII, so it can be a line of stdio or an event's data as it is."""
    return json.dumps(_json(message)).encode("ascii")


async def encode_long(message: Call | Reply) -> bytes:
    return await long_json.dump(_json(message))


def _json(message: Call | Reply) -> Json:
    body: Json
    if isinstance(message, Call):
        body = {"method": message.method, "params": message.params} | ({} if message.id is None else {"id": message.id})
    elif isinstance(error := message.outcome, RpcError):
        data = {"data": error.data} if error.data else {}
        body = {"id": message.id, "error": {"code": error.code, "message": str(error), **data}}
    else:
        body = {"id": message.id, "result": message.outcome}
    return {"jsonrpc": "2.0", **body}
