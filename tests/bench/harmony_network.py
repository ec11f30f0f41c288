"""Fits the chord network. `forward` is LiveSmith/music/harmony/network.py over again, in floating point."""

from base64 import b64encode

import jax
import jax.numpy as jnp
import numpy as np

from LiveSmith.music.harmony.beats import cut_into_beats
from LiveSmith.music.harmony.clues import BEAT_CLUES, TONE_CLUES, clues
from LiveSmith.music.harmony.network import LAYERS, QUALITIES
from LiveSmith.music.harmony.planes import UNIT
from LiveSmith.music.harmony.steps import finish

EPOCHS = 14
BATCH = 512  # beats
CROPS = (128, 128, 128, 32)  # beats, in turn; the short ones stand for loops
RATE, DECAY, DROPOUT = 0.01, 0.15, 0.15
GAP = 4  # silent beats between songs, further than any layer looks
CLUES = TONE_CLUES + BEAT_CLUES
CHORDS = 12 * len(QUALITIES)
UNKNOWN = -1
LARGEST = 127 / UNIT


def example(song):
    """For each beat and the gap after the song: its clues, its chord, whether it is in the song, and which song."""
    beats = finish(cut_into_beats(song.piano, song.meter))
    planes = np.array([np.frombuffer(plane, np.uint8) for plane in finish(clues(beats, song.meter))])
    middles = np.array([(beat.start + beat.end) / 2 for beat in beats])
    chords = np.full(len(beats) + GAP, UNKNOWN)
    for label in song.labels:
        if label.quality in QUALITIES:
            covered = np.flatnonzero((middles >= label.start) & (middles < label.end))
            chords[covered] = label.root * len(QUALITIES) + QUALITIES.index(label.quality)
    given = np.pad(planes.T.reshape(-1, 12, CLUES), ((0, GAP), (0, 0), (0, 0)))
    return given, chords, np.arange(len(chords)) < len(beats), np.full(len(chords), song.number)


def first_weights(rng):
    """For each layer: weights by channel and view, weights for the clues if it reads them again, and constants."""
    layers, channels = [], CLUES
    for layer in LAYERS:
        views = len(layer.beats) + 11 * layer.intervals + layer.beat_mean + 2 * layer.part_mean
        spread = (0.7 / (channels * views)) ** 0.5
        shapes = (channels, views, layer.width), (CLUES * layer.intervals, layer.width), (layer.width,)
        layers.append([rng.normal(0, spread, shape).astype(np.float32) for shape in shapes])
        channels = layer.width
    return layers


def product(values, weights):
    return (values.reshape(-1, len(weights)) @ weights).reshape(*values.shape[:-1], -1)


def forward(layers, given, inside, kept):
    """Arrays are by crop, beat, pitch class and channel."""
    state, inside = given, inside[..., None, None]
    for layer, (weights, clue_weights, constants), keep in zip(LAYERS, layers, kept, strict=True):
        if layer.intervals:
            ring = weights[:, (np.arange(12)[:, None] - np.arange(12)) % 12].transpose(1, 0, 2, 3)
            heard = product(state.reshape(*state.shape[:2], -1), ring.reshape(-1, 12 * layer.width))
            mixed = constants + (heard.reshape(*state.shape[:3], -1) + product(given, clue_weights))
        else:
            near = jnp.concatenate([jnp.roll(state, beats, 1) for beats in layer.beats], -1)
            mixed = constants + product(near, weights[:, : len(layer.beats)].swapaxes(0, 1).reshape(-1, layer.width))
        if layer.beat_mean:
            mixed += product(state.mean(2, keepdims=True), weights[:, len(layer.beats)])
        if layer.part_mean:
            overall = state.sum(1, keepdims=True) / inside.sum(1, keepdims=True).clip(1)
            mixed += product(overall, weights[:, -2]) + product(overall.mean(2, keepdims=True), weights[:, -1])
        output = jax.nn.relu(mixed) * (inside * keep if layer.beat_mean else inside)
        state = state + output if state.shape == output.shape else output
    return mixed


def log_paths(odds, changes):
    """The log of the summed odds of every sequence of chords."""

    def advance(chances, beat):
        chances = (chances + beat[1][:, None]) * beat[0]
        total = chances.sum(1, keepdims=True)
        return chances / total, jnp.log(total)

    return jax.lax.scan(advance, jnp.ones((len(odds), CHORDS)) / CHORDS, (odds.swapaxes(0, 1), changes.T))[1].sum()


