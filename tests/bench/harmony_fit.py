"""Fits LiveSmith/music/harmony/weights.py on the tuning songs: python -m tests.bench.harmony_fit (needs numpy)."""

from pathlib import Path

import numpy as np

from LiveSmith.music.harmony import weights as fitted
from LiveSmith.music.harmony.beats import cut_into_beats
from LiveSmith.music.harmony.clues import CLUES, LONGEST_RUN, change_cues, context_clues, run_clues
from LiveSmith.music.harmony.decoding import CONTEXT_BEATS, QUALITIES, ROLE_COUNT, roles
from LiveSmith.music.harmony.keys import PROFILES, key_profiles
from LiveSmith.music.harmony.steps import finish
from tests.bench.harmony_songs import TUNING, read_songs
from tests.bench.harmony_studies import melodies, studies

CHORDS = 12 * len(QUALITIES)
SCALE = 20  # Weights are stored as whole twentieths.
KEY_DECAY = 0.0007
DECAY = 0.05
MARGIN = 1.0  # Each beat under a wrong root must lose by this much.
HEADING = '''"""Written by tests/bench/harmony_fit.py, from generated exercises and songs 1-200 of POP909-CL.

POP909-CL is by Yao, Chen, Dubnov and Berg-Kirkpatrick, under the MIT licence.
"""

'''


