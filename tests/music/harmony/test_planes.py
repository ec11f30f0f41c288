import random
from struct import unpack

import pytest

from LiveSmith.music.harmony.planes import UNIT, Planes
from LiveSmith.music.harmony.steps import finish


@pytest.fixture(params=[1, 2, 9])
def beats(request):
    return request.param


def values(beats, seed=0):
    return random.Random(seed).randbytes(12 * beats)


def read(plane, beats):
    return [plane >> 24 * lane & 0xFFFFFF for lane in range(12 * beats)]


def test_a_mix_keeps_each_lane_to_itself(beats):
    planes, weights = Planes(beats), [127, -127, 3, 3, 0, -40]
    given = [values(beats, seed) for seed in range(5)]
    sums = [
        sum(weight * value for weight, value in zip(weights, [*lane, UNIT], strict=True)) / UNIT
        for lane in zip(*given, strict=True)
    ]
    mixed = finish(planes.mix(weights, list(map(planes.pack, given))))
    assert read(planes.rectify(mixed), beats) == pytest.approx([max(0, total) for total in sums], abs=0.5)
    scores = [(score - 32768) / 16 for score in unpack(f"<{12 * beats}H", planes.unpack(mixed))]
    assert scores == pytest.approx([total / UNIT for total in sums], abs=1 / 16)


def test_delays_bring_in_silence(beats):
    planes, given = Planes(beats), values(beats)
    assert planes.delay(planes.pack(given), 1) == planes.pack(bytes(12) + given[:-12])
    assert planes.delay(planes.pack(given), -1) == planes.pack(given[12:] + bytes(12))


@pytest.mark.parametrize("semitones", range(12))
def test_intervals_wrap_within_the_beat(beats, semitones):
    planes, given = Planes(beats), values(beats)
    expected = [given[lane - lane % 12 + (lane + semitones) % 12] for lane in range(len(given))]
    assert read(planes.above(planes.pack(given), semitones), beats) == expected


def test_means(beats):
    planes, given = Planes(beats), values(beats)
    of_beat = [sum(given[lane - lane % 12 :][:12]) / 12 for lane in range(len(given))]
    of_part = [sum(given[lane % 12 :: 12]) / beats for lane in range(len(given))]
    assert read(planes.mean_of_beat(planes.pack(given)), beats) == pytest.approx(of_beat, abs=1.5)
    assert read(planes.mean_of_part(planes.pack(given)), beats) == pytest.approx(of_part, abs=0.5)
