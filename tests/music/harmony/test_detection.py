import random
from dataclasses import replace

import pytest

from LiveSmith.music.harmony import (
    detect_chords,
    detect_chords_steps,
    format_progression,
    generate_part,
    parse_key,
    parse_progression,
    rank_keys,
)
from LiveSmith.music.harmony.chords import close_voicing
from LiveSmith.music.notes import MusicError, Note
from tests.bench.harmony_songs import chord_accuracy, excerpt, read_songs


def blocks(text, meter=(4, 4)):
    spans = parse_progression(text, meter)
    return [Note(pitch, s.start, s.end - s.start) for s in spans for pitch in close_voicing(s.chord, 48)]


def broken(text, step, meter=(4, 4), direction=1):
    notes = []
    for span in parse_progression(text, meter):
        pitches = close_voicing(span.chord, 48)[::direction]
        count = round((span.end - span.start) / step)
        notes += [Note(pitches[i % len(pitches)], span.start + i * step, step) for i in range(count)]
    return notes


def chart(notes, meter=(4, 4)):
    return format_progression(detect_chords(notes, meter), meter)


@pytest.mark.parametrize(
    "text",
    [
        "C | G | Am | F",
        "Eb Bb/D | Cm Gm/Bb | Ab . . Bb | Eb",
        "Dm7 | G7 | Cmaj7 | C6",
        "Dm9 | G13 | Cmaj9 | A7b9",
        "Bm7b5 E7#9 | Am11 | Fmaj7#11 | G9sus4",
        "C C#dim7 | Dm6 Caug | Gsus4 G | Csus2",
        "E5 | G5 | A5 | C/D",
        "Am . . . . . . F | . | C G Am F C G Am E",
        "C | N.C. | N.C. | G",
        "Fm |",
    ],
)
def test_block_chords_are_named_exactly(text):
    assert chart(blocks(text)) == text


@pytest.mark.parametrize(
    ("pitches", "symbol"),
    [
        ((48, 58, 64), "C7"),
        ((50, 53, 60), "Dm7"),
        ((48, 59, 64), "Cmaj7"),
        ((43, 53, 59, 64), "G13"),
        ((38, 53, 57, 60, 64), "Dm9"),
        ((43, 53, 57, 59, 64), "G13"),
        ((48, 52, 57), "Am/C"),
        ((64, 67, 72), "C/E"),
        ((55, 60, 64), "C/G"),
        ((53, 55, 59, 62), "G7/F"),
    ],
)
def test_shells_extensions_and_inversions(pitches, symbol):
    [span] = detect_chords([Note(pitch, 0, 4) for pitch in pitches])
    assert span.chord.symbol == symbol


@pytest.mark.parametrize("text", ["C | G | Am | F", "Am7 | Dm7 | G7 | Cmaj7", "Em | C | D | B7", "Dm | Bb | F | C"])
@pytest.mark.parametrize(("meter", "step"), [((4, 4), 0.25), ((4, 4), 0.5), ((4, 4), 1), ((3, 4), 0.5), ((6, 8), 0.5)])
@pytest.mark.parametrize("direction", [1, -1])
def test_arpeggios(text, meter, step, direction):
    assert chart(broken(text, step, meter, direction), meter) == text


def test_a_waltz_with_the_bass_on_one():
    text, meter = "G | C | D7 | G", (3, 4)
    notes = [Note(36 + span.root, span.start, 1) for span in parse_progression(text, meter)]
    notes += [Note(note.pitch + 12, note.start + beat, 0.5) for note in blocks(text, meter) for beat in (1, 2)]
    assert chart(notes, meter) == text


@pytest.mark.parametrize("text", ["C | Am | F | G", "Dm7 | G7 | Cmaj7 | Am7", "Dm9 | G13 | Cmaj9 | Fmaj7"])
def test_a_melody_does_not_rename_held_chords(text):
    tune = [Note(pitch, index / 2, 0.5) for index, pitch in enumerate([84, 83, 81, 79, 77, 76, 74, 76] * 4)]
    assert chart(blocks(text) + tune) == text


@pytest.mark.parametrize("style", ["close", "shell", "drop-2", "pad"])
@pytest.mark.parametrize("bass", ["roots", "walking"])
def test_generated_parts_are_heard_as_their_progression(style, bass):
    spans = parse_progression("Am7 | Dm7 | G7 | Cmaj7")
    assert detect_chords(generate_part(spans, "chords", style, around=64) + generate_part(spans, "bass", bass)) == spans


def test_loose_playing_and_stabs():
    rng = random.Random(0)
    notes = blocks("Am7 | Dm7 | G7 | Cmaj7")
    assert chart([replace(note, start=note.start + rng.uniform(-0.05, 0.05)) for note in notes]) == chart(notes)
    stabs = [Note(note.pitch, note.start + beat, 0.25) for note in notes for beat in (0.5, 1.5, 2.5, 3.5)]
    assert [span.chord.symbol for span in detect_chords(stabs)] == ["Am7", "Dm7", "G7", "Cmaj7"]


@pytest.mark.parametrize("body", [blocks("C | F | G | C"), broken("C | F | G | C", 0.5)])
def test_a_pickup_does_not_shift_the_chords(body):
    spans = detect_chords([Note(67, -1, 0.5), Note(71, -0.5, 0.5), *body])
    assert [(span.root, span.end) for span in spans if span.end > 0] == [(0, 4), (5, 8), (7, 12), (0, 16)]


