"""Live refusing each write of a plan in turn."""

import itertools

import fake_live
from tests.studio import Studio


def fail_each_write(studio, *steps, stride=1, read=Studio.snapshot):
    """Every failed attempt leaves the Set as it was. The last attempt meets no failure, and applies."""
    before, playhead = read(studio), studio.song.current_song_time
    for writes in itertools.count(0, stride):
        studio.world.fail(None, after=writes)
        try:
            studio.apply(*steps)
        except fake_live.ToolError as error:
            message = str(error)
        else:
            studio.world.cancel_failure()
            assert writes > 0
            return
        assert not studio.world.failure_pending, message
        assert "The Set is as it was" in message
        assert read(studio) == before, message
        assert studio.song.current_song_time == playhead
