"""A client for each product that uses its protocol as well as it allows. Each runs in a process of its own."""

import http.client
import json
import random
import socket
import sys
import time
import zlib
from pathlib import Path
from urllib.parse import urlsplit

PARTS = {"Drums": "Drum Rack", "Bass": "Operator", "Chords": "Drift", "Lead": "Wavetable"}
NOTES = [(36 + eighth % 2 * 7, eighth / 2, 0.5, 100) for eighth in range(64)]
FIRST = 4
"""The default Set has four tracks."""
COPIES = range(0, 256, 32)


class LiveSmith:
    def __init__(self, url, token):
        self.address, self.token = urlsplit(url), token
        self.connection = http.client.HTTPConnection(self.address.netloc)
        self.written = []

    def call(self, tool, query="", /, **arguments):
        self.written.append(arguments)
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        body = {"jsonrpc": "2.0", "id": len(self.written), "method": "tools/call"}
        body["params"] = {"name": tool, "arguments": arguments, "_meta": meta}
        headers = {"Authorization": f"Bearer {self.token}", "Accept": "application/json, text/event-stream"}
        headers |= {"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": tool}
        self.connection.request("POST", f"{self.address.path}?{query}", json.dumps(body).encode(), headers)
        answer = self.connection.getresponse().read()
        assert b'"isError":false' in answer.replace(b": ", b":"), answer

    def read(self):
        self.call("get_track_info", "tools=classic", track_index=1)

    def write(self):
        self.call("set_tempo", "tools=classic", tempo=random.randrange(60, 180))

    def prepare(self):
        """For every product, looking the instruments up is left out of the time."""
        self.call("find", query="instrument")

    def build(self):
        steps = []
        for level, (name, instrument) in enumerate(PARTS.items()):
            steps += [
                {"do": "add_track", "name": name, "instrument": instrument, "volume": f"{-4 - 2 * level} dB"},
                {"do": "add_clip", "at": f"{name}/slot 1", "notes": "1-8| /8 " + "C1 G1 " * 4},
                {"do": "copy", "at": f"{name}/slot 1", "to": f"{name}/@1", "length": 64},
            ]
        self.call("apply", steps=steps)


