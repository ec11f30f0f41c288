"""Making, copying, moving and shaping single clips."""

import gc
from pathlib import Path

import pytest

from fake_live.lom.audio_files import write_silence
from fake_live.lom.track import Track
from tests.edits.arranging import reverts, sounding, spans, state
from tests.edits.faults import fail_each_write
from tests.studio import step


@pytest.fixture
def empty(open_studio):
    """Live's default Set, at 120 BPM."""
    return open_studio(None)


@pytest.fixture
def wav(tmp_path):
    """Eight beats."""
    return write_silence(tmp_path / "Prise é.wav", 4).path


def riff(at, length=4, **more):
    return step("add_clip", at, notes="1| C3/4 D3 E3 F3", length=length, **more)


def test_copying_to_another_track_leaves_the_source_and_makes_an_equal_copy(studio):
    source = studio.track("Bass").clip_slots[1].clip
    before = studio.notes(source)
    studio.round_trip(step("copy", "Bass/slot 2", to=["Lead/slot 1", "Lead/@41"]))
    lead = studio.track("Lead")
    for clip in (source, lead.clip_slots[0].clip, lead.arrangement_clips[len(lead.arrangement_clips) - 1]):
        assert (clip.name, studio.notes(clip)) == (source.name, before)


def test_three_variations_go_below_the_beat_with_the_same_kick_and_a_full_preview(studio):
    scripts = {"A": "velocity -20", "B": "velocity -35", "C": "velocity -50"}
    steps = [step("copy", "Drums/slot 2", name=name) for name in scripts]
    steps += [step("edit_notes", f"Drums/{name}", script=f"Closed Hat: {text}") for name, text in scripts.items()]
    slots = studio.track("Drums").clip_slots
    held = [slot.clip for slot in slots]
    with studio.proposing(*steps) as answer:
        assert sum(bool(change["roll"]) for change in studio.changes) == 3
        studio.approve()
        answer()
    assert [row for row, slot in enumerate(slots) if slot.clip != held[row]] == [2, 5, 6]
    notes = [
        {(n.pitch, n.start_time, n.velocity) for n in slots[row].clip.get_all_notes_extended()} for row in (1, 2, 5, 6)
    ]
    assert len(set(map(frozenset, notes))) == 4
    assert len({frozenset(note for note in each if note[0] == 36) for each in notes}) == 1


@pytest.mark.parametrize("keeps_tail", [False, True])
@pytest.mark.parametrize("verb", ["copy", "move"])
@pytest.mark.parametrize(
    ("old", "left"),
    [
        pytest.param((11, 4), [(48, 56)], id="over its head"),
        pytest.param((7, 4), [(24, 32)], id="over its tail"),
        pytest.param((7, 8), [(24, 32), (48, 56)], id="inside it"),
        pytest.param((10, 2), [], id="over all of it"),
    ],
)
def test_an_arrangement_clip_lands_on_another_without_the_crashing_call(open_studio, keeps_tail, verb, old, left):
    studio = open_studio(None, split_keeps_tail=keeps_tail)
    studio.apply(riff("1-MIDI/@1", name="New"), riff(f"1-MIDI/@{old[0]}", 3, name="Old"))
    studio.apply(step("set", "1-MIDI/Old", length=old[1]))
    outside = [time + 0.5 for start, end in left for time in range(start, end)]
    heard = sounding(studio, outside)
    (studio.round_trip if left else studio.apply)(step(verb, "1-MIDI/@1", to="1-MIDI/@9"))
    assert spans(studio.song.tracks[0]) == sorted([(32, 48), *left] + [(0, 16)] * (verb == "copy"))
    assert sounding(studio, outside) == heard
    (change,) = studio.changes
    assert (change["overwrites"], change["irreversible"]) == (True, not left)
    assert {mark for _, _, mark, _ in change["timeline"]["rows"][0]["spans"]} >= {-1, 1}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (step("move", "1-MIDI/@5", to="@6"), [(20, 36)]),
        (step("move", "1-MIDI/@5", to="1-MIDI/@4|3"), [(14, 30)]),
        (step("copy", "1-MIDI/@5", to="1-MIDI/@6"), [(16, 20), (20, 36)]),
        (step("copy", "1-MIDI/@5"), [(16, 32), (32, 48)]),
        (step("copy", "1-MIDI/@5", to="1-MIDI/@3", length=1), [(8, 12), (16, 32)]),
        (step("split", "1-MIDI", bar="6|2"), [(16, 21), (21, 32)]),
    ],
)
def test_a_clip_may_land_on_or_beside_itself(empty, edit, expected):
    empty.apply(riff("1-MIDI/@5"))
    empty.song.current_song_time = 3.0
    empty.round_trip(edit)
    assert spans(empty.song.tracks[0]) == expected
    assert empty.song.current_song_time == 3


