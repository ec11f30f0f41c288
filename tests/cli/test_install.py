import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from LiveSmith import __version__
from LiveSmith.cli import install
from LiveSmith.host.library import script_version


@pytest.mark.parametrize(
    ("parent", "name", "windows"),
    [
        ("Music/Ableton", "User Library", False),
        ('Volumes/Drum & Bass/Zoë\'s "SSD"'.replace('"', "" if sys.platform == "win32" else '"'), "Mine", False),
        ("OneDrive - Studio/ドキュメント/Ableton", "User Library", True),
    ],
)
def test_it_goes_into_the_library_that_live_names(computer, parent, name, windows):
    (computer.home / "Music/Ableton/User Library").mkdir(parents=True)
    target = computer.live(parent=parent, name=name, windows=windows)
    status, said = computer.run("install")
    assert (status, script_version(target)) == (0, __version__)
    assert all(words in said for words in (str(target), "Restart Live", "Tempo & MIDI", "Control Surface"))


@pytest.mark.parametrize(
    ("older", "newer"), [("12.9", "12.10"), ("9.7.7", "12.1"), ("12.4b7", "12.4"), ("12.4.1", "12.5b1")]
)
def test_the_newest_live_decides(computer, older, newer):
    new, old = computer.live(newer, "New"), computer.live(older, "Old")
    computer.preferences("13.0")
    computer.run("install")
    assert (new.exists(), old.exists()) == (True, False)


def test_a_library_on_an_unplugged_drive_is_named_and_not_replaced_by_another(computer):
    computer.live("12.1")
    library = computer.live("12.4", "Volumes/SSD").parents[1]
    library.rmdir()
    status, said = computer.run("install")
    assert (status, list(computer.home.rglob("LiveSmith"))) == (1, [])
    assert f"{library}, which is not there" in said


def test_without_preferences_it_finds_a_usual_place_or_asks(computer):
    status, said = computer.run("install")
    assert (status, "--to" in said) == (1, True)
    library = computer.home / "OneDrive/Documents/Ableton/User Library"
    library.mkdir(parents=True)
    computer.run("install")
    assert script_version(library / "Remote Scripts/LiveSmith") == __version__


def test_a_live_that_is_too_old_is_mentioned(computer):
    computer.live("11.3.4")
    assert "needs 12.1 or later" in computer.run("install")[1]


@pytest.mark.parametrize("to", ["", "/Remote Scripts/", "/Remote Scripts/LiveSmith"])
def test_every_way_to_name_the_place_means_the_same(computer, to):
    assert computer.run("install", "--to", f"~/User Library{to}")[0] == 0
    assert script_version(computer.home / "User Library/Remote Scripts/LiveSmith") == __version__


@pytest.mark.parametrize("nested", ["", "LiveSmith"])
def test_an_older_copy_is_replaced_whole(computer, nested):
    target = computer.live()
    (computer.copy(target / nested) / "stale.py").touch()
    assert computer.run("install")[0] == 0
    assert (script_version(target), list(target.rglob("stale.py"))) == (__version__, [])
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("theirs", ["LiveSmith/__init__.py", "LiveSmith/Song.als", "LiveSmith"])
def test_what_is_not_ours_is_left_alone(computer, theirs):
    file = computer.home / theirs
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(b"mine")
    status, said = computer.run("install", "--to", computer.home)
    assert (status, "left alone" in said, file.read_bytes()) == (1, True, b"mine")


def test_a_checkout_is_never_overwritten_even_through_a_link(computer):
    source = computer.copy(computer.home / "clone/LiveSmith")
    source.with_name("build.py").touch()
    assert computer.run("install", "--to", source.parent)[0] == 1
    link = computer.home / "LiveSmith"
    link.symlink_to(source)
    assert computer.run("install", "--to", computer.home)[0] == 0
    assert (script_version(source), script_version(link)) == ("0.0.1", __version__)


@pytest.mark.parametrize(
    ("owner", "call", "fails_at"), [(shutil, "copyfile", 5), (Path, "rename", 1), (Path, "rename", 2)]
)
def test_a_failure_part_way_leaves_the_old_copy(computer, monkeypatch, owner, call, fails_at):
    target, real, calls = computer.copy(computer.live()), getattr(owner, call), []

    def flaky(*arguments):
        calls.append(arguments)
        if len(calls) == fails_at:
            raise OSError("No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, call, flaky)
    status, said = computer.run("install")
    assert (status, "No space left" in said) == (1, True)
    assert (script_version(target), list(target.parent.iterdir())) == ("0.0.1", [target])


def test_only_what_live_needs_is_shipped_with_every_licence():
    names = [name.as_posix() for name in install.shipped_files()]
    assert {"__init__.py", "LICENSE", "window/index.html", "_vendor/certifi/cacert.pem"} <= set(names)
    assert not [name for name in names if name.startswith("cli/") or name.endswith((".pyc", ".so", ".pyd"))]
    packages = {name.split("/")[1] for name in names if name.startswith("_vendor/")}
    licensed = {name.split("/")[2] for name in names if name.startswith("_vendor/licenses/")}
    assert len(licensed) == len(packages - {"licenses", "__init__.py", ".built-from"})


def test_the_installed_packages_work_on_a_bare_python_beside_other_versions(computer):
    computer.run("install", "--to", computer.home)
    script = """
import sys
sys.path.insert(0, sys.argv[1])
lacking = "ssl _ssl ctypes asyncio pyexpat importlib.metadata _scproxy urllib.request webbrowser"
sys.modules.update(dict.fromkeys(lacking.split() + "urllib3 h11 certifi markdown_it mdurl".split()))
from LiveSmith._vendor import certifi, markdown_it
from LiveSmith.host import browser, doctor
assert "BEGIN CERTIFICATE" in certifi.contents()
print(markdown_it.MarkdownIt().renderInline("[a](<b c>)"), doctor.check_modules().detail)
"""
    done = subprocess.run([sys.executable, "-ISc", script, computer.home], capture_output=True, text=True, check=False)
    assert done.stdout == '<a href="b%20c">a</a> This Live has no ssl, so HTTPS goes through curl.\n', done.stderr