def chord_example(song):
    """The clues of every run, the cues of every beat, and which runs and chords agree with the labels."""
    beats = finish(cut_into_beats(song.piano, song.meter))
    middles = np.array([(beat.start + beat.end) / 2 for beat in beats])
    owner = np.full(len(beats), -1)
    for index, label in enumerate(song.labels):
        owner[(middles >= label.start) & (middles < label.end)] = index if label.quality in QUALITIES else -1
    roots = np.array([*(label.root for label in song.labels), -1])[owner, None]
    wrong = (roots >= 0) & (roots != np.arange(CHORDS) // len(QUALITIES))
    cells, (allowed, cost) = [], np.zeros((2, len(beats), LONGEST_RUN, CHORDS), np.int8)
    for first in range(len(beats)):
        context = context_clues(beats, first - first % CONTEXT_BEATS)
        for extra, clues in enumerate(run_clues(beats, first)):
            cells += [(first * LONGEST_RUN + extra) * len(CLUES) * 12 + clue for clue in clues + context]
            cost[first, extra] = wrong[first : first + extra + 1].sum(0)
            if (owner[first : first + extra + 1] != owner[first]).any():
                continue
            size = (owner == owner[first]).sum()
            if owner[first] < 0:
                allowed[first, extra] = True
            elif size == extra + 1 or size > LONGEST_RUN:
                label = song.labels[owner[first]]
                allowed[first, extra, label.root * len(QUALITIES) + QUALITIES.index(label.quality)] = True
    return np.array(cells, np.int32), np.array(finish(change_cues(beats, song.meter)), np.float32), allowed, cost


def run_chances(scores):
    """Forward-backward: the chance of each run and chord, over every way to cut the song."""
    top = scores.max(2, keepdims=True)
    odds = np.exp(np.maximum(scores - top, -40))
    runs = (np.log(odds.sum(2)) + top[..., 0]).astype(float)
    count = len(runs)
    before, after = np.full(count + LONGEST_RUN, -1e9), np.full(count + LONGEST_RUN, -1e9)
    before[0] = after[count] = 0
    for first, back in zip(range(count), reversed(range(count)), strict=True):
        reach = slice(first + 1, first + 1 + LONGEST_RUN)
        before[reach] = np.logaddexp(before[reach], before[first] + runs[first])
        after[back] = np.logaddexp.reduce(runs[back] + after[back + 1 : back + 1 + LONGEST_RUN])
    later = np.lib.stride_tricks.sliding_window_view(after[1:], LONGEST_RUN)
    chances = np.exp(np.maximum(before[:count, None] + runs + later - after[0], -30)).astype(np.float32)
    return odds / odds.sum(2, keepdims=True) * chances[..., None]


def weight_places():
    """Which weight each clue, about each pitch class, gives to each chord."""
    places = np.zeros((len(CLUES), 12, 12, len(QUALITIES)), int)
    for clue, pitch_class, root, quality in np.ndindex(places.shape):
        role = quality if CLUES[clue].startswith("length") else roles(QUALITIES[quality])[pitch_class - root]
        places[clue, pitch_class, root, quality] = clue * ROLE_COUNT + role
    return places.reshape(-1, CHORDS)


def fit_chords(songs, epochs=10):
    """A semi-Markov conditional random field, by Adam on a few songs at a time."""
    examples, places, rng = [chord_example(song) for song in songs], weight_places(), np.random.default_rng(0)
    split = len(CLUES) * ROLE_COUNT
    weights, mean, spread = np.zeros((3, split + LONGEST_RUN * examples[0][1].shape[1]), np.float32)
    groups = [group for _ in range(epochs) for group in np.array_split(rng.permutation(len(examples)), 100)]
    for step, group in enumerate(groups):
        table, slope, table_slope = weights[places], DECAY * weights, 0
        for cells, cues, allowed, cost in (examples[index] for index in group):
            clues = np.zeros((len(cues) * LONGEST_RUN, len(places)), np.float32)
            np.add.at(clues.reshape(-1), cells, np.float32(1))
            openings = cues @ weights[split:].reshape(LONGEST_RUN, -1).T
            scores = (clues @ table).reshape(allowed.shape) + openings[..., None]
            error = run_chances(scores + np.float32(MARGIN) * cost) - run_chances(
                np.where(allowed, scores, np.float32(-1e4))
            )
            table_slope += clues.T @ error.reshape(-1, CHORDS)
            slope[split:] += (error.sum(2).T @ cues).ravel()
        slope[:split] += np.bincount(places.ravel(), table_slope.ravel(), split)
        mean, spread = 0.9 * mean + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights -= 0.05 * (1 - step / len(groups)) * mean / (np.sqrt(spread) + 1e-3)
    whole = np.rint(weights * SCALE).astype(int)
    rows = zip(CLUES, whole[:split].reshape(len(CLUES), -1).tolist(), strict=True)
    clues = {clue: tuple(row[: len(QUALITIES)] if clue.startswith("length") else row) for clue, row in rows}
    return clues, dict(enumerate(map(tuple, whole[split:].reshape(LONGEST_RUN, -1).tolist())))


def key_example(song):
    """The song's profiles as each of the 12 tonics sees them."""
    profiles = np.array(finish(key_profiles(song.piano, song.meter)))
    return np.array([np.roll(profiles, -tonic, 1).ravel() for tonic in range(12)])


def fit_keys(examples, keys):
    """Softmax regression over the 24 keys."""
    examples, weights, speed = np.array(examples), *np.zeros((2, len(PROFILES) * 12, 2))
    truth = np.eye(24)[[key.tonic * 2 + (key.mode == "minor") for key in keys]].reshape(-1, 12, 2)
    for _ in range(1000):
        odds = np.exp(examples @ weights)
        error = odds / odds.sum((1, 2), keepdims=True) - truth
        speed = 0.9 * speed + np.tensordot(examples, error, ((0, 1), (0, 1))) / len(keys) + KEY_DECAY * weights
        weights -= speed
    rows = weights.T.reshape(2, -1, 12).round(2).tolist()
    return {
        (mode, name): tuple(row)
        for mode, table in zip(("major", "minor"), rows, strict=True)
        for name, row in zip(PROFILES, table, strict=True)
    }


def main():
    songs = read_songs(TUNING) + studies(400, seed=1)
    # The key's profiles are made from detected chords, so those are fitted first.
    fitted.CHORD_CLUES, fitted.CHANGE_CUES = fit_chords(songs)
    keyed = [song for song in songs if song.key] + studies(600, seed=2) + melodies(300, seed=3)
    fitted.KEY_PROFILES = fit_keys([key_example(song) for song in keyed], [song.key for song in keyed])
    text = HEADING
    for name, kind in (
        ("CHORD_CLUES", "str, tuple[int"),
        ("CHANGE_CUES", "int, tuple[int"),
        ("KEY_PROFILES", "tuple[str, str], tuple[float"),
    ):
        rows = "".join(f"    {key!r}: {row},\n" for key, row in getattr(fitted, name).items())
        text += f"{name}: dict[{kind}, ...]] = {{\n{rows}}}\n".replace("'", '"')
    Path(fitted.__file__).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