def test_stretching_looped_clips_leaves_one_clip_for_each(empty):
    empty.apply(riff("1-MIDI", 1), step("copy", "1-MIDI/slot 1", to=[f"1-MIDI/@{1 + 4 * n}" for n in range(19)]))
    empty.round_trip(step("set", "1-MIDI/@1-99", length=4))
    track = empty.song.tracks[0]
    assert spans(track) == [(16 * n, 16 * n + 16) for n in range(19)]
    assert {(clip.looping, clip.loop_end, clip.end_marker) for clip in track.arrangement_clips} == {(True, 4, 4)}


def test_a_clip_that_plays_once_is_looped_to_fill_a_length(empty):
    empty.apply(riff("1-MIDI", 1, looping=False))
    empty.round_trip(step("copy", "1-MIDI/slot 1", to="2-MIDI/@3", length=6))
    assert [place[1] for place in sounding(empty, [8.5, 13.5, 31.5])[1]] == [0.5, 1.5, 3.5]
    assert not empty.song.tracks[0].clip_slots[0].clip.looping


def test_a_short_copy_needs_no_room_and_leaves_no_scene_when_every_slot_is_full(empty):
    empty.apply(*[riff("1-MIDI")] * 8, riff("1-MIDI/@2"))
    fail_each_write(empty, step("copy", "1-MIDI/slot 1", to="1-MIDI/@1", length=1), read=state)
    assert (spans(empty.song.tracks[0]), len(empty.song.scenes)) == ([(0, 4), (4, 20)], 8)


def test_a_clip_with_envelopes_has_no_way_back_from_the_arrangement_and_prints_only_where_it_lands(studio):
    studio.apply(step("copy", "Pad/slot 3", to="Pad/@41", length=1))
    assert studio.changes[0]["irreversible"]
    assert "automation" in studio.changes[0]["warning"]
    assert [span for _, span, _ in studio.world.node(studio.track("Pad")).printed][-1] == (160, 164)
    with pytest.raises(Exception, match="Undo"):
        studio.revert()


def test_a_clip_moved_onto_a_new_track_and_edited_there_comes_back_as_it_was(studio):
    studio.round_trip(
        step("add_track", name="Sub"),
        step("move", "Bass/@5", to="Sub/@1"),
        step("move", "Bass/slot 2", to="Sub"),
        step("set", "Sub/clips", name="Low", length=2),
        step("edit_notes", "Sub/clips", script="transpose -12"),
    )
    assert (spans(studio.track("Sub")), studio.track("Sub").clip_slots[0].clip.name) == ([(0, 8)], "Low")
    assert not studio.track("Bass").clip_slots[1].has_clip
    assert studio.card["steps"][3]["needs"] == [0, 1, 2]


def test_a_new_clip_may_be_moved_stretched_and_cut_in_the_plan_that_makes_it(studio):
    studio.round_trip(
        step("add_track", name="Sub"),
        riff("Sub/@41", name="Low"),
        step("move", "Sub/@41", to="Bass/@6"),
        step("set", "Bass/@6", length=5),
        step("clear", "Bass", range="7-8"),
        step("move", "Bass/@8", to="@50"),
    )
    assert spans(studio.track("Sub")) == []
    assert spans(studio.track("Bass")) == [(16, 20), (20, 24), (40, 48), (64, 112), (196, 208)]


