import random
from dataclasses import replace

import pytest

from LiveSmith.music.diff import diff
from LiveSmith.music.notation import parse_notes
from LiveSmith.music.notes import MusicError, Note, settle
from LiveSmith.music.transforms import BRIEF, Context, transform
from LiveSmith.music.transforms.operations import OPERATIONS

KIT = Context(pads={36: "Kick 909", 38: "Snare", 42: "Hihat Closed", 46: "Hihat Open"}, tempo=90, start=0, end=8)
EXAMPLES = [f"{op.names.split()[0]} {example}" for op in OPERATIONS for example in op.examples]


def clip(text):
    return [replace(note, id=at) for at, note in enumerate(parse_notes(text, pads=KIT.pads))]


BEAT = clip("1-2| kick: 1 3\n1-2| snare: 2v30 4\n1-2| closed hat: x*16\n1-2| open hat: /8 4.5")


@pytest.mark.parametrize(
    ("before", "script", "after"),
    [
        ("C3 E3", "transpose +2", "D3 F#3"),
        ("C3 E3", "Transpose down 1 octave", "C2 E2"),
        ("C3 E3 B3", "transpose +2 steps", "E3 G3 D4"),
        ("A2 C3", "transpose -1 steps in A dorian", "G2 B2"),
        ("C3 E3 A3", "mode minor", "C3 Eb3 Ab3"),
        ("A2 C3", "mode A minor to A major", "A2 C#3"),
        ("C#3 F3", "snap to G major", "C3 E3"),
        ("1|1.1 C3 @2.9 D3", "quantize to 1/8", "C3 @3 D3"),
        ("/16 C3 D3", "swing 1/16 75%", "/16 C3 .375 D3"),
        ("C3", "shift -1/8", "0|4.5 C3"),
        ("C3 D3", "stretch x2", "C3/2 D3/2"),
        ("C3/2 D3/4", "reverse", "r/4 D3/4 C3/2"),
        ("/16 C3-E3 @3 D3", "legato", "C3-E3/2 D3/16"),
        ("C3", "length 50%, velocity -10 then chance 25%", "C3/8v90p25%"),
        ("C3", "velocity 80%; velocity range 20; mute", "C3v80-100mute"),
        ("C3*3", "ramp 40 to 100", "C3v40 C3v70 C3"),
        ("C3-E3-G3/2", "arpeggiate 1/8 updown", "/8 C3 E3 G3 E3"),
        ("C3-E3", "strum 1/16 down", "E3 .25 C3/8."),
        ("C3-E3 D3-F3", "top: delete", "C3 D3"),
        ("C3 D3", "transpose: -2", "Bb2 C3"),
        ("/4 C3 C3/64 r/64 @3 D3v5 E3/64 | F3 .03125 F3", "clean", "C3:1.0625 | F3:1.03125"),
    ],
)
def test_operations(before, script, after):
    assert transform(clip(before), script, Context()) == parse_notes(after)


@pytest.mark.parametrize(
    ("selector", "count"),
    [
        ("hats", 34),
        ("kick, snare", 8),
        ("Kick 909", 4),
        ("all except hats", 8),
        ("kick in bar 2", 2),
        ("C1-D1 bars 1,2", 8),
        ("C1 D1", 8),
        (">D1 beats 2 4", 4),
        ("closed hat offbeats", 24),
        ("vel<40", 2),
        ("velocity 20-40", 2),
        ("length > 1/16", 2),
        ("kick 1|3-2|3", 2),
        ("kick bars 1|3-2|3", 2),
    ],
)
def test_selectors(selector, count):
    assert len(BEAT) - len(transform(BEAT, f"{selector}: delete", KIT)) == count


def test_quantising_halves_each_distance_and_counts_what_moved():
    notes = [Note(60 + at, at + 0.02 * at, 0.3, 70, True, 0.5, 9, 3, id=at) for at in range(5)]
    halfway = transform(notes, "quantise 1/16 50%", Context())
    assert [note.start for note in halfway] == pytest.approx([at + 0.01 * at for at in range(5)])
    assert [replace(new, start=old.start) for old, new in zip(notes, halfway, strict=True)] == notes
    tight = transform(notes, "quantise 1/16", Context())
    assert diff(notes, tight).summary() == "4 notes moved, 1 unchanged"
    assert diff(tight, transform(tight, "quantise 1/16", Context())).summary() == "0 notes moved or changed, of 5"


