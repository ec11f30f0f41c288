"""One browser page and one simulated Live serve these tests, since starting either costs more than a test."""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.child_live import ROOT, child_live
from tests.chromium import launch
from tests.providers import Provider
from tests.window.window import Window

PATIENCE_MS = 20_000
_IS_LAST = pytest.StashKey[bool]()
_running = ExitStack()


@cache
def _page():
    expect.set_options(timeout=PATIENCE_MS)
    browser = _running.enter_context(launch(_running.enter_context(sync_playwright())))
    page = browser.new_page(viewport={"width": 420, "height": 640}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    return page


@cache
def _provider():
    return _running.enter_context(Provider(tls=True, models=("fake-model", "other-model")))


@cache
def _live():
    env = {"SSL_CERT_FILE": _provider().ca_file, "LIVESMITH_SIGN_IN_SERVER": _provider().origin}
    return _running.enter_context(child_live(env=env))


@pytest.fixture(autouse=True)
def _closed_after_the_last(request):
    """Playwright cannot start twice in a thread, so it must be gone before another folder's tests begin."""
    yield
    if request.node.stash[_IS_LAST]:
        for started in _page, _provider, _live:
            started.cache_clear()
        _running.close()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item, nextitem):
    item.stash[_IS_LAST] = nextitem is None or nextitem.path.parent != Path(__file__).parent


@pytest.fixture(scope="session")
def dist():
    # `build.py test` has built it before it starts the workers, which must not rebuild it under each other.
    if "PYTEST_XDIST_WORKER" not in os.environ:
        subprocess.run([sys.executable, ROOT / "build.py"], check=True, capture_output=True)
    return ROOT / "dist" / "LiveSmith"


@pytest.fixture
def provider():
    _provider().reset(models=("fake-model", "other-model"))
    return _provider()


@pytest.fixture
def live(provider):
    """The demo Set as it was first opened, with a model connected and a new conversation."""
    live = _live()
    live.request("stop")
    live.user("reopen", gap=0)
    live.use_model("chat", provider.base_url, provider.model, provider.key)
    live.request("conversation/new")
    return live


@pytest.fixture
def open_window():
    """Every test that uses a window also proves that it logged no error and asked no other origin for anything."""
    windows = []

    def open_in_place_of_the_last(url):
        if windows:
            windows[-1].close()
        windows.append(Window(_page(), url))
        return windows[-1]

    yield open_in_place_of_the_last
    if windows:
        windows[-1].close()
    assert [fault for window in windows for fault in window.faults] == []


@pytest.fixture
def window(live, open_window):
    window = open_window(live.window_url)
    expect(window.composer).to_be_focused()
    return window