def test_moving_between_the_views_deletes_the_source_and_says_what_is_lost(studio):
    notes = studio.notes(studio.track("Bass").arrangement_clips[0])
    studio.apply(step("move", "Bass/@5", to="Bass/slot 1"))
    clip = studio.track("Bass").clip_slots[0].clip
    assert (studio.notes(clip), clip.length, spans(studio.track("Bass"))) == (notes, 16, [(64, 112)])
    assert "rebuilt" in studio.changes[0]["warning"]
    assert studio.changes[-1]["irreversible"]
    assert studio.changes[-1]["timeline"]["rows"][0]["spans"][0][:3] == [16, 48, -1]


@pytest.mark.parametrize("where", ["1-MIDI/slot 1", "1-MIDI/@1"])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"loop": "2-3"}, {"loop_start": 4, "loop_end": 8, "start_marker": 4}),
        ({"loop": "9-11"}, {"loop_start": 32, "loop_end": 40}),
        ({"start": "2|3"}, {"start_marker": 6, "loop_start": 0}),
        ({"looping": False, "start": 2}, {"looping": False, "loop_start": 4, "loop_end": 16}),
        ({"looping": False, "length": 6}, {"loop_end": 24, "end_time": 24}),
        ({"length": "2 bars"}, {"looping": True, "end_time": 8}),
        ({"mute": True, "legato": True}, {"muted": True, "legato": True}),
        ({"launch_mode": "Gate", "launch_quantization": "1 bar"}, {"launch_mode": 1, "launch_quantization": 5}),
    ],
)
def test_clip_properties_read_back_in_both_views(empty, where, values, expected):
    empty.apply(riff(where))
    empty.round_trip(step("set", where, **values))
    track = empty.song.tracks[0]
    clip = track.arrangement_clips[0] if "@" in where else track.clip_slots[0].clip
    assert {name: getattr(clip, name) for name in expected} == expected


def test_reverting_a_loop_restores_the_one_that_was_hidden_while_looping_was_off(empty):
    empty.apply(riff("1-MIDI/@1", loop="2-3", looping=False))
    empty.round_trip(step("set", "1-MIDI/@1", looping=True))
    assert (empty.song.tracks[0].arrangement_clips[0].length, spans(empty.song.tracks[0])) == (16, [(0, 16)])


def test_revert_keeps_later_edits_to_a_moved_clip_and_refuses_once_its_old_place_is_taken(empty):
    empty.apply(riff("1-MIDI/@1"))
    empty.apply(step("move", "1-MIDI/@1", to="@9"))
    empty.song.tracks[0].arrangement_clips[0].name = "Mine"
    empty.revert()
    assert sounding(empty, [1, 33])[0] == [("Mine", 1), None]
    empty.apply(step("move", "1-MIDI/@1", to="@9"))
    card = empty.card
    empty.apply(riff("1-MIDI/@2", 1))
    with pytest.raises(Exception, match="changed or undone since"):
        empty.revert(card)


@pytest.mark.parametrize("warped", [False, True])
def test_audio_arrives_in_both_views_and_stops_at_the_next_clip(open_studio, wav, warped):
    studio = open_studio(None, imports_warped=warped)
    text = studio.round_trip(
        step("add_clip", "3-Audio/@2", file=f'"{wav}"', gain="-6 dB", pitch=-2),
        step("add_clip", "3-Audio/@1", file=wav),
        step("add_clip", "4-Audio", file=wav, length=1, name="Hit"),
    )
    track = studio.song.tracks[2]
    assert spans(track) == [(0, 4), (4, 12)]
    assert (track.arrangement_clips[1].gain_display_string, track.arrangement_clips[1].pitch_coarse) == ("-6.0 dB", -2)
    assert studio.song.tracks[3].clip_slots[0].clip.length == (4 if warped else 2)
    assert f"Prise é.wav, 2 bars, {'warped' if warped else 'unwarped'}" in text


