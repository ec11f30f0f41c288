"""Whenever Live dies, the next start orders nothing, and fetches all that can be fetched."""

import json
import shutil
import threading
import time
from contextlib import closing, suppress

import pytest

from fake_live.host.wire import Exchange
from tests.child_live import child_live
from tests.extensions.audio.fake_services import HANG, MP3, Half, connect, fake_services, tone


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def saved(folder):
    rows = [
        row for path in folder.glob("conversations/*/artifacts.json") for row in json.loads(path.read_text())["saved"]
    ]
    return sorted((folder / row["path"]).read_bytes() for row in rows)


def rows(folder):
    return (
        list(json.loads((folder / "jobs.json").read_text())["jobs"].values()) if (folder / "jobs.json").exists() else []
    )


def test_live_is_killed_with_a_job_at_each_stage(tmp_path):
    def call(tool, **arguments):
        def run():
            with suppress(OSError):
                live.request("call", tool=tool, arguments=arguments)

        threading.Thread(target=run, daemon=True).start()

    with fake_services() as fake:
        with child_live(data_dir=tmp_path) as live:
            for provider in "lyria", "elevenlabs", "mureka", "suno", "sunoapi", "lalal":
                connect(live, fake, provider)
            live.request("call", tool="generate_music", arguments={"prompt": "dub", "service": "Lyria"})
            held = {
                "upload/": HANG,
                "/v0/audio": HANG,
                "/v1/music": Half(True),
                "query/": HANG,
                "/files/two": Half(True),
            }
            fake.instead = dict(held)
            call("separate_stems", at="a1", stems="bass")
            for service in "ElevenLabs", "Mureka", "Suno Platform", "SunoAPI.org":
                call("generate_music", prompt="dub", service=service)
            eventually(lambda: all(map(fake.seen, held)))
            live.process.kill()
            live.quit = lambda: 0
        fake.instead.clear()
        with child_live(data_dir=tmp_path) as live:
            eventually(lambda: [row["stage"] for row in rows(tmp_path)] == ["unknown"] * 2)
            jobs = {job["service"]: job["message"] for job in live.request("state")["jobs"]}
    assert sorted(jobs) == ["ElevenLabs", "Suno Platform"]
    assert "It is not known whether ElevenLabs took the order" in jobs["ElevenLabs"]
    assert saved(tmp_path) == sorted(map(tone, ("lyria", "song", "one", "two")))
    assert (len(fake.orders), len({each.path for each in fake.orders}), len(fake.seen("/files/one"))) == (5, 5, 1)


@pytest.mark.outside
@pytest.mark.parametrize(
    ("provider", "files"),
    [
        ("elevenlabs", [MP3]),
        ("lyria", [tone("lyria")]),
        ("mureka", [tone("song")]),
        ("suno", [MP3]),
        ("sunoapi", [tone("one"), tone("two")]),
        ("lalal", [tone("vocals"), tone("drum"), tone("rest")]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_live_starts_again_from_every_state_that_a_job_leaves_on_the_disk(launch, tmp_path, provider, files):
    folder, states = tmp_path / "data", {}

    def photograph():
        def contents():
            kept = [*folder.glob("jobs*"), *folder.glob("jobs/*"), *folder.glob("conversations/*/[!.]*")]
            return frozenset((path, path.read_bytes()) for path in kept if path.is_file())

        with suppress(OSError):
            if (before := contents()) not in states:
                copy = shutil.copytree(folder, tmp_path / str(time.monotonic_ns()))
                if contents() == before:
                    states[before] = copy, len(fake.orders)

    with fake_services() as fake:
        with launch(data_dir=folder) as live:
            connect(live, fake, provider)
            body = {"tool": "generate_music", "arguments": {"prompt": "dub"}}
            if provider == "lalal":
                (tmp_path / "mix.wav").write_bytes(tone("mix"))
                at = live.attach(tmp_path / "mix.wav")["id"]
                body = {"tool": "separate_stems", "arguments": {"at": at, "stems": ["vocals", "drums"]}}
            with closing(Exchange(f"{live.url}api/call", live.token, body)) as exchange:
                live.until(lambda: photograph() or (exchange.pump() and not rows(folder)), 60)
        assert len(states) >= 6
        for copy, ordered in states.values():
            answered = bool(list(copy.glob("jobs/*")) or saved(copy))
            (copy / "server.json").unlink()
            with launch(data_dir=copy) as live:
                live.state()
                live.until(lambda copy=copy: {row["stage"] for row in rows(copy)} <= {"unknown"}, 60)
            assert saved(copy) == (sorted(files) if answered else [])
            assert not rows(copy) if answered else rows(copy) or not ordered
        assert len(fake.orders) == 1
        print(f"{provider}: {len(states)} states")
