"""Reading, comparing, auditioning and promoting takes."""

import importlib

import pytest

import fake_live
from fake_live.lom.audio_files import write_silence
from tests.edits.faults import fail_each_write
from tests.edits.music import record_take
from tests.shared_data import shared
from tests.studio import step

TIGHT = [(40 + beat, beat, 0.5, 100) for beat in range(8)]
LATE = [(52, beat + 0.05, 0.5, 60 + beat) for beat in range(8)] + [(30, -1, 0.5, 90)]


@pytest.fixture
def takes(studio):
    """Two passes over bars 7 and 8 of Bass, whose comp is one clip from bar 5 to 13."""
    studio.needs("12.2")
    for notes in TIGHT, LATE:
        record_take(studio.track("Bass"), 24, 8, notes)
    return studio


def spans(row):
    return [(clip.start_time, clip.end_time) for clip in row.arrangement_clips]


def stored(notes):
    return sorted(note[:3] for note in notes)


def test_lanes_are_compared_beside_the_comp_with_what_cannot_be_known(takes):
    before = takes.snapshot()
    heading, comp, tight, late, unknown = takes.call("analyze", what="takes", at="Bass").splitlines()
    assert (heading, comp.partition(";")[0]) == ("Bass, bars 7-9:", "main lane (the comp): @5-13")
    assert tight.endswith("@7-9; 8 notes, E1 to B1, velocity 100-100 (mean 100), on the 1/16 grid")
    assert "8 notes, E2 to E2, velocity 60-67 (mean 64)" in late
    assert late.endswith("leaning 25 ms late")
    assert "does not tell which takes the comp uses" in unknown
    assert "4 notes, G#1 to B1" in takes.call("analyze", what="takes", at="Bass", bars="8-9")
    assert takes.snapshot() == before


def test_one_take_is_read_with_its_notes_outside_the_markers(takes):
    text = takes.call("analyze", what="takes", at="Bass/lane 2/@7")
    assert "9 notes:" in text
    assert "F#0" in text


def test_a_limit_is_an_error_and_never_a_sample(takes):
    record_take(takes.track("Lead"), 0, 2048, [(60, index / 4, 0.1) for index in range(4097)])
    for _ in range(127):
        takes.track("Bass").create_take_lane()
    for at, cause in ("Lead/lane 1/@1", "limit is 4096"), ("Bass", "limit is 128"), ("Synths", "only MIDI and audio"):
        with pytest.raises(fake_live.ToolError, match=cause):
            takes.call("analyze", what="takes", at=at)


def test_an_audition_plays_the_take_on_a_copy_and_the_card_returns_to_the_comp(takes):
    before = takes.snapshot()
    takes.round_trip(step("audition_take", ["Bass/lane 2", "Bass/lane 1/@7"]))
    bass, second, first = list(takes.song.tracks)[1:4]
    assert [(each.name, each.mute) for each in (bass, second, first)] == [
        ("Bass", True),
        ("Bass (Lane 2)", False),
        ("Bass (Lane 1 @7)", True),
    ]
    assert spans(second)[:3] == [(16, 24), (24, 32), (32, 48)]
    assert [takes.notes(each.arrangement_clips[1]) for each in (first, second)] == [stored(TIGHT), stored(LATE)]
    takes.permit(approval="everything")
    for label in "Lane 1 @7", "Comp", "Lane 2", "Back to the comp":
        takes.request("plan/follow", id=takes.card["id"], title="Listen on Bass", label=label)
    assert takes.snapshot() == before


def test_promoting_writes_the_takes_notes_over_the_comp_and_leaves_the_lanes(takes):
    lanes = takes.snapshot()["tracks"][1]["take_lanes"]
    takes.round_trip(step("promote_take", "Bass/lane 2", bars="8-20"))
    bass = takes.track("Bass")
    assert spans(bass)[:3] == [(16, 28), (28, 32), (32, 48)]
    promoted = bass.arrangement_clips[1]
    assert (takes.notes(promoted), promoted.start_marker) == (stored(LATE), 4)
    assert takes.snapshot()["tracks"][1]["take_lanes"] == lanes
    assert takes.changes[0]["overwrites"]