def test_a_slow_import_gives_exactly_one_clip(empty, wav, monkeypatch):
    track = type(empty.world.node(empty.song.tracks[2]))
    create = track.create_audio_clip
    monkeypatch.setattr(track, "create_audio_clip", lambda *given: empty.world.later(lambda: create(*given), 3))
    empty.world.api_calls.clear()
    empty.apply(step("add_clip", "3-Audio/@1", file=wav))
    assert "in the way" in empty.refused(step("add_clip", "3-Audio/@1", file=wav))
    assert (spans(empty.song.tracks[2]), empty.world.api_calls["Track.create_audio_clip"]) == ([(0, 8)], 1)


def test_unwarped_audio_is_cut_in_seconds(empty, wav):
    empty.apply(step("add_clip", "3-Audio/@1", file=wav))
    fail_each_write(empty, step("clear", range="1|3-2|2"), read=state)
    clips = empty.song.tracks[2].arrangement_clips
    assert [(c.start_time, c.end_time, c.loop_start, c.loop_end) for c in clips] == [(0, 2, 0, 1), (5, 8, 2.5, 4)]
    assert "ends with its file" in empty.refused(step("set", "3-Audio/@2|2", length=2))
    assert "warp" in empty.refused(step("set", "3-Audio/@1", looping=True))
    assert "seconds" in empty.refused(step("set", "3-Audio/@1", start=1))


@pytest.mark.parametrize("where", ["3-Audio/slot 1", "3-Audio/@1"])
def test_warp_goes_on_and_off_and_later_keys_count_in_the_new_unit(empty, wav, where):
    empty.apply(step("add_clip", where, file=wav))
    reverts(empty, step("set", where, warp=True, warp_mode="Complex Pro", loop="1-2", detune=12))
    track = empty.song.tracks[2]
    clip = track.arrangement_clips[0] if "@" in where else track.clip_slots[0].clip
    assert (clip.warping, clip.warp_mode, clip.looping, clip.loop_end, clip.pitch_fine) == (True, 6, True, 4, 12)
    reverts(empty, step("set", where, warp=False, start="0.5 s"))
    assert (clip.warping, clip.loop_start) == (False, 0.5)


@pytest.mark.parametrize(
    ("asked", "shown"),
    [("+4.5 dB", "4.5"), (-18, "-18.0"), ("-55dB", "-55.0"), ("down 3 dB", "-3.0"), ("-inf", "-inf")],
)
def test_clip_gain_reads_back_in_decibels(empty, wav, asked, shown):
    empty.apply(step("add_clip", "3-Audio", file=wav))
    empty.round_trip(step("set", "3-Audio/slot 1", gain=asked))
    assert empty.song.tracks[2].clip_slots[0].clip.gain_display_string == f"{shown} dB"


@pytest.mark.parametrize("warped", [False, True])
def test_audio_from_the_arrangement_reaches_a_slot_with_its_timing_and_settings(empty, wav, warped):
    empty.apply(step("add_clip", "3-Audio/@1", file=wav, gain=-4, pitch=3, name="Hook", warp=warped, length=1))
    source = empty.song.tracks[2].arrangement_clips[0]
    if warped:
        source.add_warp_marker(empty.world.module.Clip.WarpMarker(1.0, 3.0))
        source.move_warp_marker(8.0, 4.0)
    empty.round_trip(step("copy", "3-Audio/@1", to="4-Audio"))

    def heard(clip):
        timing = [(marker.sample_time, marker.beat_time) for marker in clip.warp_markers]
        return clip.name, clip.warping, clip.gain, clip.pitch_coarse, clip.loop_start, clip.loop_end, timing

    assert heard(empty.song.tracks[3].clip_slots[0].clip) == heard(source)


def test_a_file_is_imported_copied_and_laid_out_in_one_plan(empty, wav):
    empty.round_trip(
        step("add_clip", "3-Audio", file=wav, warp=True, looping=True),
        step("copy", "3-Audio/slot 1", to="4-Audio", length=1),
        step("arrange", sections=["scene 1 8"]),
    )
    assert [spans(track) for track in list(empty.song.tracks)[2:]] == [[(0, 32)], [(0, 32)]]


