"""The child process behind Provider. It takes commands on stdin, and ends when that closes."""

import json
import select
import socket
import sys
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from itertools import count
from urllib.parse import parse_qs, parse_qsl, unquote, urlsplit

import wire_anthropic
import wire_chat
import wire_responses
from errors import Invalid, error, strict_json
from issuer import Issuer

WIRES = {"chat": wire_chat, "responses": wire_responses, "anthropic": wire_anthropic}
PATHS = {"/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "anthropic"}
VERSIONS = ("2023-06-01", "2026-10-21")
PAGE = 2


class Service:
    """The methods without an underscore are the commands."""

    def start(self, certificate):
        self._tls, self._accepted, self._open = None, 0, set()
        if certificate:
            import ssl

            self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._tls.load_cert_chain(certificate)
        listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()
        return listener.getsockname()[1]

    def reset(self, settings):
        self.key, self.flavour = settings["key"], settings["flavour"]
        self.models = [{"id": each} if isinstance(each, str) else each for each in settings["models"]]
        self.replies, self.records, self.memory = deque(), [], defaultdict(dict)
        self.numbers, self.documents, self.issuer = count(1), {}, None
        self.released, self._accepted, self._open = threading.Event(), 0, set()

    def script(self, replies):
        for reply in replies:
            for call in reply["calls"]:
                if not isinstance(call["arguments"], str):
                    call["arguments"] = json.dumps(call["arguments"], ensure_ascii=False)
            self.replies.extend([reply] * reply["times"])

    def interpose(self, reply):
        self.replies.appendleft(reply)

    def serve(self, given):
        self.documents[given[0]] = given[1]

    def sign_in(self, given):
        self.issuer = Issuer(*given)

    def expire(self, kinds):
        for kind in kinds:
            getattr(self.issuer, kind).clear()

    def release(self, _):
        self.released.set()

    def log(self, _):
        return list(self.records)

    def drain(self, _):
        taken = self.records[:]
        del self.records[: len(taken)]
        return taken, len(self.replies)

    def connections(self, _):
        return self._accepted, len(self._open)

    def _accept(self, listener):
        while True:
            sock, _ = listener.accept()
            self._accepted += 1
            threading.Thread(target=self._serve, args=(sock, self._accepted, self._open), daemon=True).start()

    def _serve(self, sock, number, still_open):
        still_open.add(number)
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock = self._tls.wrap_socket(sock, server_side=True) if self._tls else sock
            with sock.makefile("rb") as reader:
                while reader.peek(1)[:1].isalpha():
                    Exchange(self, sock, reader, number).answer()
        sock.close()
        still_open.discard(number)


class Exchange:
    def __init__(self, service, sock, reader, connection):
        self.service, self.sock = service, sock
        method, self.target, _ = reader.readline().decode("latin-1").split()
        lines = iter(lambda: reader.readline().decode("latin-1").strip(), "")
        self.headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
        self.data = reader.read(int(self.headers.get("content-length", 0)))
        if len(self.data) < int(self.headers.get("content-length", 0)):
            raise ConnectionError  # The client was stopped in the middle of its request.
        self.path = urlsplit(self.target).path
        self.protocol = PATHS.get(self.path, "anthropic" if "anthropic-version" in self.headers else "chat")
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        self.key = self.headers.get("x-api-key", bearer) if self.protocol == "anthropic" else bearer
        self.model = ""
        self.record = {"method": method, "path": self.target, "protocol": self.protocol, "headers": self.headers}
        self.record |= {"body": None, "connection": connection, "refusal": "", "aside": self.path not in PATHS}
        with suppress(ValueError):
            self.record["body"] = strict_json(self.data.decode("utf-8"))
        service.records.append(self.record)

    def answer(self):
        service, issuer = self.service, self.service.issuer
        key = self.headers.get("x-goog-api-key") if self.path == "/v1beta/models" else self.key
        if issuer and self.path in issuer.routes:
            self.issue(issuer.routes[self.path])
        elif service.key and key != service.key and not (issuer and key in issuer.access):
            self.fail("key")
        elif self.path in service.documents:
            self.send(200, json.dumps(service.documents[self.path]))
        elif self.record["method"] == "GET" and self.path.startswith("/v1/models"):
            self.list_models()
        elif self.record["method"] == "POST" and self.path in PATHS:
            self.converse(self.record["body"])
        else:
            self.send(404, json.dumps({"error": {"message": "Invalid URL"}}))

    def issue(self, route):
        given = self.record["body"] or dict(parse_qsl(self.data.decode() or urlsplit(self.target).query))
        self.record["body"] = dict(given)
        try:
            answer = route(given)
        except (Invalid, KeyError) as invalid:
            self.record["refusal"] = repr(invalid)
            return self.send(400, json.dumps({"error": str(invalid)}))
        return (
            self.send(302, "", {"Location": answer}) if isinstance(answer, str) else self.send(200, json.dumps(answer))
        )

    def list_models(self):
        if self.service.flavour == "chatgpt":
            models = [{"visibility": "list", **each} for each in self.service.models]
            return self.send(200, json.dumps({"models": [{"slug": each.pop("id"), **each} for each in models]}))
        usual = {"object": "model", "created": 1, "owned_by": "test"}
        if self.protocol == "anthropic":
            usual = {"type": "model", "created_at": "2026-01-01T00:00:00Z", "display_name": "", "lifecycle": "active"}
        models = [usual | each for each in self.service.models]
        ids = [each["id"] for each in models]
        if wanted := unquote(self.path.removeprefix("/v1/models")[1:]):
            return self.send(200, json.dumps(models[ids.index(wanted)])) if wanted in ids else self.fail("model")
        if self.protocol != "anthropic":
            return self.send(200, json.dumps({"object": "list", "data": models}))
        after = parse_qs(urlsplit(self.target).query).get("after_id")
        rest = models[ids.index(after[0]) + 1 :] if after else models
        page = {"data": rest[:PAGE], "has_more": len(rest) > PAGE, "first_id": rest[0]["id"]}
        return self.send(200, json.dumps(page | {"last_id": rest[:PAGE][-1]["id"]}))

    def converse(self, body):
        service, wire = self.service, WIRES[self.protocol]
        try:
            self.model = body["model"]
            if self.model not in [each["id"] for each in service.models]:
                return self.fail("model")
            if self.headers.get("content-type") != "application/json":
                raise Invalid("The body must be application/json.")
            if self.protocol == "anthropic" and self.headers.get("anthropic-version") not in VERSIONS:
                raise Invalid("anthropic-version: header is required")
            memory = service.memory[self.protocol, self.model]
            wire.check(body, memory, service.flavour)
            if not service.replies:
                raise Invalid("The test scripted no reply for this request.")
        except (Invalid, LookupError, TypeError) as invalid:
            self.record["refusal"] = repr(invalid)
            return self.fail("", str(invalid))
        reply = service.replies.popleft()
        if reply["body"] is not None:
            return self.send(reply["status"], reply["body"].replace("KEY", self.key), reply["headers"])
        if reply["error"] and not reply["fault"]:
            return self.fail(reply["error"], headers=reply["headers"])
        reply = reply | {"usage": reply["usage"] or (len(self.data) // 4, 0, len(reply["text"]) // 4 + 1)}
        return self.stream(reply, list(wire.events(body, reply, next(service.numbers), memory, service.flavour)))

    def stream(self, reply, events):
        if reply["fault"] == "silence":
            self.stall()
        if reply["fault"] == "noise":
            self.sock.sendall(b"SSH-2.0-test\r\n\r\n")
            raise ConnectionError
        self.head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"} | reply["headers"])
        for index, event in enumerate(events):
            if index == min(int(len(events) * reply["at"]), len(events) - 1) and self.misbehave(reply, event):
                break
            if reply["delay"]:
                time.sleep(reply["delay"])
            self.chunk(self.framed(event))
        self.chunk(b"")
        if reply["fault"] == "hangup":
            raise ConnectionError

    def misbehave(self, reply, event):
        """Says whether the stream ends here."""
        fault = reply["fault"]
        if fault == "cut":
            self.chunk(self.framed(event)[:20])
            raise ConnectionError
        if fault == "stall":
            self.stall()
        if fault == "error":
            body = error(self.protocol, reply["error"] or "overloaded")[1]
            flat = body["error"] | {"type": "error", "sequence_number": 0}
            self.chunk(self.framed(flat if self.protocol == "responses" else body))
        while fault in ("pings", "line", "repeat"):
            ping = self.framed({"type": "ping"}) if self.protocol == "anthropic" else b": processing\n\n"
            self.chunk({"pings": ping, "line": b"x" * 65536, "repeat": self.framed(event)}[fault])
            time.sleep(0.01 if fault == "pings" else 0)
        return fault in ("end", "error")

    def stall(self):
        released = self.service.released
        while not released.is_set():
            if select.select([self.sock], [], [], 0.01)[0]:
                raise ConnectionError

    def framed(self, event):
        name = "" if self.protocol == "chat" else f"event: {event['type']}\n"
        return f"{name}data: {event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)}\n\n".encode()

    def fail(self, name, invalid="", headers=None):
        status, body = error(self.protocol, name, invalid)
        body["error"]["message"] = body["error"]["message"].replace("MODEL", self.model).replace("KEY", self.key)
        self.send(status, json.dumps([body] if self.service.flavour == "gemini" else body), headers)

    def send(self, status, text, headers=None):
        self.head(status, {"Content-Type": "application/json", "Content-Length": len(text.encode())} | (headers or {}))
        self.sock.sendall(text.encode())

    def head(self, status, headers):
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.sock.sendall(f"HTTP/1.1 {status} Answer\r\n{lines}\r\n".encode())

    def chunk(self, data):
        self.sock.sendall(b"%x\r\n%s\r\n" % (len(data), data))


if __name__ == "__main__":
    service = Service()
    for line in sys.stdin:
        command, argument = json.loads(line)
        print(json.dumps(getattr(service, command)(argument)), flush=True)
