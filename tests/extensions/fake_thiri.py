"""A loopback server that answers in the forms that THIRI documents."""

import contextlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.loopback import serving

KEY = "thiri-test-key-0123456789"
REPLIES = {
    "/v2/analyze": {"name": "a chord", "function": "tonic", "scales": [{"name": "dorian"}, "aeolian"]},
    "/v2/voicing": {"notes": ["F3", "A3", "C4"], "midi": [53, 57, 60]},
    "/v2/reharmonize": {
        "alternatives": [{"technique": "backdoor", "progression": ["Fm7", "Bb7", "C"], "explanation": "From below"}]
    },
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, body))
        status, reply = server.answer or (200, REPLIES[self.path])
        if self.headers["Authorization"] != f"Bearer {KEY}":
            status, reply = 401, {"error": "key", "message": f"{self.headers['Authorization']} is unknown"}
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **server.extra_headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with contextlib.suppress(OSError):
            while server.drips and data and not server.closing.wait(0.05):
                self.wfile.write(data[:1])
                data = data[1:]
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def fake_thiri():
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        server.requests, server.answer, server.drips = [], None, False
        server.extra_headers = {"X-Quota-Limit": 1000, "X-Quota-Used": 7}
        yield server
