"""MCP's two eras. Legacy revisions open with a handshake; the modern one states itself in every request."""

from .rpc import Call, Code, Json, RpcError

MODERN = "2026-07-28"
LEGACY = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
SERVER_INFO = "io.modelcontextprotocol/serverInfo"


def envelope() -> Json:
    """The least `_meta` of a modern request."""
    return {VERSION: MODERN, CAPABILITIES: {}}


def is_modern(call: Call, stated: str | None = None) -> bool:
    """`stated` is the revision that the transport names, if it names one."""
    return VERSION in call.meta or stated not in (None, *LEGACY)


def check_envelope(call: Call) -> None:
    if not isinstance(call.meta.get(VERSION), str) or not isinstance(call.meta.get(CAPABILITIES), dict):
        raise RpcError(Code.INVALID_PARAMS, f"params._meta needs {VERSION} and {CAPABILITIES}.")


def check_version(call: Call) -> None:
    if (asked := call.meta[VERSION]) != MODERN:
        advice = f"Use revision {MODERN}, or open with initialize for an earlier one."
        raise RpcError(Code.UNSUPPORTED_VERSION, advice, {"supported": [MODERN], "requested": asked})


def agree(asked: object) -> str:
    """The answer to a handshake."""
    return next((version for version in LEGACY if version == asked), LEGACY[0])