def test_takes_go_into_a_new_lane_but_never_over_each_other(empty, wav):
    empty.needs("12.2")
    empty.apply(
        step("add_lane", "1-MIDI", name="Ideas"),
        riff("1-MIDI/lane Ideas/@5", 2),
        step("copy", "1-MIDI/lane 1/@5", to=["1-MIDI/lane 1/@9", "1-MIDI/@1"]),
        step("add_lane", "3-Audio"),
        step("add_clip", "3-Audio/lane 1/@3", file=wav),
    )
    assert empty.changes[0]["irreversible"]
    lane = empty.song.tracks[0].take_lanes[0]
    assert (lane.name, spans(lane), spans(empty.song.tracks[0])) == ("Ideas", [(16, 24), (32, 40)], [(0, 8)])
    assert len(empty.notes(empty.song.tracks[0].arrangement_clips[0])) == 4
    assert "in the way" in empty.refused(riff("1-MIDI/lane 1/@4"))
    assert "next take" in empty.refused(step("add_clip", "3-Audio/lane 1/@2", file=wav))
    assert "cannot move a take" in empty.refused(step("move", "1-MIDI/lane 1/@5", to="1-MIDI/@20"))
    empty.round_trip(step("set", "1-MIDI/lane 1/@5", length=1))
    assert spans(lane)[0] == (16, 20)


def test_take_lanes_name_the_version_that_has_them(open_studio):
    assert "12.2" in open_studio(None, version="12.1").refused(step("add_lane", "1-MIDI"))


@pytest.mark.parametrize(
    "edit",
    [
        step("move", "Bass/@5", to="@6"),
        step("move", "Bass/@5", to="Keys/@18"),
        step("move", "Bass/slot 2", to="Lead"),
        step("copy", "Bass/slot 2", to=["Bass/@18", "Lead"], length=2),
        step("set", "Bass/@5", length=14, loop="2-4"),
        step("add_clip", "Bass/@7", notes="1| C3/4"),
    ],
)
def test_a_failure_at_any_write_leaves_the_set_as_it_was(studio, edit):
    fail_each_write(studio, edit, read=state)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (step("copy", "Bass/slot 2", to="Vocal/@1"), "needs a MIDI track"),
        (step("copy", "Bass/slot 2", to="Keys/slot 2"), "in the way"),
        (step("copy", "Bass/slot 2", to="Bass/@99999", length=99999 * 4), "too long"),
        (step("add_clip", "Vocal", file="take.wav"), "full path"),
        (step("add_clip", "Bass", file=__file__), "needs an audio track"),
        (step("add_clip", "Vocal/@50", file=__file__), "valid audio file"),
        (step("set", "Bass/slot 2", gain=-3), "Only audio clips"),
        (step("set", "Bass/slot 2", start=9), "past its end"),
        (step("set", "Bass/slot 2", loop="3-2"), "not a range"),
        (step("split", "Bass", bar=2), "runs across bar 2"),
    ],
)
def test_a_bad_clip_step_says_how_to_repair_it(studio, edit, cause):
    assert cause in studio.refused(edit)


@pytest.mark.parametrize("warped", [False, True])
def test_steps_after_an_import_are_drawn_in_the_preview_and_can_be_reverted(open_studio, wav, warped):
    studio = open_studio(None, imports_warped=warped)
    steps = [
        step("add_clip", "3-Audio/@1", file=wav),
        step("add_clip", "3-Audio/@2", file=wav),
        step("add_clip", "4-Audio/slot 1", file=wav),
        step("copy", "4-Audio/slot 1", to="3-Audio/@9", length=4),
        step("arrange", sections=["scene 1 1"], start=20),
    ]
    before = state(studio)
    with studio.proposing(*steps) as answer:
        assert [bool(change["timeline"]) for change in studio.changes] == [True, True, False, True, True]
        studio.approve()
        answer()
    assert spans(studio.track("3-Audio")) == [(0, 4), (4, 12), (32, 48 if warped else 40)]
    assert spans(studio.track("4-Audio")) == [(76, 80)]
    studio.revert()
    assert state(studio) == before


