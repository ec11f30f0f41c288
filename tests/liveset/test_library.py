"""Searching Live's browser, and the index behind it."""

import pytest

import fake_live
from fake_live.devices.library import folder, sample_file
from tests.studio import step


def found(live, query, **arguments):
    return live.call("find", query=query, **arguments).splitlines()


def shelf(count):
    return folder("Shelf", (sample_file(f"Clank {number}") for number in range(count)))


@pytest.fixture(scope="module")
def live(launch):
    with launch(set_file="demo", browser_language="de", installation=3) as live:
        yield live


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("an 808 kit", "drums/808 Core Kit.adg"),
        ("TR-909 drums", "drums/909 Core Kit.adg"),
        ("ANALOG", "instruments/Analog"),
        ("eq8", "audio_effects/EQ Eight"),
        ("compressor", "audio_effects/Compressor"),
        ("warm pads", "instruments/Drift/Warm Tape Pad.adv"),
        ("reverb hall", "audio_effects/Reverb/Long Hall.adv"),
        ("closed hi-hat 707", "drums/Einzelschläge/Closed Hat/Closed Hat 707.wav"),
        ("cafe", "user_library/Samples/Café Ambience.wav"),
        ("dusty kit", "packs/Attic Drums/Schlagzeug/Dusty Attic Kit.adg"),
        ("vst verb", "plugins/VST3/Example Audio/Plate Verb"),
    ],
)
def test_plain_words_find_what_is_meant_first(live, query, first):
    assert found(live, query)[0] == first


def test_a_sample_that_live_lists_twice_is_found_once(live):
    assert len(found(live, "kick 909", kind="sample")) == 1


@pytest.mark.parametrize("query", ["example audio", "attic", "dusk", "max"])
def test_whatever_is_found_loads(live, query):
    for line in found(live, query):
        live.call("apply", steps=[step("add_track", name="Try", devices=[line])])
        assert line.rpartition("/")[2].startswith(live.song.tracks[len(live.song.tracks) - 1].devices[0].name)
        live.call("apply", steps=[step("delete", "Try")])


def test_a_miss_offers_what_is_installed(live):
    assert "Wavetable" in live.call("find", query="wavtable")
    assert "909 Core Kit" in live.call("find", query="linn kit")
    with pytest.raises(fake_live.ToolError, match=r"Nothing installed.*Operator"):
        live.call("add_device", at="Bass", name="Serum")


def test_what_was_just_installed_is_found_and_paged(live):
    live.world.application.browser.install("packs", shelf(20))
    first, second = found(live, "clank"), found(live, "clank", page=2)
    assert "page 2" in first.pop()
    assert sorted(first + second) == sorted(f"packs/Shelf/Clank {number}.wav" for number in range(20))