def test_silence_has_no_chord():
    assert chart(broken("C | N.C. | N.C. | G", 0.5)) == "C | N.C. | N.C. | G"


def test_muted_notes_are_not_heard():
    muted = [replace(note, mute=True) for note in blocks("F# | C#")]
    assert chart(blocks("C | G") + muted) == "C | G"
    assert detect_chords(muted) == rank_keys(muted) == detect_chords([]) == rank_keys([]) == []


def test_a_chord_that_is_only_implied_says_so():
    assert detect_chords([Note(36, beat, 1) for beat in range(8)]) == []
    assert all(span.inferred for span in detect_chords(generate_part(parse_progression("C F G"), "bass", rate=1)))
    assert not any(span.inferred for span in detect_chords(blocks("C F G")))


@pytest.mark.parametrize(
    ("notes", "hint"),
    [
        ([Note(60, 0, 1)] * 20_001, "20,000 notes"),
        ([Note(60, float("nan"), 1)], "a start and a length"),
    ],
)
@pytest.mark.parametrize("analyse", [detect_chords, rank_keys])
def test_impossible_input_is_refused(analyse, notes, hint):
    with pytest.raises(MusicError, match=hint):
        analyse(notes)


def test_an_endless_part_is_refused():
    with pytest.raises(MusicError, match="10,000 beats"):
        detect_chords([Note(60, 0, 1), Note(62, 1e9, 1)])


def test_any_notes_give_ordered_spans():
    rng = random.Random(0)
    for _ in range(200):
        meter = rng.choice([(4, 4), (1, 4), (3, 8), (7, 8), (2, 2), (9, 16)])
        lengths = [0.001, 0.1, 1, 7]
        notes = [Note(rng.randrange(128), rng.uniform(-2, 6), rng.choice(lengths)) for _ in range(rng.randint(1, 12))]
        edges = [edge for span in detect_chords(notes, meter) for edge in (span.start, span.end - 1e-6)]
        assert edges == sorted(edges)
        assert len(rank_keys(notes, meter)) == 24


def test_the_work_comes_in_steps():
    assert sum(1 for _ in detect_chords_steps(broken("C G Am F " * 16, 0.25))) > 100


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("C F G C", "C"),
        ("C G Am F", "C"),
        ("C Am F G", "C"),
        ("Dm7 G7 Cmaj7", "C"),
        ("Am7 Dm7 G7 Cmaj7", "C"),
        ("Am Dm E7 Am", "Am"),
        ("Am G F E", "Am"),
        ("Am F C G", "Am"),
        ("Bm7b5 E7 Am7", "Am"),
        ("C7 F7 C7 C7 F7 F7 C7 C7 G7 F7 C7 C7", "C"),
        ("Am", "Am"),
        ("C", "C"),
        ("C F G C " * 16, "C"),
        ("Am Dm E7 Am " * 16, "Am"),
    ],
)
def test_the_key_of_a_progression_in_any_transposition(text, key):
    key = parse_key(key)
    for shift in (0, 3, 10):
        ranked = rank_keys(replace(note, pitch=note.pitch + shift) for note in blocks(text))
        assert (ranked[0].tonic, ranked[0].mode) == ((key.tonic + shift) % 12, key.mode)
        assert sum(one.confidence for one in ranked) == pytest.approx(1)


@pytest.mark.parametrize("name", ["C major", "A minor", "F# major", "G harmonic minor"])
def test_the_key_of_a_scale(name):
    key = parse_key(name)
    best = rank_keys(Note(60 + key.tonic + step, beat, 1) for beat, step in enumerate([*key.intervals, 12]))[0]
    assert (best.tonic, best.mode) == (key.tonic, name.split()[-1])


@pytest.mark.parametrize("text", ["Am F C G", "C G Am F", "C7 F7 C7 C7 F7 F7 C7 C7 G7 F7 C7 C7"])
def test_repeating_a_loop_does_not_change_its_key(text):
    assert rank_keys(blocks(f"{text} " * 24))[0].key == rank_keys(blocks(text))[0].key


def test_a_part_too_long_for_chords_still_has_a_key():
    notes = [replace(note, start=note.start * 1000) for note in broken("C F G C", 1)]
    assert rank_keys(notes)[0].key == parse_key("C")


def test_a_long_part_keeps_its_chords_to_the_end():
    text = "C Am F G Dm " * 56
    tune = [Note((84, 83, 81, 79)[beat % 4], beat + 0.5, 0.25) for beat in range(56 * 20)]
    assert detect_chords(blocks(text) + tune) == parse_progression(text)


def test_transposing_a_song_transposes_its_chords():
    notes = excerpt(read_songs([1])[0], 0.5).piano
    plain, raised = (detect_chords(replace(note, pitch=note.pitch + shift) for note in notes) for shift in (0, 1))
    assert [(span.start, (span.root + 1) % 12) for span in plain] == [(span.start, span.root) for span in raised]


def test_the_weights_still_fit_the_code():
    """These songs were fitted on, so this catches a change to the clues or the network and says nothing of accuracy."""
    songs = read_songs(range(10, 301, 20))
    root, whole = chord_accuracy(songs, [detect_chords(song.piano, song.meter) for song in songs])
    keys = [rank_keys(song.piano)[0].key == song.key for song in songs if song.key]
    assert root >= 0.95
    assert whole >= 0.85
    assert sum(keys) / len(keys) >= 0.8
