"""What the chord network is shown: measures of each pitch class in each beat, and of each beat as a whole."""

from collections.abc import Sequence

from ..time import Meter, bar_length
from .beats import NO_PITCH, Beat
from .planes import UNIT
from .steps import Steps, batches

TONE_CLUES = 16
BEAT_CLUES = 13
_NEARBY = 24  # beats either side that stand in for the local key
_LARGEST = 255 / UNIT


def clues(beats: Sequence[Beat], meter: Meter) -> Steps[list[bytes]]:
    """A plane for each clue, with a byte for each of the twelve pitch classes of each beat."""
    tones = yield from _tone_clues(beats)
    rhythm = yield from _beat_clues(beats, meter)
    planes = []
    for table, count in ((tones, TONE_CLUES), (rhythm, BEAT_CLUES)):
        for clue in range(count):
            planes.append(bytes(table[clue::count]))
            yield
    return planes


def _tone_clues(beats: Sequence[Beat]) -> Steps[bytearray]:
    totals = [[0.0] * 12]
    velocities = []
    for batch in batches(beats):
        for beat in batch:
            totals.append(totals[-1].copy())
            for pitch_class, tone in beat.tones.items():
                totals[-1][pitch_class] += tone.held
            velocities.append(max((tone.velocity for tone in beat.tones.values()), default=0))
        yield
    table = bytearray()
    for index, beat in enumerate(beats):
        if index % 4 == 0:
            since, until = totals[max(0, index - _NEARBY)], totals[min(len(beats), index + 4 + _NEARBY)]
            nearby = [after - before for before, after in zip(since, until, strict=True)]
            most = max(nearby) or 1
            common = [round(UNIT * (time / most) ** 0.5) for time in nearby]
            loudest = max(velocities[max(0, index - 2) : index + 6]) or 1
            floor = min(other.bass for other in beats[max(0, index - 4) : index + 8])
            yield
        for pitch_class in range(12):
            table.append(common[pitch_class])
            if not (heard := beat.tones.get(pitch_class)):
                table += bytes(TONE_CLUES - 1)
                continue
            measures = (
                1,
                heard.held,
                heard.longest,
                heard.inner,
                heard.inner > 0,
                min(heard.doubled - heard.held, 2),
                min(heard.on_beat, 4) ** 0.5,
                min(heard.off_beat, 4) ** 0.5,
                heard.velocity / loudest,
                min(2, max(0, (72 - heard.lowest) / 24)),
                max(0, 1 - (heard.lowest - floor) / 16),
                heard.lowest == beat.bass,
                beat.attack % 12 == pitch_class and beat.attack != NO_PITCH,
                beat.late_bass % 12 == pitch_class and beat.late_bass != NO_PITCH,
                beat.top % 12 == pitch_class and beat.top != NO_PITCH,
            )
            table.extend([int(UNIT * measure) for measure in measures])
    return table


def _beat_clues(beats: Sequence[Beat], meter: Meter) -> Steps[bytearray]:
    """Signs that a chord starts on a beat. Accents a bar apart reveal bar lines that the ruler misses."""
    unit = beats[0].end - beats[0].start
    per_bar = round(bar_length(meter) / unit)
    accents = [beat.accent**0.5 for beat in beats]
    table = bytearray()
    for index, beat in enumerate(beats):
        before = beats[max(0, index - 1)]
        usual = 2 * _mean(accents, index, 1, 8) + 0.2
        place = round(beat.start / unit) % per_bar
        measures = (
            accents[index] / usual,
            _mean(accents, index, per_bar, 3) / usual,
            _mean(accents, index, 2, 3) / usual,
            _mean(accents, index, 4, 8) / usual,
            place == 0,
            place * 2 == per_bar,
            beat.attack == NO_PITCH,
            beat.attack < before.bass,
            beat.bass % 12 == before.bass % 12,
            beat.tied == 0,
            len(beat.tones) / 5,
            len(beat.tones.keys() - before.tones.keys()) / 3,
            len(before.tones.keys() - beat.tones.keys()) / 3,
        )
        table += bytes([int(UNIT * min(measure, _LARGEST)) for measure in measures]) * 12
        if index % 40 == 0:
            yield
    return table


def _mean(values: Sequence[float], centre: int, stride: int, reach: int) -> float:
    chosen = values[max(centre % stride, centre - stride * reach) : centre + stride * reach + 1 : stride]
    return sum(chosen) / len(chosen)
