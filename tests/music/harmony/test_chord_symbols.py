import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from LiveSmith.music.harmony import Key, parse_chord, parse_key, roman_numeral
from LiveSmith.music.harmony.chords import close_voicing, spell_chord
from LiveSmith.music.harmony.numerals import parse_numeral
from LiveSmith.music.harmony.scales import SCALES
from LiveSmith.music.notes import MusicError


@pytest.mark.parametrize(
    ("spellings", "intervals"),
    [
        ("C|c|Cmaj|CM|C major", (0, 4, 7)),
        ("Cm|Cmin|C-|C minor|Cmi|CMIN", (0, 3, 7)),
        ("Cmaj7|CM7|CΔ|CΔ7|Cma7|CMAJ7|C maj7|C^7|Cmajor 7th", (0, 4, 7, 11)),
        ("Cm7|C-7|cmin7|Cmi7|CMIN7", (0, 3, 7, 10)),
        ("Cm7b5|Cø|Cø7|C-7♭5|Cm7(b5)|Cm7-5|C half-diminished", (0, 3, 6, 10)),
        ("Cdim7|C°7|Co7|CDIM7", (0, 3, 6, 9)),
        ("Caug|C+|C(#5)", (0, 4, 8)),
        ("C7#5|C7+|C+7|Caug7|C7+5|C7aug", (0, 4, 8, 10)),
        ("CmM7|Cm(maj7)|Cminmaj7|C-Δ7|Cm/maj7", (0, 3, 7, 11)),
        ("Csus|Csus4|C4", (0, 5, 7)),
        ("C7sus4|C7sus|Csus7", (0, 5, 7, 10)),
        ("C69|C6/9|C6add9", (0, 4, 7, 9, 14)),
        ("Cadd9|C(9)|C(add9)|Cmajadd9", (0, 4, 7, 14)),
        ("Cmadd9|Cm(add9)|Cm(9)", (0, 3, 7, 14)),
        ("C7b9#11|C7(b9,#11)|C7(b9, +11)|C7b9/#11", (0, 4, 7, 10, 13, 18)),
        ("C5|Cno3|C(omit3)", (0, 7)),
        ("C13|C9(13)", (0, 4, 7, 10, 14, 21)),
        ("C13b9", (0, 4, 7, 10, 13, 21)),
    ],
)
def test_every_way_to_write_a_chord_gives_its_notes(spellings, intervals):
    for text in spellings.split("|"):
        chord = parse_chord(text)
        assert (chord.root, chord.intervals) == (0, intervals), text
        assert parse_chord(chord.symbol) == chord


def test_a_slash_sets_the_bass_and_the_inversion():
    assert [parse_chord(text).inversion for text in ("C7", "C7/E", "C7/g", "C7/Bb", "C/D")] == [0, 1, 2, 3, None]
    assert parse_chord("C/D").pitch_classes == {0, 2, 4, 7}
    assert close_voicing(parse_chord("D/F#")) == (54, 62, 66, 69)
    assert parse_chord("bbm7/a♭").symbol == "Bbm7/Ab"


@pytest.mark.parametrize("text", ["", "H7", "Cmajor8", "C/X", "Cm/", "C" + "b9" * 5000])
def test_a_wrong_symbol_shows_right_ones(text):
    with pytest.raises(MusicError, match="such as C, F#m"):
        parse_chord(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("Cb#mM79135/()+-susadno", max_size=8))
def test_any_symbol_that_is_read_is_written_so_that_it_reads_the_same(text):
    try:
        chord = parse_chord("D" + text)
    except MusicError as error:
        assert "not a chord symbol" in str(error)
    else:
        assert parse_chord(chord.symbol) == chord
        assert len(chord.pitch_classes) >= 1


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Am", Key(9, "minor")),
        ("AM", Key(9)),
        (" f♯  Dorian ", Key(6, "dorian")),
        ("e flat minor", Key(3, "minor")),
        ("BB MINOR", Key(10, "minor")),
        ("Bb", Key(10)),
        ("E blues", Key(4, "minor blues")),
        ("C half whole diminished", Key(0, "half-whole dim.")),
    ],
)
def test_keys_are_read_as_people_type_them(text, key):
    assert parse_key(text) == key


def test_every_scale_of_live_is_read_back_on_every_tonic():
    for name in SCALES:
        for tonic in range(12):
            key = parse_key(str(Key(tonic, name.lower())))
            assert (key.tonic, key.scale_name) == (tonic, name)


@pytest.mark.parametrize(
    ("text", "hint"), [("dorian", "a note and a scale"), ("C klingon", "Mixolydian"), ("", "note")]
)
def test_a_wrong_key_says_what_would_work(text, hint):
    with pytest.raises(MusicError, match=hint):
        parse_key(text)


def test_a_key_chooses_sharps_or_flats():
    assert [parse_key(key).spell(10) for key in ("F", "B", "Dm", "F#m")] == ["Bb", "A#", "Bb", "A#"]
    assert spell_chord(4, "", Key(0), bass=8).symbol == "E/G#"


@pytest.mark.parametrize(
    ("key", "symbols", "numerals"),
    [
        ("C", "C Dm7 G7 Fmaj7 Bdim Bm7b5 Bb Ab F#dim7 Gsus4", "I ii7 V7 IVmaj7 vii° viiø7 bVII bVI #iv°7 Vsus4"),
        ("C", "C/E G/B D/F# C6 Caug Cmmaj7", "I/3 V/7 II/#4 Iadd6 I+ imaj7"),
        ("Am", "Am C F G E7 G#dim7 Bb", "i III VI VII V7 vii°7 bII"),
    ],
)
def test_roman_numerals_go_both_ways(key, symbols, numerals):
    key = parse_key(key)
    assert " ".join(roman_numeral(parse_chord(symbol), key) for symbol in symbols.split()) == numerals
    assert " ".join(parse_numeral(numeral, key).symbol for numeral in numerals.split()) == symbols


@pytest.mark.parametrize("mode", ["major", "minor", "dorian", "lydian", "locrian", "hungarian minor", "hirajoshi"])
def test_every_chord_has_a_numeral_that_reads_back(mode):
    key = Key(2, mode)
    for root in range(12):
        for quality in ("", "m", "dim7", "m7b5", "m6", "69", "7b9", "5", "madd9", "aug", "(b5)", "m9b5"):
            for bass in (0, 4, 10):
                chord = spell_chord(root, quality, key, root + bass)
                assert parse_numeral(roman_numeral(chord, key), key) == chord


def test_other_schools_of_numerals_are_read():
    assert [parse_numeral(text, Key(0)).symbol for text in ("V7/ii", "V65", "I6/4", "iim7", "IIm7", "viio7/V")] == [
        *("A7", "G7/B", "C/G", "Dm7", "Dm7", "F#dim7")
    ]
    assert parse_numeral("♭VII", Key(9, "minor")).symbol == "G"
    with pytest.raises(MusicError, match="I63 to invert it, or Iadd6"):
        parse_numeral("I6", Key(0))
