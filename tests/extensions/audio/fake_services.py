"""One loopback server that answers as all the audio services are documented to, and keeps every request."""

import base64
import contextlib
import json
import math
import re
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.documents.making import pcm, wav
from tests.loopback import serving

KEY = "audio-test-key-0123456789"
MP3 = (b"\xff\xfb\x90\x00" + bytes(413)) * 80
PAID = r"/v1/(music|sound-generation)\?|generate$|/interactions|/v0/audio$|/split/"
KEY_HEADERS = {
    r"/v1/(music|sound-generation)": ("xi-api-key", KEY),
    "/v1beta/": ("x-goog-api-key", KEY),
    r"/api/v1/.*/$": ("x-license-key", KEY),
    "/": ("authorization", f"Bearer {KEY}"),
}


def tone(name, seconds=2):
    """A WAV that differs for each name."""
    step = 0.05 + sum(name.encode()) % 97 / 400
    return wav(pcm(0.5 * math.sin(n * step) * (1 - n % 2000 / 2000) for n in range(8000)) * seconds)


@dataclass
class Seen:
    method: str
    path: str
    headers: dict
    body: object


@dataclass
class Half:
    """Half of the usual body. Then the line is cut, or with `hang` stays open."""

    hang: bool = False


HANG, DROP = "hang", "drop"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        with contextlib.suppress(OSError):
            self.serve(self.server)

    do_POST = do_GET

    def serve(self, fake):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        seen = Seen(
            self.command, self.path, headers, json.loads(body) if "json" in headers.get("content-type", "") else body
        )
        fake.requests.append(seen)
        chosen = next((answer for route, answer in list(fake.instead.items()) if re.search(route, self.path)), None)
        if isinstance(chosen, list):
            chosen = chosen.pop(0) if chosen else None
        if chosen in (HANG, DROP):
            self.close_connection = True
            fake.closing.wait(None if chosen == HANG else 0)
            return
        status, reply, *more = chosen if isinstance(chosen, tuple) else fake.usual(seen)
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        kind = "application/octet-stream" if isinstance(reply, bytes) else "application/json"
        for name, value in {"Content-Length": len(data), "Content-Type": kind, **(more[0] if more else {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if isinstance(chosen, Half) else data)
        if isinstance(chosen, Half):
            self.close_connection = True
            fake.closing.wait(None if chosen.hang else 0)

    def log_message(self, *_):
        pass


class Fake(ThreadingHTTPServer):
    """`instead` maps a pattern of paths to (status, body, headers), HANG, DROP, a Half, or a list of them in turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.instead, self.stems = [], {}, []

    def handle_error(self, *_):
        """A killed client resets its connection."""

    def seen(self, route):
        return [each for each in self.requests if re.search(route, each.path)]

    @property
    def orders(self):
        return self.seen(PAID)

    def link(self, name):
        return f"{self.url}/files/{name}?token=link-secret"

    def usual(self, seen):
        path, body = seen.path.partition("?")[0], seen.body
        if path.startswith("/files/"):
            return 200, MP3 if path.endswith("mp3") else tone(path.removeprefix("/files/"))
        name, value = next(wanted for route, wanted in KEY_HEADERS.items() if re.match(route, path))
        if seen.headers.get(name) != value:
            return 401, {"error": {"message": f"{seen.headers.get(name)} is unknown"}}
        if path.startswith("/api/v1/split/"):
            self.stems = body["presets"].get("stem_list") or [body["presets"]["stem"]]
            return 200, {"task_id": "split-1"}
        if "/query/" in path:
            choice = {"id": "c1", "index": 0, "url": self.link("song.mp3"), "wav_url": self.link("song")}
            return 200, {"id": 77, "status": "succeeded", "choices": [choice]}
        tracks = [{"type": "back", "label": "no_multistem", "url": self.link("rest")}]
        tracks += [{"type": "stem", "label": stem, "url": self.link(stem)} for stem in reversed(self.stems)]
        songs = [{"id": "s1", "audioUrl": self.link("one")}, {"id": "s2", "audio_url": self.link("two")}]
        audio = {"type": "audio", "mime_type": "audio/wav", "data": base64.b64encode(tone("lyria")).decode()}
        steps = [{"type": "model_output", "content": [{"type": "text", "text": "La la"}, audio]}]
        replies = {
            "/v1/music": MP3,
            "/v1/sound-generation": MP3,
            "/v1/song/generate": {"id": "77", "status": "preparing"},
            "/v1/song/easy-generate": {"id": 77, "status": "preparing"},
            "/v1/instrumental/generate": {"id": "78", "status": "preparing"},
            "/v1/lyrics/generate": {"title": "Rain", "lyrics": "[Verse]\nIt rains"},
            "/v1/account/billing": {"account_id": 5, "balance": 1200},
            "/v1beta/interactions": {"id": "i1", "status": "completed", "steps": steps},
            "/v0/audio": {"id": "suno-1", "status": "submitted"},
            "/v0/audio/suno-1": {"status": "complete", "title": "Night Drive", "audio_url": ""},
            "/v0/audio/suno-1/playback-token": {"url": self.link("suno.mp3")},
            "/api/v1/generate": {"code": 200, "data": {"taskId": "t1"}},
            "/api/v1/generate/record-info": {
                "code": 200,
                "data": {"status": "SUCCESS", "response": {"sunoData": songs}},
            },
            "/api/v1/upload/": {"id": "upload-1"},
            "/api/v1/check/": {"result": {"split-1": {"status": "success", "result": {"tracks": tracks}}}},
            "/api/v1/cancel/": {"result": {"split-1": {"status": "success"}}},
            "/api/v1/delete/": b"",
            "/api/v1/limits/minutes_left/": {"minutes_left": 42.5},
        }
        return (200, replies[path]) if path in replies else (404, {"error": "no such route"})


def splitting(percent):
    return 200, {"result": {"split-1": {"status": "progress", "progress": percent}}}


def fake_services():
    return serving(Fake())


def connect(live, fake, provider, **settings):
    values = {"api_key": KEY, "base_url": fake.url, "callback_url": f"{fake.url}/told", "enabled": True, **settings}
    live.request("service/save", provider=provider, **values)
    return live.request("service/list")["connections"][-1]


def disconnect(live):
    for job in live.request("state")["jobs"]:
        live.request("job/dismiss", id=job["id"])
    for each in live.request("service/list")["connections"]:
        live.request("service/delete", id=each["id"])
