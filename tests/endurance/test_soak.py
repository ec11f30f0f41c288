"""A short soak. `python -m tests.bench.soak` is the whole one."""

from tests.endurance.soak import soak


def test_nothing_grows_or_goes_astray(launch):
    rig = soak(1, 3, 40, launch)
    assert rig.faults == []
    assert rig.ledger.checked["msg"] > 0
