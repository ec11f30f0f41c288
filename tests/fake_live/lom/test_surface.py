"""The simulator has Live's names, all of them and no others."""

import ast
import json
from importlib.metadata import distribution
from pathlib import Path

import pytest

from fake_live.lom import Node, NotSimulated, World, surface
from fake_live.lom.versions import SINCE

STUBS = Path(distribution("ableton-live-stubs").locate_file("Live-stubs"))
ADDED_IN_12_4 = {
    "SimplerDevice.SimplerDevice.replace_sample",  # adamjmurray/producer-pal, dev/live-api
    "Envelope.Envelope.create_event",  # the same, and elleural/ableton-mcp, docs/spikes.md
    "Song.Song.sync_parameter_changes",  # the same two
}
OF_EVERY_BOOST_ENUM = {"names", "values"}


def stub_names(path, body):
    for item in body:
        name = item.target.id if isinstance(item, ast.AnnAssign) else getattr(item, "name", "_")
        if not name.startswith("_"):
            yield f"{path}.{name}"
        if isinstance(item, ast.ClassDef):
            yield from stub_names(f"{path}.{name}", item.body)


def our_names(path, thing):
    own = {name for name in vars(thing) if not name.startswith("_")}
    if isinstance(thing, type) and issubclass(thing, int):
        own -= OF_EVERY_BOOST_ENUM
    elif path.endswith("Vector"):
        own = {name for name in dir(thing) if not name.startswith("_")}
    for name in own:
        yield f"{path}.{name}"
        if isinstance(member := getattr(thing, name), type):
            yield from our_names(f"{path}.{name}", member)


def names_of(version):
    live = World(version).module
    return {name for module in dir(live) if module[0] != "_" for name in our_names(module, getattr(live, module))}


def test_every_public_name_is_in_the_stubs_and_none_is_left_out():
    files = STUBS.glob("[A-Z]*.pyi")
    stubs = {name for file in files for name in stub_names(file.stem, ast.parse(file.read_text("utf-8")).body)}
    assert names_of("12.3.6") == stubs
    assert names_of("12.4") == stubs | ADDED_IN_12_4


def test_the_stored_signatures_are_those_of_the_stubs():
    assert json.loads(Path(surface.__file__).with_suffix(".json").read_text("utf-8")) == surface.distil()


def test_every_node_stands_for_a_class_of_live():
    def descendants(cls):
        return [cls, *(other for child in cls.__subclasses__() for other in descendants(child))]

    World()
    assert {cls.live for cls in descendants(Node) if isinstance(cls.live, str)} <= set(surface.surface())


def test_every_versioned_name_exists_in_the_newest_live():
    names = names_of("12.4")
    assert [name for name in SINCE if not any(f".{name}." in f".{known}." for known in names)] == []


@pytest.mark.parametrize(
    ("before", "since", "name"),
    [
        ("12.1", "12.1.10", "Track.Track.create_midi_clip"),
        ("12.1.10", "12.2", "Track.Track.take_lanes"),
        ("12.1.10", "12.2", "Track.Track.add_take_lanes_listener"),
        ("12.1.10", "12.2", "TakeLane.TakeLane"),
        ("12.1.10", "12.2", "DeviceParameter.DeviceParameter.display_value"),
        ("12.1.10", "12.2", "Clip.Clip.automation_envelopes"),
        ("12.1.10", "12.2", "Envelope.Envelope"),
        ("12.1.10", "12.2", "Clip.Clip.is_session_clip"),
        ("12.2", "12.3", "Track.Track.insert_device"),
        ("12.2", "12.3", "Chain.Chain.duplicate_device"),
        ("12.2", "12.3", "RackDevice.RackDevice.insert_chain"),
        ("12.2", "12.3", "DrumChain.DrumChain.in_note"),
    ],
)
def test_a_version_lacks_the_calls_that_came_later(before, since, name):
    assert name in names_of(since) - names_of(before)


@pytest.mark.parametrize(("text", "numbers"), [("11.3", (11, 3, 0)), ("12.0", (12, 0, 0)), ("12.1.10", (12, 1, 10))])
def test_a_script_can_read_any_version(text, numbers):
    app = World(text).module.Application.get_application()
    assert (app.get_major_version(), app.get_minor_version(), app.get_bugfix_version()) == numbers


@pytest.mark.parametrize("arguments", [{"version": "twelve"}, {"version": "12"}, {"edition": "deluxe"}])
def test_a_live_that_does_not_exist_is_refused(arguments):
    with pytest.raises(ValueError, match=r"Write it like|Choose"):
        World(**arguments)


def test_what_is_not_modelled_says_so_and_what_live_lacks_is_missing(world, song, live, midi):
    for attempt in (song.tap_tempo, lambda: midi.performance_impact, lambda: live.Base.get_text("a", "b")):
        with pytest.raises(NotSimulated, match="is not simulated"):
            attempt()
    with pytest.raises(NotSimulated):
        song.is_ableton_link_enabled = True
    assert len(world.not_simulated) == 4
    assert not any(hasattr(song, name) for name in ("save", "add_track", "playhead", "world"))


def test_no_property_fails_by_accident(song, midi, audio, clip, sample, live):
    app = live.Application.get_application()
    tracks = (midi, audio, song.return_tracks[0], song.master_track)
    things = [song, song.view, app, app.view, clip, clip.view, sample, song.scenes[0], *midi.clip_slots, *tracks]
    things += [part for track in tracks for part in (track.view, track.mixer_device)]
    unmodelled = set()
    for thing in things:
        for name in dir(thing):
            try:
                getattr(thing, name)
            except NotSimulated:
                unmodelled.add(name)
            except RuntimeError:
                pass
    old_routing = {name for name in unmodelled if "routing" in name and ("current" in name or name.endswith("s"))}
    assert unmodelled - old_routing == {
        "average_process_usage",
        "peak_process_usage",
        "performance_impact",
        "is_showing_chains",
    }