@pytest.mark.parametrize("seed", range(10))
def test_humanising_keeps_every_note_within_its_bounds(seed):
    script = f"hats: humanise 10ms vel 12 seed {seed}"
    after = transform(BEAT, script, KIT)
    change = diff(BEAT, after)
    assert (len(change.changed), change.added, change.removed) == (34, (), ())
    for old, new in change.changed:
        assert abs(new.start - old.start) <= 0.015
        assert abs(new.velocity - old.velocity) <= 12
    assert after == transform(BEAT, script, KIT) == settle(after)
    wild = transform(BEAT, f"humanize 2 beats seed {seed}", KIT)
    assert len(wild) == len(BEAT)
    assert all(0 <= note.start < 8 for note in wild)


@pytest.mark.parametrize("script", [*EXAMPLES, BRIEF.splitlines()[1]])
def test_every_taught_example_runs_and_keeps_ids(script):
    notes = clip("1| C3-E3-G3/2 F#1/4 A3/4")
    ids = [note.id for note in transform(notes, script, KIT) if note.id is not None]
    assert sorted(ids) == ([] if "delete" in script else list(range(5)))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("quantise 1/4", "would drop.*finer grid"),
        ("kick: transpose +6", "F#1 at 1"),
        ("transpose +100", "out of range"),
        ("humanise 10", "10ms"),
        ("shift 2", "no unit"),
        ("wobble", "not an operation"),
        ("cowbell: delete", "The pads are"),
        ("delete hats", "before a colon"),
        ("", "empty"),
    ],
)
def test_refusals_say_what_to_do(script, message):
    with pytest.raises(MusicError, match=message):
        transform(BEAT, script, KIT)


def test_cleaning_twice_changes_nothing_more():
    rng = random.Random(2)
    for _ in range(300):
        notes = [
            Note(
                60, rng.uniform(0, 3), rng.choice([0.02, 0.07, 0.1, 1]), rng.randint(1, 127), rng.random() < 0.1, id=at
            )
            for at in range(25)
        ]
        once = transform(notes, "clean", Context())
        assert not diff(once, transform(once, "clean", Context()))


def test_damaged_scripts_raise_only_music_errors():
    rng = random.Random(3)
    refused = 0
    for _ in range(3000):
        text = list(rng.choice(["", "bars 1-2 C1-C3: ", "beats 1 2.5 vel<40: ", "1|2-2|1 len>1/16: "]))
        text += rng.choice(EXAMPLES)
        at = rng.randrange(len(text))
        text[at : at + rng.randrange(3)] = rng.choice("|:/.,-+<=%019 xİ")
        try:
            assert all(note.duration > 0 for note in transform(BEAT[:8], "".join(text), KIT))
        except MusicError:
            refused += 1
    assert 0 < refused < 3000


def test_diff_pairs_by_id_and_forgives_rounding():
    before = [Note(60, 1 / 3, 1, id=1), Note(62, 1, 1, id=2), Note(64, 2, 1, id=3)]
    after = [Note(60, 0.3333333, 1, id=1), Note(63, 1, 1, id=2), Note(64, 2, 1)]
    assert diff(before, after).summary() == "1 note added, 1 removed, 1 transposed, 1 unchanged"


MIXED = [Note(36, 0, 0.25), Note(38, 1, 0.25), Note(42, 2, 0.25), Note(60, 4, 1), Note(64, 4, 1), Note(67, 4, 1)]


@pytest.mark.parametrize(
    ("selection", "pitches"),
    [
        (">C1 <C3", [38, 42]),
        ("<D1, >E3", [36, 67]),
        ("bar 1 beat 1, beat 2", [36, 38]),
        ("bar 2 top, bottom", [60, 67]),
        ("not (C1, C3 bar 1)", [38, 42, 60, 64, 67]),
        ("```\nbars 1\u20131 F♯1", [42]),
    ],
)
def test_terms_combine_as_their_writer_means(selection, pitches):
    assert [note.pitch for note in transform(MIXED, f"{selection}: mute // them", Context()) if note.mute] == pitches


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("velocity by 10", "which way"),
        ("velocity ±10", "humanise"),
        ("shift ±10ms", "missing"),
        ("shift to 2 bars", "by an amount"),
        ("transpose to 2", "by an amount"),
        ("length by 1/16", "new length"),
        ("not C1, bars 1: delete", "how far `not` reaches"),
        ("C1 not: delete", "what to leave out"),
        ("vel>40-80: delete", "either a limit"),
    ],
)
def test_words_that_could_mean_something_else_are_refused(script, message):
    with pytest.raises(MusicError, match=message):
        transform(MIXED, script, Context())


def test_typographic_signs_mean_the_plain_ones():
    typed, plain = (
        "`transpose \u22122`; humanise ±10ms vel +/-5; stretch \u00d72",
        "transpose -2; humanise 10ms vel 5; stretch x2",
    )
    assert transform(MIXED, typed, Context()) == transform(MIXED, plain, Context())