class AbletonMcp:
    """One command at a time, and no mixer."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", int(port)))
        self.written = []

    def call(self, kind, **parameters):
        self.written.append({"type": kind, "params": parameters})
        self.socket.sendall(json.dumps(self.written[-1]).encode())
        received = b""
        while True:
            received += self.socket.recv(1 << 20)
            try:
                answer = json.loads(received)
            except ValueError:
                continue
            assert answer["status"] == "success", answer
            return answer["result"]

    def read(self):
        self.call("get_track_info", track_index=1)

    def write(self):
        self.call("set_tempo", tempo=random.randrange(60, 180))

    def prepare(self):
        self.uris = {
            each["name"]: each["uri"] for each in self.call("get_browser_items_at_path", path="instruments")["items"]
        }

    def commands(self):
        notes = [dict(zip(("pitch", "start_time", "duration", "velocity"), note, strict=True)) for note in NOTES]
        for track, (name, instrument) in enumerate(PARTS.items(), FIRST):
            clip = {"track_index": track, "clip_index": 0}
            yield "create_midi_track", {"index": -1}
            yield "set_track_name", {"track_index": track, "name": name}
            yield "load_browser_item", {"track_index": track, "item_uri": self.uris[instrument]}
            yield "create_clip", clip | {"length": 32}
            yield "add_notes_to_clip", clip | {"notes": notes}
            yield from self.lay_out(clip)

    def lay_out(self, clip):
        return [("duplicate_session_clip_to_arrangement", clip | {"destination_time": at}) for at in COPIES]

    def build(self):
        for kind, parameters in self.commands():
            self.call(kind, **parameters)


class Batching(AbletonMcp):
    """All of it in one message."""

    def lay_out(self, clip):
        """Copying is slow in Live, so the loop is doubled for one copy."""
        doubled = [("clip_op", clip | {"op": "duplicate_loop"})] * 3
        return [*doubled, super().lay_out(clip)[0], ("set_clip_loop", clip | {"end": 32})]

    def build(self):
        levels = [("set_track_volume", {"track_index": FIRST + n, "volume": 0.75 - n / 20}) for n in range(len(PARTS))]
        self.call("batch", commands=[{"type": kind, "params": each} for kind, each in [*self.commands(), *levels]])


class AbletonJs:
    """Everything that does not wait for an id is sent at once."""

    def __init__(self, folder, descriptor):
        self.socket = socket.socket(fileno=int(descriptor))
        self.server = "127.0.0.1", int(Path(folder, "ableton-js-server.port").read_text(encoding="utf-8"))
        self.written = []

    def together(self, *calls):
        for number, (namespace, target, name, arguments) in enumerate(calls):
            self.written.append({"ns": namespace, "nsid": target, "name": name, "args": arguments})
            message = json.dumps(self.written[-1] | {"uuid": str(number)}).encode()
            self.socket.sendto(bytes([number, 0, 1]) + zlib.compress(message), self.server)
        answers = {}
        while len(answers) < len(calls):
            answer = json.loads(zlib.decompress(self.socket.recv(65536)[3:]))
            if answer["uuid"] is not None:
                assert answer["event"] == "result", answer
                answers[int(answer["uuid"])] = answer["data"]
        return [answers[number] for number in range(len(calls))]

    def get(self, namespace, objects, name):
        return [(namespace, each["id"], "get_prop", {"prop": name}) for each in objects]

    def read(self):
        self.together(("song", None, "get_prop", {"prop": "tracks"}))

    def write(self):
        self.together(("song", None, "set_prop", {"prop": "tempo", "value": random.randrange(60, 180)}))

    def prepare(self):
        (items,) = self.together(("browser", None, "get_prop", {"prop": "instruments"}))
        self.items = {each["name"]: each["id"] for each in items}

    def build(self):
        making = [
            call
            for instrument in PARTS.values()
            for call in (
                ("song", None, "create_midi_track", {"index": -1}),
                ("browser", None, "load_item", {"id": self.items[instrument]}),
            )
        ]
        tracks = self.together(*making)[::2]
        names = [
            ("track", each["id"], "set_prop", {"prop": "name", "value": name})
            for each, name in zip(tracks, PARTS, strict=True)
        ]
        found = self.together(
            *self.get("track", tracks, "clip_slots"), *self.get("track", tracks, "mixer_device"), *names
        )
        slots, mixers = [each[0] for each in found[:4]], found[4:8]
        creating = [("clip_slot", slot["id"], "create_clip", [32.0]) for slot in slots]
        found = self.together(
            *creating, *self.get("clip_slot", slots, "clip"), *self.get("mixer-device", mixers, "volume")
        )
        last = []
        for level, (track, clip, volume) in enumerate(zip(tracks, found[4:8], found[8:], strict=True)):
            last.append(("device-parameter", volume["id"], "set_prop", {"prop": "value", "value": 0.75 - level / 20}))
            last.append(("clip", clip["id"], "set_notes", {"notes": [[*note, False] for note in NOTES]}))
            last.append(("track", track["id"], "duplicate_clip_to_arrangement", {"clip_id": clip["id"], "time": 0}))
        # Copying is slow in Live, so each copy is stretched instead.
        stretch = ("looping", False), ("loop_end", 256.0), ("looping", True)
        copies = self.together(*last)[2::3]
        self.together(
            *(("clip", each["id"], "set_prop", {"prop": name, "value": to}) for each in copies for name, to in stretch)
        )


def timed(work):
    time.sleep(random.uniform(0.05, 0.15))  # A call may arrive at any point between two ticks.
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def main(kind, job, *address):
    client = globals()[kind](*address)
    client.prepare()
    client.written.clear()
    times = [timed(getattr(client, job)) for _ in range(1 if job == "build" else 30)]
    print(json.dumps({"times": times, "written": json.dumps(client.written, separators=(",", ":"))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
