import pytest

import fake_live
from fake_live.sets import huge_set
from tests.shared_data import shared
from tests.studio import step
from tests.tokens import tokens


def error(studio, address):
    with pytest.raises(fake_live.ToolError) as caught:
        studio.look(address)
    return str(caught.value)


def test_broom_baps_outline_has_its_structure_and_every_kind_of_track_within_1500_tokens(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    text = studio.call("look")
    assert "88 BPM" in text
    assert "Intro 1, Hook 5, Verse 9, Hook 25, Verse 33, Hook 49, End 63" in text
    for track in (*studio.song.tracks, *studio.song.return_tracks):
        assert track.name in text
    assert "2 Drum Buss: group" in text
    assert "\nMain: Limiter" in text
    assert tokens(text) <= 1500


def test_the_huge_sets_outline_is_within_3000_tokens_and_its_tracks_can_be_paged(open_studio):
    studio = open_studio(huge_set(7))
    assert tokens(studio.call("look")) <= 3000
    pages = [studio.look("*")]
    while "call again with page" in pages[-1]:
        pages.append(studio.look("*", page=len(pages) + 1))
    assert len(pages) > 1
    assert all(f"{track.name}:" in "\n".join(pages) for track in studio.song.tracks)


@pytest.mark.parametrize("name", ["Broom Bap", "Techno Live Set", "Max Test"])
def test_every_track_of_a_real_set_can_be_read_by_the_name_in_the_outline(open_studio, name):
    studio = open_studio(shared(f"sets/{name}.als"))
    before = studio.snapshot()
    lines = studio.call("look").partition("bars):\n")[2].partition("\nSelected")[0].splitlines()
    assert len(lines) == len(studio.song.tracks) + len(studio.song.return_tracks) + 1
    for line in lines:
        track = line.strip().partition(": ")[0]
        assert studio.look(track).startswith(f"{track}: ")
    assert studio.snapshot() == before


@pytest.mark.parametrize(
    ("address", "start"),
    [
        ("  bass ", "Bass: midi track"),
        ("track 2", "Bass: midi track"),
        ("master", "Main: main track"),
        ("a", "A-Reverb: return"),
        ("Delay", "B-Delay: return"),
        ("return b", "B-Delay: return"),
        ("scene Drop", 'scene 4 "Drop"'),
        ("locator verse", 'locator @5 "Verse"'),
        ("Bass/slot 2", 'Bass/slot 2 "Offbeats"'),
        ("Bass / Slot Verse", 'Bass/slot 2 "Offbeats"'),
        ("Bass/slot 1", "Bass/slot 1 is empty"),
        ("Bass/@7|2+1/3", 'Bass/@5-13 "Offbeats"'),
        ("Bass/Drift", "Bass/Round Bass (Drift)"),
        ("Bass/Drift/lp frequency", "Bass/Round Bass/LP Freq = 600 Hz"),
        ("Bass/send reverb", "Bass/send A = -inf dB"),
        ("Drums/Kick", "Drums/Night Kit/Kick: pad"),
        ("Drums/Night Kit/C1/Simpler", "Drums/Night Kit/Kick/"),
        ("Main/Limiter", "Main/Limiter"),
        ("selected track", "Bass: midi track"),
    ],
)
def test_an_address_finds_its_object(studio, address, start):
    assert studio.look(address).startswith(start)


def test_a_shared_name_is_an_error_that_lists_addresses_that_work(studio):
    studio.track("Lead").name = "Bass"
    assert "Use one of: Bass#1, Bass#2" in error(studio, "bass")
    studio.apply(step("set", "Bass#2", mute=True))
    assert [track.mute for track in studio.song.tracks if track.name == "Bass"] == [False, True]


def test_part_of_a_name_is_not_enough_but_is_offered(studio):
    studio.track("Bass").name = "Bass Drum"
    assert 'no "Bass". It has: Bass Drum' in error(studio, "Bass")


@pytest.mark.parametrize(
    "name",
    [
        "Kick/Snare",
        "Main",
        "song",
        "*",
        "scene 1",
        "track 1",
        "Track01",
        "Master",
        "x#2",
        "Scene2",
        "Return FX",
        "@5",
        "低音 Ünï",
        "a  b",
        "x/@2",
        "A",
    ],
)
def test_a_track_with_an_awkward_name_is_reached_by_the_outlines_label(studio, name):
    studio.song.tracks[1].name = name
    label = next(line for line in studio.call("look").splitlines() if "Round Bass;" in line).partition(": midi")[0]
    studio.apply(step("set", label, mute=True))
    assert [track.mute for track in studio.song.tracks] == [False, True, False, False, False, False, False]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("Bass/slot 0", "numbered from 1"),
        ("Bass/@2", "It has: @5, @17"),
        ("Bass/@x", "not a position"),
        ("Bass/@9-5", "not a range"),
        ("Bass/Reverb", "It has: Round Bass"),
        ("scene Nowhere", 'scene 1 "Intro"'),
        ("x" * 1001, "longer than 1000"),
    ],
)
def test_a_wrong_address_says_what_there_is(studio, address, cause):
    assert cause in error(studio, address)


def test_the_context_strip_follows_the_selection(studio):
    keys = studio.track("Keys")
    studio.song.view.selected_track = keys
    studio.song.view.detail_clip = keys.clip_slots[1].clip
    context = studio.state()["context"]
    assert (context["track"], context["detail"], context["tempo"]) == ("Keys", "Stabs · slot 2 · 4 bars", 122)
    studio.song.view.selected_track = studio.song.master_track
    assert studio.state()["context"]["detail"].startswith("Stabs on Keys")
