"""Orientation, tonal evidence and chords, as a model gets them."""

import pytest

import fake_live
from tests.edits.music import put_notes
from tests.shared_data import shared
from tests.studio import step

E_MAJOR = [(64, 68, 71), (57, 61, 64), (59, 63, 66), (64, 68, 71)]


def blocks(chords, beats=4):
    return [(pitch, index * beats, beats) for index, chord in enumerate(chords) for pitch in chord]


def slot(studio, track, number):
    return studio.track(track).clip_slots[number - 1].clip


def display(studio, clip):
    studio.song.view.detail_clip = clip
    studio.song.view.selected_track = studio.track("Bass")
    return studio.call("analyze")


def test_orientation_names_the_displayed_clips_own_track_and_keeps_the_setting_apart(studio):
    put_notes(slot(studio, "Keys", 1), blocks(E_MAJOR))
    before = studio.snapshot()
    text = display(studio, slot(studio, "Keys", 1))
    assert "track Bass" in text
    assert "belongs to Keys; its devices: Soft Keys" in text
    assert "(not a detected key), A minor: 58% inside" in text
    assert "E major = C# minor" in text
    assert (studio.snapshot(), studio.song.view.selected_track.name) == (before, "Bass")


def test_only_unmuted_durations_inside_the_loop_count_and_ties_are_disclosed(studio):
    keys = slot(studio, "Keys", 1)
    put_notes(keys, [(60, -1, 2), (62, 15, 4), (67, 4, 2), (61, 20, 1), (63, 2, 1, 100, True)])
    text = display(studio, keys)
    assert "Beats by pitch class: C 1, D 1, G 2\n" in text
    assert "5 groups tie for best. Others that fit as well as one shown are left out." in text


@pytest.mark.parametrize(
    ("track", "notes", "status"),
    [
        ("Drums", None, "none: a Drum Rack plays it"),
        ("Vocal", None, "none: an audio clip"),
        ("Keys", [(60, 0, 1), (67, 1, 1)], "insufficient"),
        ("Keys", [(40 + index % 64, index // 64 / 4, 0.1) for index in range(4097)], "none: the clip stores more than"),
    ],
)
def test_each_lack_of_evidence_has_its_status_and_no_groups(studio, track, notes, status):
    if notes:
        put_notes(slot(studio, track, 4), notes)
    for text in display(studio, slot(studio, track, 4)), studio.call("analyze", at=f"{track}/slot 4"):
        assert f"Tonal evidence: {status}" in text
        assert " = " not in text


def test_no_clip_and_a_recording_clip_give_no_evidence(studio):
    assert studio.call("analyze").endswith(
        "On Bass; its devices: Round Bass\nTonal evidence: none: no clip is displayed"
    )
    studio.track("Lead").arm = True
    studio.tick(2)
    studio.track("Lead").clip_slots[5].fire()
    studio.until(lambda: slot(studio, "Lead", 6) and slot(studio, "Lead", 6).is_recording)
    assert "none: the clip is recording" in display(studio, slot(studio, "Lead", 6))


def test_parts_are_shown_alone_and_together_with_shorter_loops_repeated(studio):
    put_notes(slot(studio, "Keys", 1), blocks([(64, 68), (61, 64), (63, 66), (64, 68)]))
    studio.apply(step("add_clip", "Bass/slot 1", notes="1| E1/2 B0/4 A0/4"))
    text = studio.call("analyze", at="scene 1")
    assert "Drums/slot 1: none: a Drum Rack plays it" in text
    assert "Bass/slot 1: measured; Beats by pitch class: E 8, A 4, B 4" in text
    assert "an estimate from the notes: E major" in text


def test_a_passage_unrolls_loops_and_leaves_out_muted_clips(studio):
    text = studio.call("analyze", what="chords", bars="8-11")
    assert "Chords: G6 | Am7 | Fmaj7\n" in text
    assert "Left out (a Drum Rack plays it): Drums" in text
    assert studio.call("analyze", at="Keys/@8-11") == studio.call("analyze", at="Keys", bars="8-11")
    studio.apply(step("set", "Keys/@5", mute=True))
    assert "Keys: insufficient" in studio.call("analyze", at=["Synths", "Bass"], bars="8-11")


def test_chords_come_with_inversions_and_numerals_in_the_clips_own_meter(studio):
    keys = slot(studio, "Keys", 1)
    keys.signature_numerator = 3
    put_notes(keys, blocks([(60, 64, 67), (59, 62, 67), (57, 60, 64), (55, 60, 64)], 3))
    lines = studio.call("analyze", what="chords", at="Keys/slot 1", key="C").splitlines()
    assert lines[1:] == [
        "In C major, as given",
        "Chords: C | G/B | Am | C/G",
        "Numerals: I | V/7 | vi | I/5",
        "Inversions: G/B first, C/G second",
    ]


def test_voicings_and_reharmonisations_can_be_written_as_they_are_given(studio):
    voiced = studio.call("analyze", what="voicings", chords="Dm7 G7", style="shell").partition("Voiced:\n")[2]
    chart = studio.call("analyze", what="reharmonise", chords="ii7 V7 Imaj7", key="C", style="tritone substitution")
    chart = chart.splitlines()[-1].removeprefix("tritone substitution: ").partition(" (")[0]
    studio.apply(step("add_clip", "Keys/slot 6", notes=voiced), step("generate", "Keys/slot 7", chords=chart))
    assert {pitch % 12 for pitch, start, _ in studio.notes(slot(studio, "Keys", 6)) if start == 0} == {2, 5, 0}
    assert {pitch % 12 for pitch, start, _ in studio.notes(slot(studio, "Keys", 7)) if start == 4} == {1, 5, 8, 11}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"what": "chords"}, "No clip is displayed"),
        ({"at": ["Keys/slot 1", "Bass/@5"]}, "no time in common"),
        ({"at": "Lead", "bars": "1-3"}, "no clips there"),
        ({"at": ["Keys/@1-3", "Bass/@5-9"]}, "same bars"),
        ({"what": "chords", "at": "Drums/slot 1"}, "a Drum Rack plays it"),
        ({"chords": "C", "at": "Keys"}, "not both"),
        ({"chords": "C", "service": "THIRI"}, "No THIRI connection is switched on"),
    ],
)
def test_a_question_with_no_answer_says_why(studio, arguments, cause):
    with pytest.raises(fake_live.ToolError, match=cause):
        studio.call("analyze", **arguments)


def test_a_real_sets_best_scale_holds_the_key_in_its_samples_names(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    text = studio.call("analyze", at="song")
    assert "B minor" in next(line for line in text.splitlines() if " = " in line)
