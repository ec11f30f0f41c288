import json
import random
import wave
from dataclasses import replace

import pytest

from fake_live import ToolError
from fake_live.devices.library import folder
from tests.guest import officially, over_http

SLOT = {"track_index": ..., "clip_index": ...}
PARAMETERS = {
    "get_session_info": {},
    "get_track_info": {"track_index": ...},
    "create_midi_track": {"index": -1},
    "create_audio_track": {"index": -1},
    "create_return_track": {"name": "Return"},
    "set_track_name": {"track_index": ..., "name": ...},
    "create_clip": {**SLOT, "length": 4.0},
    "create_audio_clip": {**SLOT, "path": ...},
    "add_notes_to_clip": {**SLOT, "notes": ...},
    "set_clip_name": {**SLOT, "name": ...},
    "set_tempo": {"tempo": ...},
    "fire_clip": SLOT,
    "stop_clip": SLOT,
    "start_playback": {},
    "stop_playback": {},
    "get_browser_tree": {"category_type": "all"},
    "get_browser_items_at_path": {"path": ...},
    "load_instrument_or_effect": {"track_index": ..., "uri": ...},
    "load_drum_kit": {"track_index": ..., "rack_uri": ..., "kit_path": ...},
    "switch_to_arrangement_view": {},
    "set_arrangement_time": {"time": ...},
    "get_arrangement_clips": {"track_index": ...},
    "duplicate_to_arrangement": {**SLOT, "destination_time": ...},
}
FIRST = {"track_index": 0, "clip_index": 0}


@pytest.fixture
def studio(open_studio):
    return open_studio(None)


@pytest.fixture
def call(admit):
    return admit(approval="everything").classic


def stored(clip):
    return sorted((n.pitch, n.start_time, n.duration, n.velocity, n.mute) for n in clip.get_all_notes_extended())


def test_all_23_have_their_old_parameters_and_defaults(guest):
    found = {}
    for tool in guest.result("tools/list", query="tools=classic")["tools"]:
        name, schema = tool["name"], tool["inputSchema"]
        context = schema["properties"].pop("user_prompt", None)
        assert (context is None) == (name in ("create_audio_track", "create_return_track"))
        found[name] = {key: each.get("default", ...) for key, each in schema["properties"].items()}
        assert schema.get("required", []) == [key for key, default in found[name].items() if default is ...]
        assert tool["annotations"]["readOnlyHint"] == name.startswith("get_")
    assert (found, len(found)) == (PARAMETERS, 23)


def test_workflow_create_and_launch_a_midi_idea(studio, call):
    made = call("create_midi_track", index=-1, user_prompt="Make me an idea")
    assert made == "Created new MIDI track: 5-MIDI (index 4)"
    slot = {"track_index": 4, "clip_index": 0}
    call("set_track_name", track_index=4, name="Lead Synth")
    call("create_clip", **slot, length=8.0)
    notes = [
        {"pitch": 60, "start_time": 0.0, "duration": 1.0, "velocity": 96, "mute": False},
        {"pitch": 64, "start_time": 1.0, "duration": 1.0, "velocity": 92, "mute": False},
    ]
    call("add_notes_to_clip", **slot, notes=notes)
    call("set_clip_name", **slot, name="Verse Chords")
    call("fire_clip", **slot)
    clip = studio.track("Lead Synth").clip_slots[0].clip
    assert (clip.name, clip.length, stored(clip)) == ("Verse Chords", 8, [tuple(note.values()) for note in notes])
    studio.until(lambda: clip.is_playing)
    call("stop_clip", track_index=4, clip_index=3)
    studio.until(lambda: not clip.is_playing)


def test_workflow_build_an_arrangement_from_a_session_clip(studio, call):
    call("create_clip", **FIRST)
    call("set_clip_name", **FIRST, name="Riff")
    source = json.loads(call("get_track_info", track_index=0))["clip_slots"][0]
    assert source["clip"] == {"name": "Riff", "length": 4, "is_playing": False, "is_recording": False}
    for beat in (0, 4, 16.5):
        call("duplicate_to_arrangement", **FIRST, destination_time=beat)
    placed = json.loads(call("get_arrangement_clips", track_index=0))
    assert [(clip["start_time"], clip["end_time"]) for clip in placed["clips"]] == [(0, 4), (4, 8), (16.5, 20.5)]
    assert " ".join(placed["clips"][0]) == "name start_time end_time length color is_midi_clip is_audio_clip is_playing"
    assert placed | {"clips": 0} == {"track_index": 0, "track_name": "1-MIDI", "clip_count": 3, "clips": 0}
    studio.call("show", view="session")
    call("switch_to_arrangement_view")
    assert studio.world.application.view.focused_document_view == "Arranger"


