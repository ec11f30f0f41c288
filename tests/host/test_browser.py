import shlex
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from LiveSmith.host import browser

URL = "http://127.0.0.1:47120/#ticket=a&b=$(c) 'd'"
APP = [f"--app={URL}", "--window-size=420,640"]

posix = pytest.mark.skipif(sys.platform == "win32", reason="The stand-in browsers are shell scripts.")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes a program on an otherwise empty PATH, and returns a way to read the arguments that it got."""
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("BROWSER", raising=False)

    def make(name, status=0):
        file, heard = tmp_path / name, tmp_path / f"{name}.heard"
        file.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {shlex.quote(str(heard))}\nexit {status}\n', "utf-8")
        file.chmod(0o700)
        return lambda: heard.read_text("utf-8").splitlines() if heard.exists() else None

    return make


@posix
def test_a_chromium_browser_gets_a_small_app_window(program):
    chrome, default = program("google-chrome"), program("xdg-open")
    browser.open_window(URL)
    assert (chrome()[:2], default()) == (APP, None)


@posix
@pytest.mark.parametrize("broken_chromium", [False, True])
def test_otherwise_the_default_browser_opens_it(program, broken_chromium):
    default = program("xdg-open")
    if broken_chromium:
        program("chromium", status=1)
    browser.open_window(URL)
    assert default() == [URL]


@posix
@pytest.mark.parametrize(("tail", "heard"), [("", [URL]), (" --url=%s -x", [f"--url={URL}", "-x"])])
def test_the_users_own_command_wins_and_the_url_stays_one_word(program, monkeypatch, tail, heard):
    chosen, chromium = program("my browser"), program("chromium")
    monkeypatch.setenv("BROWSER", f"'my browser'{tail}")
    browser.open_window(URL)
    assert (chosen(), chromium()) == (heard, None)


@pytest.mark.parametrize(("chosen", "cause"), [("", "No browser"), ("gone", "BROWSER"), ("'unclosed", "BROWSER")])
def test_a_failure_names_its_cause_and_not_the_ticket(program, monkeypatch, chosen, cause):
    monkeypatch.setenv("BROWSER", chosen)
    with pytest.raises(OSError, match=cause) as failure:
        browser.open_window(URL)
    assert "ticket" not in str(failure.value)


@pytest.mark.parametrize(
    ("platform", "installed", "chosen", "command"),
    [
        (
            "darwin",
            "Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
            "",
            ["/usr/bin/open", "-na", "{home}/Applications/Brave Browser.app", "--args", *APP],
        ),
        ("darwin", "nothing", "", ["/usr/bin/open", URL]),
        ("win32", "Microsoft/Edge/Application/msedge.exe", "", ["{home}/Microsoft/Edge/Application/msedge.exe", *APP]),
        ("win32", "nothing", r'"C:\Program Files\ff.exe" C:\profile', [r"C:\Program Files\ff.exe", r"C:\profile", URL]),
    ],
)
def test_the_commands_for_macos_and_windows(tmp_path, monkeypatch, platform, installed, chosen, command):
    started = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(browser, "_start", started.append)
        patch.setattr(browser.shutil, "which", lambda name: None)
        patch.setattr(Path, "is_file", lambda path: path == tmp_path / installed)
        for name, value in {"HOME": tmp_path, "PROGRAMFILES(X86)": tmp_path, "BROWSER": chosen}.items():
            patch.setenv(name, str(value))
        browser.open_window(URL)
    assert started[0][: len(command)] == [word.format(home=tmp_path) for word in command]


def test_the_launcher_leads_to_exactly_the_url():
    url, attributes, parser = f'{URL}"><script>', [], HTMLParser()
    parser.handle_starttag = lambda tag, pairs: attributes.extend(pairs)
    parser.feed(browser.launcher_html(url))
    assert {("content", f"0; url={url}"), ("href", url)} <= set(attributes)
