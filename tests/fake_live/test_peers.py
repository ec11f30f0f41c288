"""Other people's Remote Scripts, unmodified, each driven through its own protocol. Their servers never run."""

import json
import socket
import tempfile
import zlib

import pytest

import fake_live
from tests.peers import LOOPBACK, WHEELS, ableton_js, from_wheel

pytestmark = pytest.mark.outside

NOTES = [(36, 0.0, 1.0, 100), (43, 1.5, 0.5, 80)]


def assert_built(live):
    assert len(live.song.tracks) == 5
    notes = live.song.tracks[4].clip_slots[0].clip.get_all_notes_extended()
    assert [(note.pitch, note.start_time, note.duration, note.velocity) for note in notes] == NOTES
    assert not live.errors
    assert not live.world.not_simulated


@pytest.mark.parametrize("requirement", WHEELS)
def test_a_threaded_tcp_script_builds_a_clip(tmp_path, requirement):
    script = from_wheel(requirement, tmp_path)
    notes = [dict(zip(("pitch", "start_time", "duration", "velocity"), note, strict=True)) for note in NOTES]
    commands = {
        "create_midi_track": {"index": -1},
        "create_clip": {"track_index": 4, "clip_index": 0, "length": 4.0},
        "add_notes_to_clip": {"track_index": 4, "clip_index": 0, "notes": notes},
    }

    def speak(address):
        with socket.create_connection(address, timeout=20) as connection:
            for name, parameters in commands.items():
                connection.sendall(json.dumps({"type": name, "params": parameters}).encode())
                answer = json.loads(connection.recv(65536))
                assert answer["status"] == "success", answer

    with fake_live.launch(script=script, env=LOOPBACK) as live:
        surface = live.slots[0].surface
        assert surface.running, f"The script bound no port: {live.log}"
        live.beside(lambda: speak(surface.server.getsockname()))
        assert_built(live)


def test_ableton_js_builds_a_clip_over_udp(tmp_path, monkeypatch):
    script = ableton_js(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def ask(namespace, target, name, arguments):
        message = {"ns": namespace, "nsid": target, "name": name, "args": arguments, "uuid": name}
        port = int((tmp_path / "ableton-js-server.port").read_text(encoding="utf-8"))
        client.sendto(b"\x01\x00\x01" + zlib.compress(json.dumps(message).encode()), ("127.0.0.1", port))
        while (answer := json.loads(zlib.decompress(client.recv(65536)[3:])))["uuid"] != name:
            pass
        assert answer["event"] == "result", answer
        return answer["data"]

    def speak():
        track = ask("song", None, "create_midi_track", {"index": -1})
        slot = ask("track", track["id"], "get_prop", {"prop": "clip_slots"})[0]
        ask("clip_slot", slot["id"], "create_clip", [4.0])
        clip = ask("clip_slot", slot["id"], "get_prop", {"prop": "clip"})
        ask("clip", clip["id"], "set_notes", {"notes": [[*note, False] for note in NOTES]})
        assert ask("session", None, "setup_session_box", {"num_tracks": 2, "num_scenes": 2})

    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.bind(("127.0.0.1", 0))
        client.settimeout(20)
        (tmp_path / "ableton-js-client.port").write_text(str(client.getsockname()[1]), encoding="utf-8")
        with fake_live.launch(script=script) as live:
            live.beside(speak)
            assert_built(live)