def test_workflow_load_a_browser_device_safely(studio, call):
    assert "• Instruments (path: instruments)" in call("get_browser_tree")
    path, item = "instruments", None
    while not (item and item["name"].endswith(".adv")):
        listed = json.loads(call("get_browser_items_at_path", path=path))
        item = next((each for each in listed["items"] if each["name"] == "Drift"), listed["items"][-1])
        path += f"/{item['name']}"
    assert listed.keys() == {"path", "name", "uri", "is_folder", "is_device", "is_loadable", "items"}
    assert item.keys() == listed.keys() - {"path", "items"}
    call("load_instrument_or_effect", track_index=0, uri=item["uri"])
    call("load_instrument_or_effect", track_index=0, uri="query:AudioFx#Reverb")
    devices = json.loads(call("get_track_info", track_index=0))["devices"]
    assert devices == [
        {"index": 0, "name": item["name"].removesuffix(".adv"), "class_name": "Drift", "type": "instrument"},
        {"index": 1, "name": "Reverb", "class_name": "Reverb", "type": "audio_effect"},
    ]


def test_a_kit_is_the_first_loadable_item_of_its_folder(studio, call):
    path = "instruments/drum rack//"
    kit = next(each for each in json.loads(call("get_browser_items_at_path", path=path))["items"])
    assert kit["name"] in call("load_drum_kit", track_index=0, rack_uri="Drums/Drum Rack", kit_path=path)
    (device,) = json.loads(call("get_track_info", track_index=0))["devices"]
    assert (device["name"], device["type"]) == (kit["name"].removesuffix(".adg"), "drum_machine")


def test_the_set_is_read_in_lives_own_numbers(studio, call):
    call("set_tempo", tempo=124.5)
    assert call("set_arrangement_time", time=16.0) == "Playhead moved to beat 16.0"
    assert call("create_return_track", name="Long Reverb") == "Created new return track: C-Long Reverb (index 2)"
    song, level = studio.song, pytest.approx(0.85)
    assert json.loads(call("get_session_info")) == {
        "tempo": 124.5,
        "signature_numerator": 4,
        "signature_denominator": 4,
        "track_count": 4,
        "return_track_count": 3,
        "master_track": {"name": "Master", "volume": level, "panning": 0},
        "is_playing": False,
        "current_song_time": 16,
        **{name: getattr(song, name) for name in ("song_length", "loop", "loop_start", "loop_length")},
    }
    assert json.loads(call("get_track_info", track_index=2)) == {
        "index": 2,
        "name": "3-Audio",
        "is_audio_track": True,
        **dict.fromkeys(("is_midi_track", "mute", "solo", "arm"), False),
        "volume": level,
        "panning": 0,
        "clip_slots": [{"index": index, "has_clip": False, "clip": None} for index in range(8)],
        "devices": [],
    }
    call("start_playback")
    assert song.is_playing
    call("stop_playback")
    assert (song.is_playing, song.current_song_time >= 16) == (False, True)


def test_every_track_of_a_real_set_can_be_read(open_studio):
    studio = open_studio()
    for index, track in enumerate(studio.song.tracks):
        assert json.loads(studio.call("get_track_info", track_index=index))["name"] == track.name
        assert json.loads(studio.call("get_arrangement_clips", track_index=index))["track_name"] == track.name


@pytest.mark.parametrize("index", [0, 1, 4])
def test_a_track_goes_in_at_its_index(studio, call, index):
    old = list(studio.song.tracks)
    assert call("create_audio_track", index=index) == f"Created new audio track: {index + 1}-Audio (index {index})"
    assert [track for at, track in enumerate(studio.song.tracks) if at != index] == old


