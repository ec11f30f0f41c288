import math

from fake_live.lom import World
from fake_live.sets import default_set, demo_set, huge_set
from tests.fake_live.devices.lookup import browse, named, names


def opened(build, version="12.4", **quirks):
    world = World(version, **quirks)
    world.open(build)
    return world


def clips(track):
    return [*(slot.clip for slot in track.clip_slots if slot.has_clip), *track.arrangement_clips]


def test_the_default_set_is_lives():
    song = opened(default_set).song
    assert names(song.tracks) == ["1-MIDI", "2-MIDI", "3-Audio", "4-Audio"]
    assert (names(song.return_tracks), len(song.scenes), song.tempo) == (["A-Reverb", "B-Delay"], 8, 120)


def test_the_demo_kit_is_out_of_general_midi_order_and_its_beats_hit_filled_pads():
    drums = named(opened(demo_set, "12.1").song.tracks, "Drums")
    pads = {pad.note: pad.name for pad in drums.devices[0].drum_pads if pad.chains}
    assert (pads[36], pads[38], pads[39]) == ("Kick", "Open Hat", "Snare")
    assert {note.pitch for clip in clips(drums) for note in clip.get_all_notes_extended()} <= set(pads)


def test_the_demo_stays_in_its_key_and_leaves_room():
    song = opened(demo_set).song
    tracks = [named(song.tracks, name) for name in ("Bass", "Keys", "Pad", "Lead")]
    played = {note.pitch % 12 for track in tracks for clip in clips(track) for note in clip.get_all_notes_extended()}
    assert played == {(song.root_note + step) % 12 for step in song.scale_intervals}
    assert song.view.selected_track == tracks[0] and not song.view.highlighted_clip_slot.has_clip
    assert names(song.cue_points) == names(song.scenes)[:5]


def test_the_demo_has_a_group_audio_and_automation():
    song = opened(demo_set).song
    pad = named(song.tracks, "Pad")
    sweep = pad.clip_slots[2].clip.automation_envelope(named(pad.devices[0].parameters, "LP Freq"))
    assert sweep.value_at_time(1) < sweep.value_at_time(15)
    assert (pad.group_track.name, pad.mixer_device.volume.automation_state) == ("Synths", 1)
    assert [clip.is_audio_clip for clip in clips(named(song.tracks, "Vocal"))] == [True] * 4


def test_the_huge_set_has_its_stated_size():
    world = opened(huge_set(1), browser_reads=math.inf)
    tracks = world.song.tracks
    assert (len(tracks), sum(len(track.devices) for track in tracks)) == (200, 2000)
    assert sum(len(world.node(clip).notes) for track in tracks for clip in clips(track)) == 100_000
    pack = world.node(browse(world, "packs", "Everything")).entry
    assert sum(1 + len(shelf.children) for shelf in pack.children) == 50_000
