import sys

import pytest

from LiveSmith.extensions.helper.link import Helper, HelperError
from LiveSmith.host.log import Log
from LiveSmith.workshop import Workshop
from tests.loop import Loop


@pytest.fixture
def loop():
    loop = Loop()
    yield loop
    assert [error for error in loop.errors if not isinstance(error, HelperError)] == []


@pytest.fixture
def shop(loop, tmp_path, monkeypatch):
    monkeypatch.setenv("LIVESMITH_HELPER_PYTHON", sys.executable)
    shop = Workshop(tmp_path / "data", loop.scheduler, loop.workers, Log(tmp_path / "data", tuple))
    yield shop
    shop.close()


@pytest.fixture
def helper(shop):
    return shop.part(Helper)
