"""An MCP server on stdio: a JSON-RPC message on each line. It needs Python 3.9 or later, and no packages."""

from __future__ import annotations

import json
import sys
from typing import Any

import tools

Json = dict[str, Any]


def call(name: str, arguments: Json) -> Json:
    try:
        if all(name != tool["name"] for tool in tools.LISTED):
            raise LookupError(f"There is no tool {name}.")
        return {"content": [{"type": "text", "text": getattr(tools, name)(**arguments)}]}
    except (ValueError, TypeError, LookupError, ArithmeticError, OSError) as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}


def answer(method: str, params: Json) -> Json:
    if method == "initialize":
        about = {"name": "echoes", "version": "1.0.0"}
        return {"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": about}}
    if method == "tools/list":
        return {"result": {"tools": tools.LISTED}}
    if method == "tools/call":
        return {"result": call(params["name"], params.get("arguments", {}))}
    return {"result": {}} if method == "ping" else {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "id" in request:
            reply = answer(request["method"], request.get("params", {}))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