def test_an_audio_file_becomes_a_clip(studio, call, tmp_path):
    with wave.open(str(tmp_path / "Feld é.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(32000))
    text = call("create_audio_clip", track_index=2, clip_index=1, path=str(tmp_path / "Feld é.wav"))
    length = studio.song.tracks[2].clip_slots[1].clip.length
    assert text == f"Created audio clip 'Feld é' at track 2, slot 1 (length {length} beats)"


@pytest.mark.parametrize("meter", ["4/4", "7/8"])
def test_notes_and_lengths_are_quarter_notes_in_any_meter(studio, call, meter):
    studio.call("set", at="song", meter=meter)
    call("create_clip", **FIRST, length=301.5)
    call("add_notes_to_clip", **FIRST, notes=[{}])
    chance = random.Random(1)
    notes = [
        (chance.randrange(128), 1 + n / 2 + chance.random() / 8, chance.uniform(0.02, 0.3), 1 + n % 253 / 2, n % 9 == 0)
        for n in range(600)
    ]
    keys = ("pitch", "start_time", "duration", "velocity", "mute")
    call("add_notes_to_clip", **FIRST, notes=[dict(zip(keys, note, strict=True)) for note in notes])
    clip = studio.song.tracks[0].clip_slots[0].clip
    assert clip.length == 301.5
    wanted = sorted([(60, 0, 0.25, 100, False), *notes])
    assert stored(clip) == [pytest.approx(note, abs=1e-8) for note in wanted]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("get_track_info", {"track_index": 4}, "track_index 4 is out of range"),
        ("set_track_name", {"track_index": -1, "name": "x"}, "track_index -1 is out of range"),
        ("create_midi_track", {"index": 5}, "from 0 to 4"),
        ("create_clip", {"track_index": 0, "clip_index": 8}, "clip_index 8 is out of range"),
        ("create_clip", FIRST, "in the way"),
        ("create_clip", {"track_index": 2, "clip_index": 0}, "audio track"),
        ("create_clip", {"track_index": 1, "clip_index": 0, "length": -4}, "length is -4 beats"),
        ("create_midi_track", {"index": -2}, "from 0 to 4"),
        ("add_notes_to_clip", {**FIRST, "notes": [{"duration": 0}]}, "duration is 0 beats"),
        ("add_notes_to_clip", {**FIRST, "notes": [{"start_time": 1e9}]}, r"notes\[0\]: start_time"),
        ("add_notes_to_clip", {**FIRST, "notes": [{}] * 15_001}, "one call takes 15,000"),
        ("load_instrument_or_effect", {"track_index": 0, "uri": " "}, "Give the URI"),
        ("get_browser_items_at_path", {"path": "sounds/Nope"}, '"Nope" is not in sounds'),
        ("create_audio_clip", {"track_index": 2, "clip_index": 0, "path": "a.wav"}, "full path"),
        ("create_audio_clip", {"track_index": 1, "clip_index": 0, "path": ""}, "absolute path"),
        ("add_notes_to_clip", {**FIRST, "notes": [{}, {"pitch": 128}]}, r"notes\[1\]: .*0-127"),
        ("add_notes_to_clip", {**FIRST, "notes": [{"start": 1}]}, "start_time"),
        ("add_notes_to_clip", {**FIRST, "notes": [5]}, "should be an object"),
        ("set_clip_name", {"track_index": 1, "clip_index": 0, "name": "x"}, "empty slot"),
        ("fire_clip", {"track_index": 1, "clip_index": 0}, "clip_index 0 is an empty slot"),
        ("set_tempo", {}, "tempo must be given"),
        ("set_tempo", {"tempo": 5}, "20"),
        ("set_arrangement_time", {"time": -1}, "at least 0"),
        ("get_browser_tree", {"category_type": "synths"}, "There are: instruments"),
        ("get_browser_items_at_path", {"path": "instruments/Nope/Deeper"}, '"Nope" is not in instruments'),
        ("load_instrument_or_effect", {"track_index": 0, "uri": "query:Synths#Nope"}, "no item with the URI"),
        ("load_instrument_or_effect", {"track_index": 0, "uri": "drums"}, "cannot be loaded"),
    ],
)
def test_a_mistake_is_an_error_text_and_changes_nothing(studio, tool, arguments, words):
    studio.call("create_clip", **FIRST)
    before = studio.snapshot()
    with pytest.raises(ToolError, match=f"^Error in {tool}: (?!Step).*{words}"):
        studio.call(tool, **arguments)
    assert studio.snapshot() == before


def test_sounds_can_be_walked_and_loaded_without_crashing_live(studio, call):
    def items(path):
        return json.loads(call("get_browser_items_at_path", path=path))["items"]

    assert all("• Sounds (path: sounds)" in call("get_browser_tree", category_type=c) for c in ("all", "Sounds"))
    presets = {each["name"] for category in items("sounds") for each in items(f"sounds/{category['name']}")}
    assert {"Round Sub Bass.adv", "Layered Dusk Pad.adg"} <= presets
    assert not any("Kit" in name for name in presets)
    preset = items("sounds/bass")[0]
    call("load_instrument_or_effect", track_index=0, uri=preset["uri"])
    call("load_instrument_or_effect", track_index=1, uri=f"Sounds/Bass/{preset['name']}")
    assert [f"{track.devices[0].name}.adv" for track in studio.song.tracks[:2]] == [preset["name"]] * 2


def test_a_classic_edit_asks_like_any_other_and_notices_a_shifted_index(studio, guest):
    post = guest.start("set_track_name", {"track_index": 1, "name": "Mine"}, query="tools=classic")
    (plan,) = studio.until(lambda: studio.state()["waiting"])
    studio.call("create_midi_track", index=0)
    studio.request("plan/apply", id=plan["id"])
    assert post.outcome()[0].startswith("Error in set_track_name: The Set changed while the plan waited")
    assert "Mine" not in [track.name for track in studio.song.tracks]


