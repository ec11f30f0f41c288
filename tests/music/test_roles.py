import pytest

from LiveSmith.music.notes import Note
from LiveSmith.music.performance import describe_performance, nearest_grid
from LiveSmith.music.roles import Category, classify, from_name, tidy_name

LINE = [Note(33 + index % 3, index, 1) for index in range(8)]
CHORDS = [Note(pitch, bar * 4, 4) for bar in range(2) for pitch in (57, 60, 64)]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Lead Vocal", "Vocal"),
        ("bass drum", "Drums"),
        ("BassGuitar", "Bass"),
        ("Beat That Bass", "Bass"),
        ("HI-HATS 2", "Drums"),
        ("Sub", "Bass"),
        ("Moog Sub 37", "Synth"),
        ("MiniFreak V", "Synth"),
        ("Pad - Bass Machine", "Pad"),
        ("Bassoon idea", None),
        ("Tomorrow", None),
        ("Идея", None),
    ],
)
def test_a_name_tells_the_part_by_whole_words(name, label):
    found = classify(name)
    assert (found and found.label) == label


def test_contents_count_only_where_the_name_says_nothing():
    assert classify("Riser", pads=["Kick"]) is Category.FX
    assert classify("x", pads=["Kick"], notes=LINE) is Category.DRUMS
    assert classify("x", pads=["Slice 1", "Slice 2"], notes=LINE) is Category.SAMPLE
    assert classify("x", "Grand Piano", notes=LINE) is Category.KEYS
    assert classify("x", clips=["vox_01", "vox_02", "take"]) is Category.VOCAL
    assert [classify("Operator", notes=notes) for notes in (LINE, CHORDS, [])] == [
        Category.BASS,
        Category.CHORDS,
        Category.SYNTH,
    ]


@pytest.mark.parametrize("category", Category)
@pytest.mark.parametrize("name", ["MIDI", "Anna's idea", "vocal bass drums and more"])
def test_a_tidied_name_keeps_the_users_words_and_needs_no_more(category, name):
    tidied = tidy_name(name, category)
    assert name in tidied or name == "MIDI"
    assert from_name(tidied) is category
    assert tidy_name(tidied, category) is None


def test_timing_is_measured_against_the_grid_that_was_played():
    triplets = [Note(60, index / 3 + 0.02, 0.2, 80 + index) for index in range(6)]
    assert nearest_grid(triplets) == "1/8 triplet"
    assert describe_performance(triplets, "1/8 triplet", 120).endswith("on average, at most 10, leaning 10 ms late")
    assert describe_performance(LINE, nearest_grid(LINE), 120) == (
        "8 notes, A0 to B0, velocity 100-100 (mean 100), on the 1/16 grid"
    )