def loss(weights, given, chords, inside, numbers, kept):
    """That of a conditional random field, with a little for each beat's own chord and root."""
    layers, habits = weights
    scores = forward(layers, given / np.float32(UNIT) * inside[..., None, None], inside, kept)
    # Each song's liking for each quality is fitted and then thrown away, so that the network need not explain it.
    liking = habits[numbers] * (numbers > 0)[..., None]
    odds = jax.nn.softmax((scores[..., :-1] + liking[:, :, None]).reshape(*chords.shape, CHORDS)) + 1e-12
    changes = jnp.exp(jnp.clip(scores[..., -1].mean(2), -12, 12))
    unknown = ((chords == UNKNOWN) | ~inside)[..., None]
    right = odds * (unknown | (chords[..., None] == np.arange(CHORDS)))
    rooted = odds * (unknown | (chords[..., None] // len(QUALITIES) == np.arange(CHORDS) // len(QUALITIES)))
    alone = jnp.log(right.sum(2)).sum() / 4 + jnp.log(rooted.sum(2)).sum() / 8
    return (log_paths(odds, changes) - log_paths(right, changes) - alone) / chords.size


def orthogonalised(slope):
    """Muon's step (Jordan and others): Newton-Schulz iterations even out the singular values. It is sized as Adam's."""
    matrix = slope.reshape(-1, slope.shape[-1]) / (jnp.linalg.norm(slope) + 1e-9)
    for _ in range(5):
        square = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * square @ square - 4.775 * square)
    return matrix.reshape(slope.shape) * 0.2 * len(matrix) ** 0.5


@jax.jit
def improve(weights, means, spreads, step, rate, *batch):
    """A step of Muon for each layer's main weights, and of AdamW for the rest."""

    def moved(weight, slope, mean, spread):
        if weight.ndim == 3:
            move = orthogonalised(0.9 * mean + 0.1 * slope)
        else:
            move = mean / (jnp.sqrt(spread / (1 - 0.99**step)) + 1e-8)
        return jnp.clip(weight - rate * (move + DECAY * weight), -LARGEST, LARGEST)

    slopes = jax.grad(loss)(weights, *batch)
    means = jax.tree.map(lambda mean, slope: 0.9 * mean + 0.1 * slope, means, slopes)
    spreads = jax.tree.map(lambda spread, slope: 0.99 * spread + 0.01 * slope**2, spreads, slopes)
    return jax.tree.map(moved, weights, slopes, means, spreads), means, spreads


def fit_chords(songs, seed):
    """The layers as weights.py stores them, from random crops. Generated exercises have the number 0."""
    rng = np.random.default_rng(seed)
    columns = [np.concatenate(column) for column in zip(*map(example, songs), strict=True)]
    weights = first_weights(rng), np.zeros((columns[-1].max() + 1, len(QUALITIES)), np.float32)
    masks = [rng.random((64, BATCH, layer.width), np.float32) >= DROPOUT for layer in LAYERS]
    masks = [mask / np.float32(1 - DROPOUT) for mask in masks]
    means = spreads = jax.tree.map(np.zeros_like, weights)
    count = EPOCHS * len(columns[0]) // BATCH
    for step in range(1, count + 1):
        length = CROPS[step % len(CROPS)]
        crops = (rng.integers(len(columns[0]), size=(BATCH // length, 1)) + np.arange(length)) % len(columns[0])
        given, chords, inside, numbers = (column[crops] for column in columns)
        inside[:, :2] = False  # Keeps a crop's end from rolling round into its start.
        rate = RATE * min(1 - step / count, step / 50)
        kept = [mask[rng.integers(len(mask))].reshape(*crops.shape, 1, -1) for mask in masks]
        weights, means, spreads = improve(weights, means, spreads, step, rate, given, chords, inside, numbers, kept)
    return tuple(stored(*layer) for layer in weights[0])


def stored(weights, clue_weights, constants):
    table = np.vstack([weights.reshape(-1, len(constants)), clue_weights, constants])
    return b64encode(np.rint(table.T * UNIT).astype(np.int8).tobytes()).decode()
