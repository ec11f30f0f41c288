"""The helper's own environment. The quick tests use a stand-in for uv; the others really install."""

import os
import re
import sys
from pathlib import Path

import pytest

from LiveSmith.cli.main import main
from LiveSmith.extensions.helper import environment, setup
from LiveSmith.extensions.helper.upkeep import Upkeep
from tests.helper.signals import tone, write
from tests.helper.stand_in import stand_in_for_python, stand_in_for_uv

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses shell scripts")


@pytest.fixture
def upkeep(shop, monkeypatch, tmp_path):
    monkeypatch.delenv("LIVESMITH_HELPER_PYTHON")
    monkeypatch.setattr(setup, "search_path", lambda: str(tmp_path / "bin"))
    return shop.part(Upkeep)


def set_up(loop, upkeep):
    upkeep.set_up()
    loop.until(lambda: upkeep._progress is None, 600)
    return loop.run(upkeep.status())


def environments(shop):
    return list(environment.home(shop.disk.folder).glob("python-*"))


def test_the_pins_are_those_that_the_tests_run_on():
    pins = re.findall(r"^(\S+==\S+) \\\n +--hash", environment.REQUIREMENTS.read_text(), re.MULTILINE)
    assert len(pins) == 5
    assert set(pins) <= set((Path(__file__).parents[2] / "vendor/development.txt").read_text().split())


def test_a_failure_or_a_cancel_leaves_the_old_environment_and_success_replaces_it(
    loop, shop, upkeep, tmp_path, monkeypatch
):
    assert loop.run(upkeep.examine())[0] is None
    assert "Install Python from python.org, or uv" in set_up(loop, upkeep)["failure"]

    download = stand_in_for_uv(tmp_path / "bin")
    assert set_up(loop, upkeep) == {"state": "ready", "progress": None, "failure": ""}
    assert "libsndfile" in loop.run(upkeep.examine())[1]
    first = environments(shop)

    download.write_text("echo 'error: no route to the index'; exit 2")
    status = set_up(loop, upkeep)
    assert (status["state"], environments(shop)) == ("ready", first)
    assert status["failure"].endswith("Check the connection. error: no route to the index")

    download.write_text("echo Downloading; /bin/sleep 60")
    upkeep.set_up()
    loop.until(lambda: upkeep._progress["done"] > 0.3)
    upkeep.cancel()
    loop.until(lambda: not loop.workers.busy, 5)
    assert environments(shop) == first

    (newer := tmp_path / "requirements.txt").write_text("numpy==9.9")
    monkeypatch.setattr(environment, "REQUIREMENTS", newer)
    assert loop.run(upkeep.status()) == {"state": "outdated", "progress": None, "failure": ""}
    download.write_text("")
    assert set_up(loop, upkeep)["state"] == "ready"
    assert len(environments(shop)) == 1
    assert environments(shop) != first
    assert loop.run(upkeep.examine())[0] is True


def test_install_succeeds_although_the_helper_cannot_be_set_up(upkeep, shop, tmp_path, monkeypatch, capsys):
    stand_in_for_python(tmp_path / "bin").write_text("echo offline; exit 1")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bin/python3"))
    monkeypatch.setenv("LIVESMITH_DATA", str(shop.disk.folder))
    assert main(["install", "--to", str(tmp_path / "scripts")]) == 0
    assert "offline\nOnly audio and local MCP servers need the helper" in capsys.readouterr().out
    assert (tmp_path / "scripts/LiveSmith/helper/requirements.txt").is_file()
    assert environments(shop) == []


@pytest.mark.outside
def test_install_makes_a_working_environment_once(loop, shop, helper, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("LIVESMITH_HELPER_PYTHON")
    monkeypatch.setenv("LIVESMITH_DATA", str(shop.disk.folder))
    for expected in True, False:
        assert main(["install", "--to", str(tmp_path / "scripts")]) == 0
        assert ("MCP servers, is ready" in capsys.readouterr().out) is expected
    assert not environment.find_environment(shop.disk.folder).python.startswith(sys.prefix)
    found = loop.run(helper.call("measure", {"path": str(write(tmp_path / "tone.flac", tone(-23, 1)))}))
    assert found["lufs"] == pytest.approx(-23, abs=0.1)
