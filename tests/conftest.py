"""`--live` and `--host` choose the Live in which the product's tests run, unless a test needs a certain one."""

import contextlib
import functools

import pytest

import fake_live
from tests.providers import Provider
from tests.studio import Studio


def pytest_addoption(parser):
    parser.addoption("--live", default="12.4", help="the simulated Live's version")
    parser.addoption("--host", default="full", choices=("full", "lean"))


@pytest.fixture(scope="session")
def launch(request):
    """`fake_live.launch` in the chosen Live, without waits between ticks."""
    chosen = {"version": request.config.getoption("--live"), "host": request.config.getoption("--host")}
    return functools.partial(fake_live.launch, pace="fast", **chosen)


@pytest.fixture(scope="module")
def _running(launch):
    """One Live for as many tests of a module as ask for the same, because loading the script takes a while."""
    with contextlib.ExitStack() as stack:
        running = {}

        def get(options):
            if running.get("options") != options or running["live"].world.crashed:
                stack.close()
                running.update(options=options, live=stack.enter_context(launch(**options)))
            return running["live"]

        yield get


@pytest.fixture
def open_studio(_running):
    """Open a Set, with `launch`'s options. A module that uses this must not call `launch` too."""
    opened = []

    def open_set(set_file="demo", **options):
        opened.append(Studio(_running(options), set_file))
        return opened[-1]

    yield open_set
    for studio in opened[-1:]:
        assert studio.faults == []


@pytest.fixture
def studio(open_studio):
    return open_studio()


@pytest.fixture(scope="module")
def _provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def model(_provider):
    """A scripted provider with nothing scripted yet."""
    _provider.reset()
    yield _provider
    assert _provider.refusals == []