def test_a_take_made_in_the_same_plan_is_promoted(takes):
    takes.apply(
        step("add_lane", "Lead"),
        step("add_clip", "Lead/lane 1/@1", notes="1| C3/1"),
        step("promote_take", "Lead/lane 1"),
    )
    assert takes.notes(takes.track("Lead").arrangement_clips[0]) == [(60, 0, 4)]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (step("promote_take", "Bass/@5"), "is not a take"),
        (step("promote_take", "Bass/lane 1/@7", bars="1-3"), "no take in those bars"),
        (step("audition_take", []), "one track"),
    ],
)
def test_what_is_no_take_is_refused(takes, edit, cause):
    assert cause in takes.refused(edit)


@pytest.mark.parametrize("verb", ["promote_take", "audition_take"])
def test_a_refused_write_leaves_the_comp_as_it_was(takes, verb):
    fail_each_write(takes, step(verb, "Bass/lane 1"), stride=2)
    takes.permit(scopes=["audio"])
    assert "leaves out" in takes.refused(step(verb, "Bass/lane 2"))


@pytest.mark.parametrize("warped", [False, True])
def test_an_audio_take_is_auditioned_from_its_own_pass_of_the_file(studio, tmp_path, warped):
    studio.needs("12.2")
    path = write_silence(tmp_path / "passes.wav", 12).path
    studio.track("Vocal").create_take_lane()
    take = studio.track("Vocal").take_lanes[0].create_audio_clip(str(path), 60.0)
    take.warping, take.gain = warped, 0.3
    studio.tick(2)
    if warped:
        take.add_warp_marker(importlib.import_module("Live").Clip.WarpMarker(5.0, 8.0))
    take.looping = False
    take.loop_start, take.loop_end = 6.0, 10.0
    studio.tick(2)
    studio.track("Vocal").take_lanes[0].create_audio_clip(str(path), 72.0)
    assert "passes.wav" in studio.call("analyze", what="takes", at="Vocal")
    assert ("8 at 5.000 s" in studio.call("analyze", what="takes", at="Vocal/lane 1/@16")) == warped
    studio.round_trip(step("audition_take", "Vocal/lane 1"))
    copy, _ = (clip for clip in studio.track("Vocal (Lane 1)").arrangement_clips if clip.file_path == take.file_path)
    for name in "start_time", "end_time", "loop_start", "loop_end", "gain", "warping":
        assert getattr(copy, name) == pytest.approx(getattr(take, name))
    for beat in (6, 8, 10) if warped else ():
        assert copy.beat_to_sample_time(beat) == pytest.approx(take.beat_to_sample_time(beat), abs=1)
    assert "Only MIDI takes" in studio.refused(step("promote_take", "Vocal/lane 1"))
    (tmp_path / "passes.wav").unlink()
    assert "is missing" in studio.refused(step("audition_take", "Vocal/lane 1"))


def test_a_real_sets_takes_are_compared_auditioned_and_promoted(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    studio.needs("12.2")
    assert studio.call("analyze", what="takes", at="track 5").count("\nlane ") == 4
    before = studio.snapshot()
    studio.apply(step("audition_take", ["track 5/lane 3", "track 5/lane 4"]))
    copy, lane = studio.song.tracks[5], studio.song.tracks[4].take_lanes[2]
    assert all(pytest.approx(span) in spans(copy) for span in spans(lane))
    studio.apply(step("end_trial", "track 5"))
    assert studio.snapshot() == before
    studio.apply(step("promote_take", "track 15/lane 2"))
    track = studio.song.tracks[14]
    take = track.take_lanes[1].arrangement_clips[0]
    promoted = next(clip for clip in track.arrangement_clips if clip.start_time == take.start_time)
    assert studio.notes(promoted) == studio.notes(take)


def test_an_older_live_says_unsupported_rather_than_none(open_studio):
    studio = open_studio(version="12.1")
    assert studio.call("analyze", what="takes", at="Bass").startswith("Takes: unsupported")
    assert "12.2" in studio.refused(step("audition_take", "Bass/lane 1"))
