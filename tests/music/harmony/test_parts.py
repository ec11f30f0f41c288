from itertools import pairwise

import pytest

from LiveSmith.music.harmony import Span, generate_part, parse_chord, parse_progression
from LiveSmith.music.harmony.parts import BASS_LINES
from LiveSmith.music.harmony.voicing import VOICINGS, voice_chords
from LiveSmith.music.notes import MusicError

TURNAROUND = parse_progression("Am7, Dm7, G7, Cmaj7")


def pitches(text, *args, **options):
    return [note.pitch for note in generate_part(parse_progression(text), *args, **options)]


def test_smooth_voicings_round_c3():
    notes = generate_part(TURNAROUND, around=60)
    bars = [[note.pitch for note in notes if (note.start, note.end) == (start, start + 4)] for start in (0, 4, 8, 12)]
    assert [{pitch % 12 for pitch in bar} for bar in bars] == [{9, 0, 4, 7}, {2, 5, 9, 0}, {7, 11, 2, 5}, {0, 4, 7, 11}]
    assert all(48 <= note.pitch <= 76 for note in notes)
    assert max(abs(a - b) for pair in pairwise(bars) for a, b in zip(*pair, strict=True)) <= 4


@pytest.mark.parametrize(
    ("style", "classes"),
    [("triad", {0, 4, 7}), ("shell", {0, 4, 10}), ("rootless", {4, 7, 10, 2}), ("Guide Tones", {4, 10})],
)
def test_a_style_chooses_its_notes(style, classes):
    assert {pitch % 12 for pitch in pitches("C7", "chords", style)} == classes


@pytest.mark.parametrize(("style", "place"), [("drop 2", -2), ("drop3", -3)])
def test_a_drop_voicing_is_close_with_one_voice_an_octave_down(style, place):
    for low, *rest in voice_chords([span.chord for span in TURNAROUND], style):
        close = sorted([low + 12, *rest])
        assert close[-1] - close[0] < 12
        assert close[place] == low + 12


def test_a_pad_is_wide_and_stands_on_its_root():
    for span, voicing in zip(TURNAROUND, voice_chords([span.chord for span in TURNAROUND], "pad"), strict=True):
        assert voicing[0] % 12 == span.root
        assert voicing[-1] - voicing[0] > 12
        assert {pitch % 12 for pitch in voicing} == span.pitch_classes


@pytest.mark.parametrize("style", VOICINGS)
@pytest.mark.parametrize("around", [36, 60, 96])
def test_every_style_voices_every_chord_near_the_centre(style, around):
    chords = [parse_chord(text) for text in ("C5", "Dsus2", "E13", "F7alt", "G/A", "Am11", "Bdim7", "Db69", "C/E")] * 3
    for chord, voicing in zip(chords, voice_chords(chords, style, around), strict=True):
        assert list(voicing) == sorted(set(voicing))
        assert abs(sum(voicing) / len(voicing) - around) <= 9
        assert style == "rootless" or {pitch % 12 for pitch in voicing} <= chord.pitch_classes
        assert style in ("rootless", "guide tones") or chord.inversion == 0 or voicing[0] % 12 == chord.bass


def test_roots_on_the_kick():
    kicks = [bar * 4 + beat for bar in range(4) for beat in (0, 1.5, 2.75)]
    notes = generate_part(TURNAROUND, "bass", onsets=[*kicks[::-1], 0, 99])
    assert [note.start for note in notes] == kicks
    assert [note.pitch % 12 for note in notes] == [9] * 3 + [2] * 3 + [7] * 3 + [0] * 3
    assert all(28 <= note.pitch <= 52 for note in notes)
    assert all(note.end <= after.start for note, after in pairwise(notes))


def test_a_kick_played_a_hair_early_takes_the_coming_chord():
    notes = generate_part(TURNAROUND, "bass", onsets=[0, 3.97])
    assert [(note.pitch % 12, note.end) for note in notes] == [(9, 3.97), (2, 8)]


@pytest.mark.parametrize("style", BASS_LINES)
def test_every_bass_line_is_one_note_at_a_time_in_range(style):
    spans = parse_progression("C Db | D7 | Ebm | E/G# | F5 | F#dim | G . . Ab | A | Bb | B | E | .")
    notes = generate_part(spans, "bass", style)
    assert all(28 <= note.pitch <= 52 for note in notes)
    assert all(note.end == after.start for note, after in pairwise(notes))
    assert {note.start: note.pitch % 12 for note in notes}.items() >= {s.start: s.chord.bass for s in spans}.items()


def test_bass_patterns():
    assert pitches("C", "bass", "root fifth") == [36, 43, 36, 43]
    assert pitches("C", "bass", "octaves") == [36, 48] * 4
    assert pitches("C F", "bass", "walking") == [36, 40, 43, 30, 29, 33, 36, 35]
    waltz = generate_part(parse_progression("C", (6, 8)), "bass", "root-fifth", meter=(6, 8))
    assert [note.start for note in waltz] == [0, 1.5]


def test_arpeggios():
    assert pitches("C", "arpeggio", rate=1, around=64) == [60, 64, 67, 60]
    assert pitches("C", "arpeggio", "up-down", rate=0.5, around=64) == [60, 64, 67, 64] * 2
    assert pitches("C", "arpeggio", "down", rate=2 / 3, around=64, octaves=2) == [79, 76, 72, 67, 64, 60]


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"part": "lead"}, "chords, bass, arpeggio"),
        ({"style": "walking"}, "close, open"),
        ({"around": 5}, "from C1 to C6"),
        ({"rate": 0}, "above zero"),
        ({"rate": 1e-9}, "20,000 notes"),
        ({"onsets": [99]}, "same bars"),
        ({"velocity": 300}, "1 to 127"),
    ],
)
def test_a_wrong_request_says_what_would_work(options, hint):
    with pytest.raises(MusicError, match=hint):
        generate_part(TURNAROUND, **options)


def test_overlapping_chords_are_refused():
    with pytest.raises(MusicError, match="before the next"):
        generate_part([Span(0, 4, parse_chord("C")), Span(2, 6, parse_chord("G"))])
