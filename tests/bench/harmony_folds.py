"""Cross-validates chords and keys: python -m tests.bench.harmony_folds FOLDER [SEED] (needs jax).

A song's fold is its number modulo 5. Each run fits one fold's weights on the other four and keeps them in FOLDER;
once all five are there, it prints the figures.
"""

import pickle
import sys
from pathlib import Path

from LiveSmith.music.harmony import detect_chords, rank_keys, weights
from tests.bench.harmony_fit import fit
from tests.bench.harmony_songs import RICHLY_LABELLED, excerpt, read_songs, report_accuracy
from tests.bench.harmony_studies import studies

FOLDS = 5


def analyse(songs):
    return [(song, detect_chords(song.piano, song.meter), rank_keys(song.piano, song.meter)) for song in songs]


def report(paths, songs):
    whole, clips, exercises = [], [], []
    for fold, path in enumerate(paths):
        weights.CHORD_LAYERS, weights.KEY_PROFILES = pickle.loads(path.read_bytes())
        unseen = [song for song in songs if song.number % FOLDS == fold]
        whole += analyse(unseen)
        clips += analyse(excerpt(song, 0.25) for song in unseen)
        exercises += analyse(studies(100, seed=100 + fold))
    for fold in range(FOLDS):
        report_accuracy(f"Fold {fold}", [row for row in whole if row[0].number % FOLDS == fold])
    report_accuracy("Folds 1-4", [row for row in whole if row[0].number % FOLDS])
    report_accuracy("All folds", whole)
    report_accuracy("Plainly labelled", [row for row in whole if row[0].number not in RICHLY_LABELLED])
    report_accuracy("Richly labelled", [row for row in whole if row[0].number in RICHLY_LABELLED])
    report_accuracy("Eight-bar excerpts", clips)
    report_accuracy("Generated loops", exercises)


def main(folder, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    songs, paths = read_songs(), [folder / f"fold-{fold}.pickle" for fold in range(FOLDS)]
    for fold, path in enumerate(paths):
        if not path.exists():
            fit([song for song in songs if song.number % FOLDS != fold], seed)
            path.write_bytes(pickle.dumps((weights.CHORD_LAYERS, weights.KEY_PROFILES)))
            print(f"Fitted fold {fold}. Run again for {'the figures' if path == paths[-1] else 'the next'}.")
            return
    report(paths, songs)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
