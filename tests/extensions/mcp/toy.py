"""An MCP server with no SDK, which misbehaves on request: `toy.py stdio|http [TRAIT...]`.

Traits: modern, mute (ignores what it does not know), touchy (exits unless greeted first), many, endless, oauth, apps.
Over HTTP it prints its port, and GET /log gives every request. It ends when its stdin closes.
"""

import base64
import hashlib
import json
import os
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

TRAITS = set(sys.argv[2:])
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8/58BAAT/Af9jgNErAAAAAElFTkSuQmCC"
FORM = {
    "type": "object",
    "$defs": {"Feel": {"enum": ["straight", "swung"], "type": "string"}},
    "properties": {
        "text": {"type": "string", "title": "Text", "description": "<b>What</b> to say back"},
        "bars": {"type": "integer", "minimum": 1, "maximum": 16, "default": 4},
        "feel": {"anyOf": [{"$ref": "#/$defs/Feel"}, {"type": "null"}], "default": None},
        "parts": {"type": "array", "items": {"enum": ["kick", "snare"]}},
        "mix": {"type": "object", "properties": {"gain": {"type": "number"}}, "required": ["gain"]},
    },
    "required": ["text"],
}
QUESTION = {
    "message": "Which key?",
    "requestedSchema": {"type": "object", "properties": {"key": {"type": "string", "default": "C"}}},
}
NAMES = ["ask", "die", "env", "flood", "grow", "hang", "heard", "huge", "raw", "slow", "picture"]
tools = [{"name": "echo", "title": "Echo", "description": "Says it back.", "inputSchema": FORM}]
tools += [{"name": name, "inputSchema": {"type": "object"}} for name in NAMES]
tools += [{"name": "no schema"}, {"name": "for_app", "inputSchema": {}, "_meta": {"ui": {"visibility": ["app"]}}}]
if "many" in TRAITS:
    tools += [{"name": f"synth_{n}", "description": f"Renders patch {n}.", "inputSchema": FORM} for n in range(300)]
SITES = {"connectDomains": ["https://api.example.invalid", "http://127.0.0.1:*"], "resourceDomains": ["*"]}
if "apps" in TRAITS:
    tools += [
        {"name": name, "title": name.title(), "inputSchema": FORM, "_meta": {"ui": {"resourceUri": f"ui://{name}"}}}
        for name in ("pads", "online", "broken")
    ]
    tools += [{"name": "for_model", "inputSchema": {}, "_meta": {"ui": {"visibility": ["model"]}}}]
    FILES = {"live-smith/artifacts": {"inputs": {"source": "midi"}, "outputs": {"result": "midi"}}}
    tools += [
        {
            "name": "copy",
            "inputSchema": {"properties": {"source": {"type": "string"}, "result": {"type": "string"}}},
            "_meta": FILES,
        },
        {
            "name": "meter",
            "inputSchema": FORM | {"required": []},
            "annotations": {"readOnlyHint": True},
            "_meta": {"ui/resourceUri": "ui://meter"},
        },
    ]
heard, replies, log = [], {}, []
site = {"session": "", "tokens": set(), "refresh": "", "issued": 0}


def text(words):
    return {"content": [{"type": "text", "text": words}]}


def run(params, say):
    name, given = params["name"], params["arguments"]

    def progress(done):
        news = {"progressToken": params["_meta"]["progressToken"], "progress": done, "total": 4, "message": "Rendering"}
        say({"method": "notifications/progress", "params": news})

    if name == "ask" and "modern" in TRAITS:
        if "inputResponses" in params:
            return text(json.dumps(params["inputResponses"]["q"]))
        return {
            "resultType": "input_required",
            "inputRequests": {"q": {"method": "elicitation/create", "params": QUESTION}},
        }
    if name == "ask":
        say({"id": "q", "method": "elicitation/create", "params": QUESTION})
        while "q" not in replies:
            time.sleep(0.01)
        return text(json.dumps(replies.pop("q")))
    if name == "die":
        print("Out of memory, with", os.environ.get("API_KEY"), file=sys.stderr, flush=True)
        os._exit(3)
    while name == "flood":
        say({"method": "notifications/message", "params": {"data": "x" * 200_000}})
    if name == "hang":
        progress(1)
        time.sleep(60)
    for step in range(4 if name == "slow" else 0):
        progress(step)
        time.sleep(0.35)
    if name == "copy":
        Path(given["result"]).write_bytes(Path(given["source"]).read_bytes())
    if name == "grow":
        tools.append({"name": "grown", "inputSchema": {}})
        say({"method": "notifications/tools/list_changed"})
    answers = {
        "env": lambda: text(json.dumps(dict(os.environ))),
        "heard": lambda: text(" ".join(heard)),
        "huge": lambda: text("é" * given["size"]),
        "raw": lambda: given,
        "picture": lambda: {"content": [{"type": "image", "data": PIXEL, "mimeType": "image/png"}]},
    }
    return answers.get(name, lambda: text(json.dumps(given)))()


