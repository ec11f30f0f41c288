import pytest

from LiveSmith.music.harmony import (
    Evidence,
    Key,
    PlacedClip,
    Status,
    combine_evidence,
    format_evidence,
    passage_evidence,
    tonal_evidence,
    unroll,
)
from LiveSmith.music.notes import MusicError, Note


def line(*pitches):
    return [Note(pitch, beat, 1) for beat, pitch in enumerate(pitches)]


def test_only_unmuted_time_inside_the_range_counts():
    notes = [Note(60, 0, 3), Note(72, 3, 1), Note(64, 5, 9), Note(67, 0, 20), Note(61, 3, 1, mute=True), Note(63, 6, 1)]
    assert tonal_evidence(notes, 2, 6).durations == (2, 0, 0, 0, 1, 0, 0, 4, 0, 0, 0, 0)


def test_the_white_notes_fit_seven_modes_and_confirm_none():
    evidence = tonal_evidence(line(60, 62, 64, 65, 67, 69, 71), 0, 8, Key(2))
    best = evidence.groups[0]
    assert [str(key) for key in best.relatives[:3]] == ["C major", "A minor", "D dorian"]
    assert (len(best.relatives), best.support, best.unheard) == (7, 1, ())
    assert (len(evidence.groups), evidence.tied_best_group_count, evidence.candidates_truncated) == (3, 1, False)
    assert (evidence.configured.support, evidence.configured.outside) == (pytest.approx(5 / 7), (0, 5))
    assert "(not a detected key), D major: 71% inside; outside C F" in format_evidence(evidence)
    assert "confirm no key" in format_evidence(evidence)


def test_ties_beyond_the_three_shown_are_disclosed():
    evidence = tonal_evidence(line(60, 62, 67), 0, 4)
    assert (evidence.tied_best_group_count, evidence.candidates_truncated) == (5, True)
    assert "5 groups tie" in format_evidence(evidence)
    assert tonal_evidence([Note(pitch, pitch / 10, 0.1) for pitch in range(12)], 0, 4).tied_best_group_count == 12


@pytest.mark.parametrize("notes", [[], line(60, 67, 72), [*line(60, 67), Note(64, 0, 1, mute=True)]])
def test_fewer_than_three_pitch_classes_rank_nothing(notes):
    evidence = tonal_evidence(notes, 0, 4, Key(0))
    assert (evidence.status, evidence.groups) == (Status.INSUFFICIENT, ())


def test_a_large_clip_is_not_sampled():
    notes = line(*[60, 62, 64, 65] * 1024)
    assert tonal_evidence(notes, 0, 4).status is Status.MEASURED
    notes.append(Note(60, 9000, 1, mute=True))
    assert tonal_evidence(notes, 0, 4) == Evidence(Status.TOO_MANY_NOTES)
    assert passage_evidence([PlacedClip(notes, 0, 4, True, 0, 4, 0)], 0, 4).status is Status.TOO_MANY_NOTES


def test_parts_too_thin_alone_count_together():
    parts = [tonal_evidence(line(36, 43), 0, 4), tonal_evidence(line(65, 71), 0, 4), Evidence(Status.DRUMS)]
    combined = combine_evidence(parts)
    assert (combined.groups[0].key, combined.tied_best_group_count) == (Key(0), 1)
    assert format_evidence(parts[2]) == "Tonal evidence: none: a Drum Rack plays it"


def heard(clip, start, end):
    return [(note.pitch, note.start, note.end) for note in unroll([clip], start, end)]


def test_a_loop_plays_from_its_start_marker_and_repeats_to_the_clips_end():
    clip = PlacedClip(line(60, 61, 62, 63, 64), 16, 21.5, True, loop_start=2, loop_end=4, start_marker=1)
    assert heard(clip, 0, 99) == [(61, 16, 17), (62, 17, 18), (63, 18, 19), (62, 19, 20), (63, 20, 21), (62, 21, 21.5)]
    assert heard(clip, 19.5, 20.5) == [(62, 19.5, 20), (63, 20, 20.5)]
    assert passage_evidence([clip], 16, 24).durations[1:5] == (1, 2.5, 2, 0)


def test_a_start_marker_inside_the_loop_shortens_the_first_pass():
    clip = PlacedClip([Note(60, 0, 1), Note(62, 1, 5)], 0, 3, True, loop_start=0, loop_end=2, start_marker=1)
    assert heard(clip, 0, 8) == [(62, 0, 1), (60, 1, 2), (62, 2, 3)]


def test_an_unlooped_clip_plays_once_between_its_bounds():
    clip = PlacedClip(line(60, 61, 62, 63), 8, 10, False, loop_start=1, loop_end=3, start_marker=0)
    assert heard(clip, 0, 99) == [(61, 8, 9), (62, 9, 10)]


def test_unrolling_is_bounded():
    endless = PlacedClip(line(60), 0, 1e9, True, 0, 1, 0)
    assert heard(endless, 1e8, 1e8 + 1) == [(60, 1e8, 1e8 + 1)]
    assert heard(PlacedClip([], 0, 1e9, True, 0, 1, 0), 0, 1e9) == []
    with pytest.raises(MusicError, match="shorter passage"):
        unroll([endless], 0, 1e9)
    with pytest.raises(MusicError, match="end after it starts"):
        unroll([endless], 4, 4)
