"""Live Smith's MCP server beside three other scripts, in the same simulator: python -m tests.bench.peers [full|lean]"""

import json
import socket
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

import fake_live
from tests import peers
from tests.bench import peer_clients
from tests.tokens import tokens

BUILDS = 3
COSTS = {"Track.duplicate_clip_to_arrangement": 0.023, "Track.delete_clip": 0.012}
"""Seconds, as reported from real Live."""


@contextmanager
def live_smith(host, folder):
    with fake_live.launch(host=host, mcp=True) as live:
        yield live, ["LiveSmith", live.mcp_url, live.mcp_token], ()


def over_tcp(requirement, client):
    @contextmanager
    def start(host, folder):
        script = folder / "AbletonMCP"
        script = script if script.exists() else peers.from_wheel(requirement, folder)
        # These two read the Set from their own threads, which the simulator otherwise refuses.
        with fake_live.launch(host=host, script=script, env=peers.LOOPBACK, any_thread=True) as live:
            # They have no Timer, so Live lets go of the GIL only for update_display. The harness would at every tick.
            live.host = replace(live.host, period=0.1)
            yield live, [client, str(live.slots[0].surface.server.getsockname()[1])], ()

    return start


@contextmanager
def over_udp(host, folder):
    script = folder / "AbletonJS"
    script = script if script.exists() else peers.ableton_js(folder)
    with socket.socket(type=socket.SOCK_DGRAM) as client, mock.patch.object(tempfile, "tempdir", str(folder)):
        client.bind(("127.0.0.1", 0))
        (folder / "ableton-js-client.port").write_text(str(client.getsockname()[1]), encoding="utf-8")
        with fake_live.launch(host=host, script=script) as live:
            yield live, ["AbletonJs", str(folder), str(client.fileno())], (client.fileno(),)


PRODUCTS = {
    "Live Smith": live_smith,
    "ableton-mcp": over_tcp("ableton-mcp==1.4.5", "AbletonMcp"),
    "mcp-server-ableton-live": over_tcp("mcp-server-ableton-live==1.8.1", "Batching"),
    "ableton-js": over_udp,
}


def run(start, host, folder, job, costs=()):
    """In a new Live each time."""
    with start(host, folder) as (live, (kind, *address), sockets):
        live.tick(round(1 / live.host.period))
        live.world.costs.update(costs)
        first = len(live.tick_times)
        command = [sys.executable, peer_clients.__file__, kind, job, *address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, pass_fds=sockets) as client:
            try:
                live.until(lambda: client.poll() is not None, 120)
            finally:
                client.kill()
            result = json.load(client.stdout)
        if job == "build":
            for track in live.song.tracks[peer_clients.FIRST :]:
                assert (len(track.devices), track.arrangement_clips[-1].end_time) == (1, 256)
                assert len(track.clip_slots[0].clip.get_notes_extended(0, 128, 0, 32)) == len(peer_clients.NOTES)
        return statistics.median(result["times"]), max(live.tick_times[first:]) * 1000, tokens(result["written"])


def main(host="full"):
    print("| Median, ms | One read | One write | Request 9 | Its worst tick | With Live's costs | Tokens written |")
    print("|---" + "|--:" * 6 + "|")
    for name, start in PRODUCTS.items():
        with tempfile.TemporaryDirectory() as temporary:
            read, write = (run(start, host, Path(temporary), job)[0] for job in ("read", "write"))
            builds = [run(start, host, Path(temporary), "build") for _ in range(BUILDS)]
            costly = run(start, host, Path(temporary), "build", COSTS)[0]
        build, worst, written = map(statistics.median, zip(*builds, strict=True))
        print(
            f"| {name} | {read:.0f} | {write:.0f} | {build:.0f} | {worst:.1f} | {costly:.0f} | {written:,} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