def test_audio_that_came_unwarped_is_warped_in_order_to_loop(empty, wav):
    reverts(empty, step("add_clip", "3-Audio/@1", file=wav, looping=True), step("set", "3-Audio/@1", length=6))
    assert spans(empty.track("3-Audio")) == [(0, 24)]


@pytest.mark.parametrize("edit", [step("split", "3-Audio", bar=2), step("bars", edit="insert", range="1-2")])
def test_an_edit_that_depends_on_the_length_of_an_import_is_rejected_before_anything_runs(empty, wav, edit):
    assert "second plan" in empty.refused(step("add_clip", "3-Audio/@1", file=wav), edit)
    assert empty.card is None


def test_the_copy_of_a_track_can_be_edited_in_the_plan_that_imports_its_audio(empty, wav):
    imports = [step("add_clip", f"3-Audio/{place}", file=wav) for place in ("@1", "slot 1")]
    edits = [step("set", f"Twin/{place}", length=1, pitch="up 2") for place in ("@1", "slot 1")]
    reverts(empty, *imports, step("copy", "3-Audio", name="Twin"), *edits)
    original, twin = empty.song.tracks[2], empty.track("Twin")
    assert (spans(original), spans(twin)) == ([(0, 8)], [(0, 4)])
    assert (twin.clip_slots[0].clip.loop_end, twin.clip_slots[0].clip.pitch_coarse) == (2, 2)


def test_a_clip_whose_file_is_missing_is_not_offered_for_importing_again(empty, wav):
    empty.apply(step("add_clip", "3-Audio/@1", file=wav))
    card = empty.card
    Path(wav).unlink()
    assert "Prise é.wav is missing" in empty.refused(step("copy", "3-Audio/@1", to="3-Audio/slot 1"))
    assert empty.card["id"] == card["id"]


@pytest.mark.parametrize("verb", ["copy", "move"])
def test_unwarped_audio_lands_on_no_clip_however_fast_the_automated_tempo_is_there(empty, wav, monkeypatch, verb):
    empty.apply(*(step("add_clip", f"3-Audio/@{bar}", file=wav) for bar in (1, 11)))
    empty.world.node(empty.song.master_track.mixer_device.song_tempo).automated = True
    duplicate = Track.duplicate_clip_to_arrangement

    def at_the_highest_tempo(track, clip, time):
        if track.overlapping(time, time + clip.length * 999 / 60 - 1e-9):
            track.world.crash("An Arrangement clip was duplicated onto another")
        return duplicate(track, clip, time)

    monkeypatch.setattr(Track, "duplicate_clip_to_arrangement", at_the_highest_tempo)
    reverts(empty, step(verb, "3-Audio/@1", to="3-Audio/@9"))
    assert spans(empty.track("3-Audio"))[-2:] == [(32, 40), (40, 48)]


@pytest.mark.parametrize(("verb", "mark"), [("copy", 1), ("delete", -1)])
def test_a_whole_track_comes_or_goes_with_a_timeline_of_its_clips(studio, verb, mark):
    expected = [[*span, mark] for span in spans(studio.track("Bass"))]
    studio.apply(step(verb, "Bass"))
    (row,) = studio.changes[0]["timeline"]["rows"]
    assert [span[:3] for span in row["spans"]] == expected


def test_plans_that_can_be_reverted_hold_no_notes_for_the_garbage_collector(empty):
    def living():
        gc.collect()
        return sum(type(each).__module__ == "LiveSmith.music.notes" for each in gc.get_objects())

    before = living()
    empty.call("add_clip", at="track 1/slot 1", notes="1-32| /16 C3*16")
    empty.call("edit_notes", at="track 1/slot 1", script="transpose +2")
    assert living() - before < 20