def answer(message, say):
    method, params = message.get("method"), message.get("params", {})
    if "touchy" in TRAITS and not heard and method != "initialize":
        os._exit(1)
    heard.append(method or "reply")
    if not method:
        replies[message["id"]] = message["result"]
    elif method == "server/discover" and "modern" in TRAITS:
        say({"id": message["id"], "result": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}})
    elif method == "initialize" and "modern" not in TRAITS:
        say({"id": message["id"], "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}})
    elif method == "tools/list":
        start = int(params.get("cursor", 0))
        more = {"nextCursor": str(start + 10)} if start + 10 < len(tools) or "endless" in TRAITS else {}
        say({"id": message["id"], "result": {"tools": tools[start : start + 10], **more}})
    elif method == "tools/call":
        say({"id": message["id"], "result": run(params, say)})
    elif method == "resources/list":
        listed = [{"uri": "ui://online", "name": "Online", "_meta": {"ui": {"csp": SITES}}}]
        say({"id": message["id"], "result": {"resources": listed}})
    elif method == "resources/read":
        kind = "text/html" if params["uri"] == "ui://broken" else "text/html;profile=mcp-app"
        page = Path(__file__).with_name("toy.html").read_text("utf-8")
        say({"id": message["id"], "result": {"contents": [{"uri": params["uri"], "mimeType": kind, "text": page}]}})
    elif "id" in message and "mute" not in TRAITS:
        say({"id": message["id"], "error": {"code": -32601, "message": "Unknown"}})


def encode(message):
    return json.dumps({"jsonrpc": "2.0", **message}).encode()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, document=None, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(b"" if document is None else json.dumps(document).encode())

    def serve(self):
        path, query = urlsplit(self.path)[2:4]
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        if path == "/log":
            return self.reply(200, log)
        if path == "/forget":
            site[query] = type(site[query])()
            return self.reply(200, {})
        log.append(
            {"method": self.command, "path": path, "body": body, **{k.lower(): v for k, v in self.headers.items()}}
        )
        if path != "/mcp":
            return self.sign_in(path, dict(parse_qsl(query or body)))
        if "oauth" in TRAITS and self.headers.get("authorization", "")[7:] not in site["tokens"]:
            return self.reply(401, www_authenticate=f'Bearer resource_metadata="{URL}/resource", scope="songs"')
        if self.command != "POST":
            return self.reply(405)
        message = json.loads(body)
        if message.get("method") == "initialize":
            site["session"] = os.urandom(4).hex()
        elif "modern" not in TRAITS and (given := self.headers.get("mcp-session-id")) != site["session"]:
            return self.reply(404 if given else 400)
        if "method" not in message or "id" not in message:
            answer(message, None)
            return self.reply(202)
        self.reply(200, content_type="text/event-stream", mcp_session_id=site["session"])
        try:
            return answer(message, lambda said: self.wfile.write(b"data: " + encode(said) + b"\n\n"))
        except OSError:
            return None

    def sign_in(self, path, form):
        if path == "/resource":
            return self.reply(200, {"resource": f"{URL}/mcp", "authorization_servers": [URL]})
        if path == "/.well-known/oauth-authorization-server":
            places = {f"{name}_endpoint": f"{URL}/{name}" for name in ("authorization", "token", "registration")}
            return self.reply(200, {"issuer": URL, "code_challenge_methods_supported": ["S256"], **places})
        if path == "/registration":
            return self.reply(201, {"client_id": "toy-client"})
        if path == "/authorization":
            site["challenge"] = form["code_challenge"]
            return self.reply(
                302, location=f"{form['redirect_uri']}?{urlencode({'code': 'c', 'state': form['state']})}"
            )
        if path != "/token":
            return self.reply(404)
        proof = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        if form.get("refresh_token") != site["refresh"] and proof.decode().rstrip("=") != site["challenge"]:
            return self.reply(400, {"error": "invalid_grant"})
        site["issued"] += 1
        access, site["refresh"] = f"access-token-{site['issued']}", f"refresh-token-{site['issued']}"
        site["tokens"].add(access)
        return self.reply(200, {"access_token": access, "refresh_token": site["refresh"], "expires_in": 3600})

    do_GET = do_POST = do_DELETE = serve


if sys.argv[1] == "http":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    URL = f"http://127.0.0.1:{server.server_port}"
    print(URL, flush=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.stdin.read()
else:
    writing = threading.Lock()

    def write(message):
        with writing:
            sys.stdout.buffer.write(encode(message) + b"\n")
            sys.stdout.flush()

    print("A greeting that is not JSON", flush=True)
    for line in sys.stdin:
        message = json.loads(line)
        thread = threading.Thread(target=answer, args=(message, write), daemon=True)
        thread.start()
        thread.join(0 if message.get("method") == "tools/call" else None)
os._exit(0)