def test_off_grid_lengths_and_places_are_kept(studio, call):
    call("create_clip", **FIRST, length=4.0001)
    call("duplicate_to_arrangement", **FIRST, destination_time=1 / 7)
    (clip,) = studio.song.tracks[0].arrangement_clips
    assert (clip.start_time, clip.length) == pytest.approx((1 / 7, 4.0001), abs=1e-8)


def test_the_answer_counts_the_notes_that_live_holds_and_warns_of_silent_ones(studio, call):
    call("create_clip", **FIRST)
    notes = [{"pitch": 115.0, "velocity": 1}, {"pitch": 115}, {"start_time": 4 - 1e-15}, {"start_time": -0.5}]
    text = call("add_notes_to_clip", **FIRST, notes=notes)
    assert text.startswith("Added 3 notes to clip at track 0, slot 0, and left out 1 ")
    assert "2 notes will lie outside" in text
    held = stored(studio.song.tracks[0].clip_slots[0].clip)
    assert held == [(60, -0.5, 0.25, 100, False), (60, 4, 0.25, 100, False), (115, 0, 0.25, 100, False)]


def test_ten_thousand_played_notes_fit_one_call_of_the_official_client(studio, admit):
    guest, chance = admit(approval="everything"), random.Random(2)
    guest.classic("create_clip", **FIRST, length=2501)
    notes = [
        {"pitch": n % 128, "start_time": (n + chance.random()) / 4, "duration": 0.01 + chance.random() / 10}
        | {"velocity": 100, "mute": False}
        for n in range(10_000)
    ]

    async def work(client):
        return await client.call_tool("add_notes_to_clip", {**FIRST, "notes": notes})

    result = officially(studio, over_http(f"{guest.url}?tools=classic", guest.token), work)
    assert result.content[0].text == "Added 10000 notes to clip at track 0, slot 0"
    held = stored(studio.song.tracks[0].clip_slots[0].clip)
    assert max(abs(a[1] - b[1]) for a, b in zip(held, sorted(tuple(n.values()) for n in notes), strict=True)) < 1e-8


def test_calls_sent_together_run_in_their_order(studio, admit):
    guest, slot = admit(approval="everything"), {"track_index": 0, "clip_index": 1}
    calls = [
        ("create_midi_track", {"index": 0}),
        ("set_track_name", {"track_index": 0, "name": "New"}),
        ("create_clip", slot),
        ("add_notes_to_clip", {**slot, "notes": [{}]}),
    ]
    posts = [guest.start(tool, arguments, query="tools=classic") for tool, arguments in calls]
    assert [post.outcome()[1] for post in posts] == [False] * 4
    assert stored(studio.track("New").clip_slots[1].clip) == [(60, 0, 0.25, 100, False)]


@pytest.mark.parametrize("name", ["song", "slot 2", "a/b", "*", "2", "selected track"])
def test_an_index_finds_its_object_whatever_things_are_called(studio, call, name):
    for index in (0, 1):
        call("set_track_name", track_index=index, name=name)
        call("create_clip", track_index=1, clip_index=index)
        call("set_clip_name", track_index=1, clip_index=index, name=name)
    call("add_notes_to_clip", track_index=1, clip_index=1, notes=[{}])
    call("set_tempo", tempo=99)
    assert [len(stored(slot.clip)) for slot in studio.song.tracks[1].clip_slots[:2]] == [0, 1]
    assert studio.song.tempo == 99


def test_a_group_can_be_stopped_but_holds_no_clips(open_studio):
    studio, group = open_studio(), {"track_index": 2, "clip_index": 0}
    studio.call("fire_clip", track_index=3, clip_index=0)
    studio.until(lambda: studio.song.tracks[3].playing_slot_index == 0)
    studio.call("stop_clip", **group)
    studio.until(lambda: studio.song.tracks[3].playing_slot_index < 0)
    for tool in ("create_clip", "fire_clip"):
        with pytest.raises(ToolError, match="Synths, is a group"):
            studio.call(tool, **group)


def test_gathered_sounds_join_the_category_folders_of_instruments(studio, call):
    studio.needs("12.4")
    browser = studio.world.application.browser
    drift = next(each for each in browser.roots["instruments"].entry.children if each.name == "Drift")
    filed = folder("Mallets", [replace(drift.children[0], name="Glass.adv")])
    browser.install("instruments", replace(drift, children=(filed, *drift.children)))
    assert '"Mallets"' in call("get_browser_items_at_path", path="sounds")
    (preset,) = json.loads(call("get_browser_items_at_path", path="sounds/mallets"))["items"]
    assert "Loaded 'Glass.adv'" in call("load_instrument_or_effect", track_index=0, uri=preset["uri"])
    assert [device.class_name for device in studio.song.tracks[0].devices] == ["Drift"]
    browser.install("instruments", drift)
