"""An MCP server whose tools write whatever they are told to, and report what they were given."""

import json
import sys
from pathlib import Path

FILES = {
    "midi": {"inputs": {"source": "midi"}, "outputs": {"out": "midi", "spare": "midi"}},
    "audio": {"inputs": {"source": "audio"}, "outputs": {"out": "audio", "spare": "stem"}},
    "next": {"inputs": {"source": "midi"}, "outputs": {"out": "midi"}, "continuation": "order"},
    "wrong": {"outputs": {"nothing": "midi"}},
}
SCHEMA = {"properties": {name: {} for name in ("source", "out", "spare", "order", "act")}, "required": ["out"]}


def call(arguments):
    act, seen = arguments.get("act", {}), {"order": arguments.get("order")}
    for name, content in act.get("write", {}).items():
        Path(arguments[name]).write_bytes(bytes.fromhex(content))
    if "link" in act:
        Path(arguments["out"]).symlink_to(act["link"])
    if "grow" in act:
        with Path(arguments["out"]).open("wb") as file:
            file.truncate(act["grow"])
    if source := arguments.get("source"):
        seen |= {"path": source, "mode": Path(source).stat().st_mode & 0o777, "data": Path(source).read_bytes().hex()}
    if "log" in act:
        Path(act["log"]).write_text(json.dumps(seen))
    return {"content": [{"type": "text", "text": f"Read {source}"}], "isError": act.get("fail", False)}


for line in sys.stdin:
    request = json.loads(line)
    tools = [{"name": n, "inputSchema": SCHEMA, "_meta": {"live-smith/artifacts": each}} for n, each in FILES.items()]
    answers = {"initialize": {"protocolVersion": "2025-11-25", "capabilities": {}}, "tools/list": {"tools": tools}}
    method = request.get("method")
    result = call(request["params"]["arguments"]) if method == "tools/call" else answers.get(method)
    reply = {"result": result} if result else {"error": {"code": -32601, "message": "No"}}
    if "id" in request and not (method == "tools/call" and "hang" in request["params"]["arguments"].get("act", {})):
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
