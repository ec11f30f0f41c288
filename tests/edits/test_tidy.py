"""Naming and colouring tracks and clips."""

import re

import pytest

from tests.edits.faults import fail_each_write
from tests.edits.music import differences
from tests.shared_data import shared
from tests.studio import step

NOTHING = "There was nothing to change: the Set is already so."


def names(studio):
    return [track.name for track in studio.song.tracks]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            "Broom Bap.als",
            {
                1: "2 Drum Buss",
                2: "Drums - SFHH_90_-_Soul_Beat_04",
                6: "7-Audio",
                10: "Sample - RSS2_70_vinyl_loop_findaway_Bmin",
                13: "14-Beat That Bass",
                17: "Guitar - PJ_ITF_Guitar_loop_9_Wah_Lead_91BPM_Bm",
                18: "19 PRODUCER TAGS",
            },
        ),
        (
            "Techno Live Set.als",
            {1: "Kick", 4: "Tops", 7: "8-MIDI", 11: "Synth - MiniFreak V", 12: "Synth - Moog Sub 37"},
        ),
    ],
)
def test_a_real_set_keeps_every_name_and_a_second_run_changes_nothing(open_studio, file, expected):
    studio = open_studio(shared(f"sets/{file}"))
    before = names(studio)
    assert "nothing tells their part" in studio.round_trip(step("tidy"))
    after = names(studio)
    assert {index: after[index] for index in expected} == expected
    assert all(re.sub(r"^\d+-", "", old) in new for old, new in zip(before, after, strict=True))
    assert studio.apply(step("tidy")) == NOTHING


def test_tracks_with_no_name_of_their_own_are_named_from_their_notes(open_studio):
    studio = open_studio(None)
    studio.song.scenes[0].name = "Verse"
    lines = [step("generate", f"track {number}", part="bass", chords="Am F") for number in (1, 2)]
    studio.apply(*lines)
    studio.round_trip(step("tidy"))
    assert names(studio) == ["Bass", "Bass 2", "3-Audio", "4-Audio"]
    bass = studio.song.tracks[0]
    assert (bass.clip_slots[0].clip.name, bass.clip_slots[0].clip.color) == ("Bass Verse", bass.color)
    assert studio.apply(step("tidy")) == NOTHING


def test_it_keeps_to_the_tracks_and_the_kind_of_change_asked_for(studio):
    studio.track("Lead").name = "Anna's idea"
    before = studio.snapshot()
    studio.apply(step("tidy", "Synths", only="names"))
    assert differences(before, studio.snapshot()) == {"Anna's idea/title"}
    assert "Lead - Anna's idea" in names(studio)
    assert "Use set" in studio.refused(step("tidy", "A"))


def test_it_covers_what_the_same_plan_makes(studio):
    studio.round_trip(
        step("add_track", name="Idea"),
        step("generate", "Idea", chords="C F", name=""),
        step("tidy", "Idea"),
        step("tidy", "Bass"),
    )
    assert studio.track("Chords - Idea").clip_slots[0].clip.name == "Chords Intro"


def test_it_is_low_risk_within_its_scopes_and_a_refused_write_changes_nothing(studio):
    fail_each_write(studio, step("tidy", "Bass"))
    studio.permit(scopes=["structure", "midi"], approval="low_risk")
    assert "leaves out Audio" in studio.refused(step("tidy", "Vocal"))
    with studio.proposing(step("tidy", "Keys")) as answer:
        assert "Color 8 clips on Keys" in answer()["text"]
