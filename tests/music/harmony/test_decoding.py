import struct

import pytest

from LiveSmith.music.harmony import decoding
from LiveSmith.music.harmony.beats import Beat
from LiveSmith.music.harmony.network import QUALITIES
from LiveSmith.music.harmony.steps import finish

AM, AM7, F = (9, "m"), (9, "m7"), (5, "")


@pytest.mark.parametrize(("lead", "heard"), [(2, AM7), (32, AM)])
def test_only_a_close_call_goes_to_the_quality_that_the_song_prefers(monkeypatch, lead, heard):
    scores = [{AM7: 160}] * 32 + [{F: 160}] * 4 + [{AM7: 160, AM: 160 + lead}] * 4

    def network(_):
        yield
        planes = [[beat.get((root, quality), 0) for beat in scores for root in range(12)] for quality in QUALITIES]
        changes = [-32] * 12 * len(scores)
        return [b"".join(struct.pack("<H", 32_768 + score) for score in plane) for plane in (*planes, changes)]

    monkeypatch.setattr(decoding, "run_network", network)
    beats = [Beat(index, index + 1) for index in range(len(scores))]
    assert finish(decoding.decode(beats, (4, 4))) == [AM7] * 32 + [F] * 4 + [heard] * 4
