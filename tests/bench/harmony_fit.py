"""Rewrites LiveSmith/music/harmony/weights.py: python -m tests.bench.harmony_fit (needs jax)."""

from pathlib import Path
from textwrap import wrap

import numpy as np

from LiveSmith.music.harmony import weights as fitted
from LiveSmith.music.harmony.keys import PROFILES, key_profiles
from LiveSmith.music.harmony.steps import finish
from tests.bench.harmony_network import fit_chords
from tests.bench.harmony_songs import excerpt, read_songs
from tests.bench.harmony_studies import melodies, studies

MODES = ("major", "minor")
KEY_DECAY = 0.0007
HEADING = '''"""Written by tests/bench/harmony_fit.py, from generated exercises and songs 1-300 of POP909-CL.

POP909-CL is by Yao, Chen, Dubnov and Berg-Kirkpatrick, under the MIT licence.
"""

# For each layer of the network, a row of signed bytes for each of its outputs.
'''


def key_examples(songs):
    """Each song's profiles as each of the 12 tonics sees them, and its key among the 24."""
    profiles = np.array([finish(key_profiles(song.piano, song.meter)) for song in songs])
    truth = np.eye(24)[[song.key.tonic * 2 + MODES.index(song.key.mode) for song in songs]]
    return np.stack([np.roll(profiles, -tonic, 2) for tonic in range(12)], 1), truth.reshape(-1, 12, 2)


def chances(scores):
    odds = np.exp(scores)
    return odds / odds.sum((1, 2), keepdims=True)


def fit_song_profile(songs):
    """The mean song of each mode, scaled to give true confidences. Freer fits learn the labels' noise."""
    examples, truth = key_examples(songs)
    examples = examples[:, :, 0]
    means = np.tensordot(examples, truth, ((0, 1), (0, 1)))
    means /= np.linalg.norm(means, axis=0)
    return means * max(range(10, 400, 5), key=lambda k: np.log(chances(k * examples @ means))[truth > 0].sum())


def fit_loop_profiles(loops):
    """Softmax regression over the 24 keys."""
    examples, truth = key_examples(loops)
    examples = examples[:, :, 1:].reshape(len(loops), 12, -1)
    weights, speed = np.zeros((2, examples.shape[2], 2))
    for _ in range(1000):
        error = chances(examples @ weights) - truth
        speed = 0.9 * speed + np.tensordot(examples, error, ((0, 1), (0, 1))) / len(loops) + KEY_DECAY * weights
        weights -= speed
    return weights


def fit_keys(songs):
    keyed = [song for song in songs if song.key]
    loops = [excerpt(song, place) for song in keyed for place in (0, 0.5)] + studies(900, 2) + melodies(600, 3)
    tables = np.vstack([fit_song_profile(keyed), fit_loop_profiles(loops)]).T.reshape(2, -1, 12).round(2).tolist()
    return {
        (mode, name): tuple(row)
        for mode, table in zip(MODES, tables, strict=True)
        for name, row in zip(PROFILES, table, strict=True)
    }


def fit(songs, seed=0):
    """Replaces the weights in memory. The key's profiles are made from detected chords, so those come first."""
    fitted.CHORD_LAYERS = fit_chords(songs + studies(600, seed=1), seed)
    fitted.KEY_PROFILES = fit_keys(songs)


def write():
    layers = ("".join(f'        "{line}"\n' for line in wrap(layer, 108)) for layer in fitted.CHORD_LAYERS)
    text = "CHORD_LAYERS: tuple[str, ...] = (\n" + "".join(f"    (\n{layer}    ),\n" for layer in layers) + ")\n"
    rows = "".join(f"    {key!r}: {row},\n" for key, row in fitted.KEY_PROFILES.items()).replace("'", '"')
    text += f"KEY_PROFILES: dict[tuple[str, str], tuple[float, ...]] = {{\n{rows}}}\n"
    Path(fitted.__file__).write_text(HEADING + text, encoding="utf-8")


if __name__ == "__main__":
    fit(read_songs())
    write()
