"""The ways in that a newcomer takes, each from a fresh clone of the last commit."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import urllib.request
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BIN = "Scripts" if os.name == "nt" else "bin"


def run(*command, cwd, status=0, **environment):
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **environment}, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def requirements(name):
    lines = (ROOT / "vendor" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def test_everything_is_pinned_and_no_registry_is_named():
    backend = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["build-system"]["requires"]
    shipped = requirements("runtime.txt")
    for pin in (*shipped, *requirements("development.txt"), *requirements("node.txt"), *backend):
        assert re.match(r"[\w.-]+==[\w.]+( |$)", pin), pin
    assert all(" --hash=sha256:" in pin for pin in shipped)
    packages = json.loads((ROOT / "tests/javascript/package-lock.json").read_bytes())["packages"]
    assert all("integrity" in package and "resolved" not in package for name, package in packages.items() if name)


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "-q", ROOT, "Zoë's clone", cwd=tmp_path)
    return tmp_path / "Zoë's clone"


@pytest.fixture
def python(tmp_path):
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    return shutil.which("python", path=tmp_path / "env" / BIN)


def assert_holds_what_is_tracked_and_no_more(archive, clone, *paths):
    """Besides the vendored packages, each of which brings its licence."""
    with zipfile.ZipFile(archive) as opened:
        names = {name for name in opened.namelist() if not name.endswith("/") and ".dist-info/" not in name}
    vendored = {name for name in names if name.startswith("LiveSmith/_vendor/")}
    assert names - vendored == {*run("git", "ls-files", *paths, cwd=clone).splitlines(), "LiveSmith/LICENSE"}
    licensed = {name.split("/")[3] for name in vendored if "/licenses/" in name}
    assert len(licensed) == len(requirements("runtime.txt"))
    assert not [name for name in vendored if name.endswith((".pyc", ".so", ".pyd"))]


def assert_the_demo_serves_its_window(command, folder):
    command = [*command, "demo", "--no-browser", "--data", "data"]
    environment = {**os.environ, "LIVESMITH_LOCAL_SERVERS": ""}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            url = next(line.split()[1] for line in demo.stdout if line.startswith("Window:"))
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=20) as page:
                assert b"Live Smith" in page.read()
        finally:
            demo.terminate()


@pytest.mark.outside
def test_a_bare_python_builds_installs_and_demonstrates_without_the_test_tools(clone, python, tmp_path):
    run(python, clone / "build.py", cwd=tmp_path, PATH="")
    with zipfile.ZipFile(clone / "dist/LiveSmith.zip") as archive:
        assert {"LiveSmith/__init__.py", "LiveSmith/_vendor/h11/__init__.py"} <= set(archive.namelist())
    assert_holds_what_is_tracked_and_no_more(clone / "dist/LiveSmith.zip", clone, "LiveSmith", ":!LiveSmith/cli")
    offline = {"PATH": "", "PIP_NO_INDEX": "1", "LIVESMITH_DATA": str(tmp_path / "data")}
    run(python, clone / "build.py", "install", "--to", "scripts", cwd=tmp_path, **offline)
    assert (tmp_path / "scripts/LiveSmith/LICENSE").is_file()
    assert_the_demo_serves_its_window([python, clone / "build.py"], tmp_path)
    assert not (clone / ".venv").exists()
    assert run("git", "status", "--porcelain", cwd=clone) == ""


@pytest.mark.outside
def test_a_wheel_that_does_not_match_its_pin_stops_the_build(clone, python):
    pins = clone / "vendor/runtime.txt"
    pins.write_bytes(re.sub(rb"sha256:\w+", b"sha256:" + b"0" * 64, pins.read_bytes(), count=1))
    run(python, "build.py", cwd=clone, status=1)
    assert not (clone / "LiveSmith/_vendor").exists()


@pytest.mark.outside
@pytest.mark.parametrize("source", ["wheel", "folder", "git"])
def test_pip_gives_a_command_that_works_without_the_checkout(clone, python, tmp_path, source):
    package = f"git+{clone.as_uri()}" if source == "git" else clone
    if source == "wheel":
        run(python, "-m", "pip", "wheel", clone, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
        assert_holds_what_is_tracked_and_no_more(package, clone, "LiveSmith", "fake_live")
    run(python, "-m", "pip", "install", package, cwd=tmp_path)
    clone.rename(tmp_path / "gone")
    livesmith = shutil.which("livesmith", path=Path(python).parent)
    run(livesmith, "install", "--no-helper", "--to", "scripts", cwd=tmp_path)
    for name in ("LICENSE", "window/index.html", "_vendor/certifi/cacert.pem"):
        assert (tmp_path / "scripts/LiveSmith" / name).is_file()
    nowhere = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LIVESMITH_DATA"), str(tmp_path / "nobody"))
    assert "ok   Files" in run(livesmith, "doctor", "--to", "scripts", cwd=tmp_path, status=1, **nowhere)
    assert_the_demo_serves_its_window([livesmith], tmp_path)
