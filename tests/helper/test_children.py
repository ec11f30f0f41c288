"""Stdio children, and what becomes of them and of the helper when something ends."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from LiveSmith.extensions.helper import link
from LiveSmith.extensions.helper.link import HelperError

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses signals and shell scripts")

STUBBORN = """
import os, signal, subprocess, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
print(os.getppid(), os.getpid(), subprocess.Popen(["sleep", "60"]).pid, flush=True)
time.sleep(60)
"""


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *arguments]


def gone(*pids):
    listed = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(map(str, pids))], capture_output=True, check=False)
    return all(state.startswith(b"Z") for state in listed.stdout.split())


def stubborn(loop, helper):
    """The child, and the ids of the helper, the child and its own child."""
    child = loop.run(helper.spawn(python(STUBBORN)))
    return child, [int(pid) for pid in loop.run(child.receive()).split()]


def test_a_child_gets_its_arguments_as_typed_and_only_the_environment_that_it_needs(
    loop, helper, monkeypatch, tmp_path
):
    monkeypatch.setenv("OPENAI_API_KEY", "the user's")
    code = "import json, os, sys; print(json.dumps([sys.argv[1:], dict(os.environ), os.getcwd()])); sys.exit('bye')"
    assert not helper.running
    child = loop.run(helper.spawn(python(code, "$HOME; *", "鼓 é"), {"TOKEN": "its own"}, str(tmp_path)))
    arguments, environment, folder = json.loads(loop.run(child.receive()))
    assert (arguments, environment["TOKEN"], folder) == (["$HOME; *", "鼓 é"], "its own", str(tmp_path))
    assert not [name for name in environment if "KEY" in name or "LIVESMITH" in name or "THREADS" in name]
    with pytest.raises(HelperError, match="ended with code 1"):
        loop.run(child.receive())
    assert child.stderr == "bye\n"

    echo = loop.run(helper.spawn(["cat"]))
    lines = [b"a\tb", "鼓".encode(), b"x" * 3_000_000, b"", b"last"]
    for line in lines:
        echo.send(line)
    assert [loop.run(echo.receive()) for _ in lines] == lines

    for command, cwd, message in (
        (["no-such-program --flag"], None, "was not found"),
        (["cat"], str(tmp_path / "gone"), "working folder"),
        (["cat", "a\0b"], None, "could not be started"),
        ([], None, "Name the program"),
    ):
        with pytest.raises(HelperError, match=message):
            loop.run(helper.spawn(command, {}, cwd))


def test_npx_and_the_node_beside_it_are_found_with_a_bare_path(loop, helper, monkeypatch, tmp_path):
    for version in "v9.0.0", "v22.1.0":
        folder = tmp_path / ".nvm/versions/node" / version / "bin"
        folder.mkdir(parents=True)
        for name, text in ("npx", "#!/usr/bin/env node\n"), ("node", f"#!/bin/sh\necho {version}\n"):
            (folder / name).write_text(text)
            (folder / name).chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    assert loop.run(loop.run(helper.spawn(["npx"])).receive()) == b"v22.1.0"


def test_a_child_that_floods_is_held_back_and_holds_up_no_other(loop, helper):
    flood = loop.run(helper.spawn(["yes"]))
    noisy = loop.run(helper.spawn(python("import sys; sys.stderr.write('e' * 5_000_000 + 'end\\n'); input()")))
    endless = loop.run(helper.spawn(python("while True: print('x' * 65536, end='')")))
    with pytest.raises(HelperError, match="more than 16 MB"):
        loop.run(endless.receive())
    loop.until(lambda: noisy.stderr.endswith("end\n"))
    assert len(noisy.stderr) == 16 * 1024
    assert len(flood._lines) <= 256

    async def read_on():
        return {await flood.receive() for _ in range(1000)}

    assert loop.run(read_on()) == {b"y"}


def test_closing_a_child_ends_all_that_it_started(loop, helper):
    child, (host, *family) = stubborn(loop, helper)
    child.close()
    with pytest.raises(HelperError, match="closed"):
        child.send(b"late")
    loop.until(lambda: not helper._children)
    assert gone(*family)
    assert not gone(host)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_helper_that_crashes_or_hangs_takes_its_children_along_and_starts_again(loop, helper, monkeypatch, blow):
    child, family = stubborn(loop, helper)
    os.kill(family[0], blow)
    with monkeypatch.context() as patch:
        patch.setattr(link, "PATIENCE", 0.1)
        with pytest.raises(HelperError, match="stopped unexpectedly"):
            loop.run(helper.call("check", {}))
    assert "stopped unexpectedly" in child.ending
    loop.until(lambda: gone(*family))
    assert loop.run(loop.run(helper.spawn(["echo", "again"])).receive()) == b"again"


def test_the_helper_and_its_children_end_when_live_is_killed(loop, tmp_path):
    live = f"""
import os, pathlib, sys
from tests.helper.conftest import Helper, Log, Loop, Workshop
loop, folder = Loop(), pathlib.Path(sys.argv[1])
helper = Workshop(folder, loop.scheduler, loop.workers, Log(folder, tuple)).part(Helper)
print(loop.run(loop.run(helper.spawn({python(STUBBORN)!r})).receive()).decode(), flush=True)
os.kill(os.getpid(), 9)
"""
    variables = {**os.environ, "LIVESMITH_HELPER_PYTHON": sys.executable}
    printed = subprocess.run(
        [sys.executable, "-c", live, tmp_path], cwd=Path(__file__).parents[2], env=variables, stdout=-1, check=False
    )
    family = printed.stdout.decode().split()
    assert len(family) == 3
    while not gone(*family):
        loop.run(link.until(lambda: False, 0.2))


def test_an_idle_helper_ends(loop, helper, monkeypatch):
    child = loop.run(helper.spawn(["sh", "-c", "echo $PPID"]))
    host = int(loop.run(child.receive()))
    monkeypatch.setattr(link, "IDLE_LIFE", 0.05)
    loop.until(lambda: not helper.running)
    loop.until(lambda: gone(host))


def test_a_helper_of_another_version_or_that_cannot_start_says_what_to_do(loop, helper, monkeypatch):
    monkeypatch.setattr(link, "__version__", "0.0.1")
    with pytest.raises(HelperError, match=r"Live still runs 0\.0\.1\. Restart Live"):
        loop.run(helper.call("check", {}))
    for program, message in ("false", "did not start"), ("/no/python", "could not be started"), ("", "not set up"):
        monkeypatch.setenv("LIVESMITH_HELPER_PYTHON", program)
        with pytest.raises(HelperError, match=message):
            loop.run(helper.call("check", {}))
