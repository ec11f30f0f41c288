"""Questions that the outline alone must let a model answer, and the plans that follow from it."""

import pytest

from tests.shared_data import shared
from tests.studio import step


def lines(studio):
    return dict(line.strip().partition(": ")[::2] for line in studio.call("look").splitlines())


def test_the_only_track_called_empty_in_the_techno_set_is_the_one_to_delete(open_studio):
    studio = open_studio(shared("sets/Techno Live Set.als"))
    before = [track.name for track in studio.song.tracks]
    empty = [name for name, line in lines(studio).items() if line.endswith("; empty")]
    assert empty == ["8-MIDI"]
    studio.apply(step("delete", empty))
    assert len(studio.song.tracks) == len(before) - 1
    assert [track.name for track in studio.song.tracks][:7] == before[:7]
    assert "8-MIDI" not in [track.name for track in studio.song.tracks]


def test_broom_bap_tells_a_bus_from_an_empty_track_and_gives_its_structure_unchanged(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    before = studio.snapshot()
    found = lines(studio)
    assert found["7-Audio"].endswith("; empty")
    assert found["22 Out"].endswith("other tracks are routed through it")
    assert found['Set "Broom Bap"'].startswith("88 BPM")
    assert found["Locators (bar)"] == "Intro 1, Hook 5, Verse 9, Hook 25, Verse 33, Hook 49, End 63"
    assert studio.snapshot() == before


@pytest.mark.parametrize(
    ("plant", "cause"),
    [
        (step("set", "Bass", solo=True), "another track is soloed"),
        (step("set", "Synths", mute=True), "its group is muted"),
        (step("set", "Lead/Square Lead", **{"Device On": False}), "Square Lead is off"),
        (step("delete", "Lead/Square Lead"), "no instrument"),
        (step("set", "Lead", output="Sends Only"), "output is sends only"),
        (step("set", "Lead", monitor="in"), "monitor In hides its clips"),
    ],
)
def test_the_outline_names_why_the_lead_is_not_heard(studio, plant, cause):
    assert "unheard" not in studio.call("look")
    studio.apply(plant)
    assert lines(studio)["Lead"].endswith(f"unheard: {cause}")


def test_groups_returns_and_main_are_read_though_they_have_no_arm_switch(studio):
    assert {"Synths", "A-Reverb", "B-Delay", "Main"} <= lines(studio).keys()
    for name, role in (("Synths", "group"), ("A-Reverb", "return"), ("Main", "main")):
        assert studio.look(name).startswith(f"{name}: {role} track")
