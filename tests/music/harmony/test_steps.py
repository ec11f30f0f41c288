import random

from LiveSmith.music.harmony.steps import MAX_NOTES, finish, in_time_order
from LiveSmith.music.notes import Note


def test_unordered_notes_are_sorted_in_steps_and_ties_keep_their_order():
    rng = random.Random(0)
    notes = [Note(rng.randrange(128), rng.randrange(500), 1) for _ in range(MAX_NOTES)]
    assert finish(in_time_order(notes)) == sorted(notes, key=lambda note: note.start)
    assert sum(1 for _ in in_time_order(notes)) >= 20
