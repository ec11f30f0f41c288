import random

import pytest

from LiveSmith.music.harmony import Key, Span, format_progression, parse_chord, parse_progression, reharmonise
from LiveSmith.music.notes import MusicError


def laid_out(text, *args):
    return [(span.chord.symbol, span.start, span.end) for span in parse_progression(text, *args)]


def test_chords_share_their_bar():
    assert laid_out("Am7 Dm7 | G7 | Cmaj7") == [("Am7", 0, 2), ("Dm7", 2, 4), ("G7", 4, 8), ("Cmaj7", 8, 12)]
    assert laid_out("| C F G |") == [("C", 0, 2), ("F", 2, 3), ("G", 3, 4)]
    assert laid_out("C F | G", (3, 4)) == [("C", 0, 2), ("F", 2, 3), ("G", 3, 6)]
    assert laid_out("C F | G", (6, 8), None, 6) == [("C", 6, 7.5), ("F", 7.5, 9), ("G", 9, 12)]


def test_holds_repeats_and_rests():
    assert laid_out("C . . G | % | N.C. F | /") == [("C", 0, 3), ("G", 3, 4), ("C", 4, 7), ("G", 7, 8), ("F", 10, 16)]


@pytest.mark.parametrize(
    "text",
    [
        "Am7, Dm7, G7, Cmaj7",
        "Am7-Dm7-G7-Cmaj7.",
        "a-7 - d-7 - g7 - cΔ",
        "Am7 → Dm7 -> G7 \u2013 Cmaj7",
        "|| Am7 | Dm7 |\r\n| G7 | Cmaj7 ||",
        "A minor 7, D min7, G dom7, C maj7",
        "vi7-ii7-V7-Imaj7",
    ],
)
def test_a_list_has_a_bar_for_each_chord_however_it_is_typed(text):
    assert laid_out(text, (4, 4), Key(0)) == [("Am7", 0, 4), ("Dm7", 4, 8), ("G7", 8, 12), ("Cmaj7", 12, 16)]


def test_an_empty_bar_holds_the_chord():
    assert laid_out("Am7 | | | G") == [("Am7", 0, 12), ("G", 12, 16)]


def test_alterations_stay_with_their_chord():
    assert laid_out("G7 b9 C7 #9 B9") == [("G7b9", 0, 4), ("C7#9", 4, 8), ("B9", 8, 12)]
    assert laid_out("G7(b9, #11), C") == [("G7b9#11", 0, 4), ("C", 4, 8)]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("ii V I", "needs a key"),
        ("C | Hm", '"Hm" is not a chord'),
        (" | ", "no chords"),
        ("% | C", "bar before"),
        ("|: C :|", "Write the bars out"),
        ("C " * 20_000, "in sections"),
    ],
)
def test_a_wrong_chart_names_the_cause(text, hint):
    with pytest.raises(MusicError, match=hint):
        parse_progression(text)


def test_the_formatter_writes_the_fewest_words():
    text = "Am7 Dm7 | G7 | . | C . . E7/G# | N.C. | N.C. Am"
    assert format_progression(parse_progression(text)) == text
    assert format_progression(parse_progression("Dm7 G7 | C"), key=Key(0)) == "ii7 V7 | I"
    assert format_progression([]) == ""


@pytest.mark.parametrize("meter", [(4, 4), (3, 4), (6, 8), (7, 8), (5, 4), (2, 2), (12, 8), (5, 32)])
def test_any_progression_survives_being_written_and_read(meter):
    rng = random.Random(1)
    for _ in range(40):
        spans, now, unit = [], 0, rng.choice([0.25, 0.5, 1, 1.5])
        for _ in range(rng.randint(1, 6)):
            spans.append(Span(now, now + unit * rng.randint(1, 6), parse_chord(rng.choice(["C", "F#m7", "Bb/D"]))))
            now = spans[-1].end + unit * rng.choice([0, 0, 5])
        assert parse_progression(format_progression(spans, meter), meter) == spans


@pytest.mark.parametrize(
    ("technique", "key", "before", "after"),
    [
        ("tritone substitution", Key(0), "Dm7 | G7 | Cmaj7", "Dm7 | Db7 | Cmaj7"),
        ("Tritone-Substitution", Key(0), "C | F | G | C", "C | F | Db7 | C"),
        ("ii-V", Key(0), "C | G | C | E7 | Am", "C | Dm7 G7 | C | Bm7b5 E7 | Am"),
        ("secondary dominant", Key(0), "C | Am | Dm | G7 | C", "C E7 | Am A7 | Dm D7 | G7 | C"),
        ("passing diminished", Key(0), "C | Dm7 | F | G", "C C#dim7 | Dm7 | F F#dim7 | G"),
        ("modal interchange", Key(0), "C | Fmaj7 | Am | G", "C | Fm7 | Ab | G"),
        ("modal interchange", Key(9, "minor"), "Am | Dm | Em", "Am | D | E"),
    ],
)
def test_reharmonising(technique, key, before, after):
    [alternative] = reharmonise(parse_progression(before), key, technique)
    assert format_progression(alternative.spans) == after


def test_every_technique_that_applies_is_offered_and_explained():
    alternatives = reharmonise(parse_progression("Dm7 | G7 | Cmaj7", (3, 4)), Key(0), meter=(3, 4))
    assert [one.technique for one in alternatives] == [
        "tritone substitution",
        "secondary dominants",
        "modal interchange",
    ]
    assert alternatives[0].explanation.endswith("same third and seventh: G7 becomes Db7.")
    assert format_progression(alternatives[1].spans, (3, 4)) == "Dm7 . D7 | G7 | Cmaj7"
    with pytest.raises(MusicError, match="passing diminished"):
        reharmonise([], Key(0), "jazzier")
