"""A small convolutional network that scores each pitch class of each beat as the root of a chord.

Every pitch class goes through the same weights, so what is learnt in one key holds in all twelve.
"""

from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass

from . import weights
from .planes import Planes
from .steps import Steps

QUALITIES = ("", "m", "7", "maj7", "m7", "sus2", "sus4", "dim", "m7b5", "aug")


@dataclass(frozen=True)
class Layer:
    """What a layer reads of the one before it, seen from one pitch class of one beat."""

    width: int
    beats: tuple[int, ...] = (0,)  # the same pitch class this many beats earlier
    intervals: bool = False  # the other eleven pitch classes, and the clues again
    beat_mean: bool = False
    part_mean: bool = False


# A layer as wide as the one before adds to it. The last gives a score for each quality, and one for a change of chord.
LAYERS = (
    Layer(16, (-1, 0, 1)),
    Layer(16, (-2, 0, 2)),
    Layer(24, intervals=True),
    Layer(24, (-1, 0, 1), beat_mean=True),
    Layer(24, (-2, 0, 2), beat_mean=True),
    Layer(24, (-1, 0, 1), beat_mean=True, part_mean=True),
    Layer(len(QUALITIES) + 1),
)
_WINDOW = 12 * 1024  # values of a plane, which bounds the memory and the length of a step
_OVERLAP = 12 * sum(max(layer.beats) for layer in LAYERS)


def run_network(clues: Sequence[bytes]) -> Steps[list[bytearray]]:
    """The last layer's planes, in the form that `Planes.unpack` gives."""
    scores = [bytearray() for _ in range(LAYERS[-1].width)]
    for start in range(0, len(clues[0]), _WINDOW):
        lead = min(start, _OVERLAP)
        window = yield from _run_window([clue[start - lead : start + _WINDOW + _OVERLAP] for clue in clues])
        for plane, part in zip(scores, window, strict=True):
            plane.extend(part[2 * lead : 2 * (lead + _WINDOW)])
    return scores


def _run_window(clues: Sequence[bytes]) -> Steps[list[bytearray]]:
    planes = Planes(len(clues[0]) // 12)
    state = given = [planes.pack(clue) for clue in clues]
    scores = []
    for layer, text in zip(LAYERS, weights.CHORD_LAYERS, strict=True):
        inputs = yield from _inputs(planes, layer, state)
        inputs += given if layer.intervals else []
        table, size = memoryview(b64decode(text)).cast("b"), len(inputs) + 1
        outputs = []
        for index in range(layer.width):
            mixed = yield from planes.mix(table[index * size : (index + 1) * size], inputs)
            if layer is LAYERS[-1]:
                scores.append(planes.unpack(mixed))
            else:
                outputs.append(planes.rectify(mixed) + (state[index] if len(state) == layer.width else 0))
        state = outputs
    return scores


def _inputs(planes: Planes, layer: Layer, state: Sequence[int]) -> Steps[list[int]]:
    inputs = []
    for plane in state:
        yield
        inputs += [planes.delay(plane, beats) for beats in layer.beats]
        if layer.intervals:
            inputs += [planes.above(plane, semitones) for semitones in range(1, 12)]
        if layer.beat_mean:
            inputs.append(planes.mean_of_beat(plane))
        if layer.part_mean:
            overall = planes.mean_of_part(plane)
            inputs += [overall, planes.mean_of_beat(overall)]
    return inputs
