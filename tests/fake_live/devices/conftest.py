import pytest

from fake_live.lom import World
from fake_live.sets import default_set


@pytest.fixture
def start():
    def start(version="12.4", **quirks):
        world = World(version, **quirks)
        world.open(default_set)
        return world

    return start


@pytest.fixture
def world(start):
    return start()


@pytest.fixture
def midi(world):
    return world.song.tracks[0]


@pytest.fixture
def audio(world):
    return world.song.tracks[2]
