"""A plan's life: scope, approval, drift, failure and Revert."""

import pytest

import fake_live
from tests.studio import step

NOTES = "1| C3/4 E3/4"
MUTE = step("set", "Bass", mute=True)
CLIP = step("add_clip", "Bass/slot 1", notes=NOTES)


@pytest.mark.parametrize(
    ("edit", "needed"),
    [
        (MUTE, {"mixer"}),
        (step("set", "Bass", volume="-3 dB"), {"mixer"}),
        (CLIP, {"midi"}),
        (step("set", "song", tempo=90), {"structure"}),
        (step("set", "Bass", name="Sub"), {"structure"}),
        (step("set", "Vocal/slot 3", name="Ooh"), {"audio"}),
        (step("set", "Bass/Round Bass", **{"LP Freq": "1 kHz"}), {"devices"}),
        (step("delete", "Bass"), {"structure", "mixer", "midi", "devices"}),
        (step("delete", "Synths"), {"structure", "mixer", "midi", "devices"}),
        (step("delete", "Vocal"), {"structure", "mixer", "audio", "devices"}),
    ],
)
def test_an_edit_needs_exactly_its_scopes(studio, edit, needed):
    for missing in needed:
        studio.permit(scopes=sorted({"midi", "audio", "devices", "mixer", "structure"} - {missing}))
        assert f"leaves out {missing}" in studio.refused(step("play"), edit).lower()
    assert not studio.song.is_playing
    studio.permit(scopes=sorted(needed))
    assert "Applied" in studio.apply(edit)


def test_read_only_refuses_even_the_transport_but_still_looks(studio):
    studio.permit(scopes=[], approval="everything")
    assert "Read only" in studio.refused(step("play"))
    assert "Offbeats" in studio.look("Bass")


@pytest.mark.parametrize(
    ("mode", "edit", "asks"),
    [
        (None, MUTE, True),
        (None, step("play"), True),
        ("low_risk", MUTE, False),
        ("low_risk", step("add_track", name="New", volume="-6 dB"), False),
        ("low_risk", step("play"), False),
        ("low_risk", CLIP, True),
        ("low_risk", step("delete", "Lead"), True),
        ("low_risk", step("set", "Pad", volume="-3 dB"), True),
        ("everything", step("delete", "Lead"), False),
    ],
)
def test_the_approval_mode_decides_what_asks(studio, mode, edit, asks):
    if mode:
        studio.permit(approval=mode)
    before = studio.snapshot()
    with studio.proposing(edit) as answer:
        assert (studio.card["state"] == "pending") == asks
        if asks:
            assert studio.snapshot() == before
            studio.approve()
        assert not answer()["is_error"]
    assert studio.card["state"] == "applied"


def test_approval_cannot_grant_a_scope_that_was_taken_away_meanwhile(studio):
    with studio.proposing(MUTE) as answer:
        studio.permit(scopes=["midi"])
        studio.approve()
        assert "leaves out Mixer" in answer()["text"]
    assert not studio.track("Bass").mute


def test_narrowing_the_scope_stops_a_running_plan_and_takes_it_back(studio):
    before = studio.snapshot()
    with studio.proposing(*[step("add_track", name=f"T{n}") for n in range(200)]) as answer:
        studio.approve()
        studio.until(lambda: len(studio.song.tracks) > 8)
        studio.permit(scopes=["midi"])
        assert "leaves out Structure" in answer()["text"]
    assert studio.snapshot() == before


def test_stop_takes_back_a_running_plan(studio):
    before = studio.snapshot()
    with studio.proposing(MUTE, *[step("add_track", name=f"T{n}") for n in range(200)]) as answer:
        studio.approve()
        studio.until(lambda: len(studio.song.tracks) > 8)
        studio.request("stop")
        answer()
    assert (studio.card["state"], studio.snapshot()) == ("cancelled", before)


def replace_bass(studio):
    studio.song.delete_track(1)
    studio.song.create_midi_track(1)
    studio.song.tracks[1].name = "Bass"


def move_a_note(studio):
    clip = studio.track("Bass").clip_slots[1].clip
    notes = clip.get_all_notes_extended()
    notes[0].velocity = 20.0
    clip.apply_note_modifications(notes)


@pytest.mark.parametrize(
    ("edit", "meanwhile"),
    [
        (MUTE, replace_bass),
        (MUTE, lambda studio: studio.song.delete_track(1)),
        (CLIP, lambda studio: studio.track("Bass").clip_slots[0].create_clip(4.0)),
        (step("set", "Bass", volume="up 1 dB"), lambda s: setattr(s.track("Bass").mixer_device.volume, "value", 0.3)),
        (step("edit_notes", "Bass/slot 2", script="transpose +2"), move_a_note),
        (step("delete", "Bass"), move_a_note),
    ],
)
def test_a_target_that_changed_during_approval_is_left_alone(studio, edit, meanwhile):
    with studio.proposing(step("set", "song", tempo=100), edit) as answer:
        meanwhile(studio)
        changed = studio.snapshot()
        studio.approve()
        text = answer()["text"]
    assert "changed while the plan waited" in text
    assert "Bass" in text
    assert (studio.card["state"], studio.snapshot()) == ("failed", changed)


def test_unrelated_edits_during_approval_do_no_harm(studio):
    with studio.proposing(MUTE) as answer:
        studio.song.create_audio_track(0)
        studio.track("Keys").name = "Piano"
        studio.approve()
        assert not answer()["is_error"]
    assert [track.name for track in studio.song.tracks if track.mute] == ["Bass"]


def test_an_unticked_step_is_left_out_unless_another_needs_it(studio):
    steps = MUTE, step("add_track", name="New"), step("add_clip", "New", notes=NOTES)
    with studio.proposing(*steps) as answer:
        assert [each["needs"] for each in studio.card["steps"]] == [[], [], [1]]
        studio.approve(skip=[1])
        assert answer()["is_error"]
    with studio.proposing(*steps) as answer:
        studio.approve(skip=[0])
        assert "unticked step 1" in answer()["text"]
    assert not studio.track("Bass").mute
    assert studio.track("New").clip_slots[0].has_clip


def test_a_failure_takes_back_the_finished_steps_without_lives_undo(studio):
    with studio.world.as_user():
        studio.track("Keys").solo = True
    studio.world.api_calls.clear()
    studio.world.fail("Song.tempo")
    text = studio.refused(MUTE, CLIP, step("delete", "Lead"), step("set", "song", tempo=90))
    assert "Tempo failed" in text
    assert "The Set is as it was" in text
    assert not studio.world.api_calls["Song.undo"]
    results = [change["result"] and change["result"]["state"] for change in studio.changes]
    assert results == ["undone", "undone", "undone", None, "failed"]


def test_what_cannot_be_taken_back_is_named_exactly(studio):
    studio.world.fail("Song.delete_track", after=1)
    with pytest.raises(fake_live.ToolError, match=r"Still in the Set: Delete track Lead\. Live's own Undo"):
        studio.apply(step("delete", ["Lead", "Vocal"]), MUTE)
    assert studio.card["state"] == "partial"
    assert not studio.track("Bass").mute


def test_undo_takes_back_only_the_last_request_and_keeps_the_users_edits(studio):
    studio.apply(MUTE)
    studio.apply(CLIP)
    with studio.world.as_user():
        studio.track("Keys").solo = True
    before = studio.snapshot()
    studio.apply(step("add_clip", "Keys", notes=NOTES), step("set", "Lead", mute=True), step("delete", "Vocal"))
    studio.song.undo()
    assert studio.snapshot() == before


def test_from_12_4_parameter_writes_are_in_the_plans_one_undo_step(studio):
    studio.needs("12.4")
    before = studio.snapshot()
    studio.apply(CLIP, *[step("set", "*", pan=f"{n}L") for n in range(1, 30)])
    studio.song.undo()
    assert studio.snapshot() == before


def test_revert_takes_back_that_plan_alone(studio):
    studio.apply(MUTE, CLIP, step("add_track", name="New", volume="-6 dB"))
    first = studio.card
    studio.apply(step("set", "song", tempo=90))
    studio.track("Keys").solo = True
    studio.revert(first)
    assert "New" not in [track.name for track in studio.song.tracks]
    assert (studio.track("Bass").mute, studio.track("Bass").clip_slots[0].has_clip) == (False, False)
    assert (studio.song.tempo, studio.track("Keys").solo) == (90, True)
    assert next(item for item in studio.items if item["id"] == first["id"])["state"] == "reverted"


@pytest.mark.parametrize(
    "since",
    [
        lambda studio: setattr(studio.track("Bass"), "mute", False),
        lambda studio: studio.track("New").clip_slots[0].create_clip(4.0),
        lambda studio: setattr(studio.track("Bass").clip_slots[0].clip, "name", "Mine"),
        lambda studio: studio.song.delete_track(1),
    ],
)
def test_revert_refuses_if_the_same_things_have_changed_since(studio, since):
    studio.apply(MUTE, CLIP, step("add_track", name="New"))
    since(studio)
    changed = studio.snapshot()
    with pytest.raises(fake_live.ApiError, match="has been changed or undone since"):
        studio.revert()
    assert studio.snapshot() == changed


def test_a_deletion_is_marked_and_revert_points_to_lives_undo(studio):
    studio.apply(step("delete", "Lead"))
    assert studio.changes[0]["irreversible"]
    assert not studio.card["can_revert"]
    with pytest.raises(fake_live.ApiError, match="Only Live's own Undo"):
        studio.revert()


def test_editing_leaves_the_selection_and_the_playhead_where_they_were(studio):
    view = studio.song.view
    studio.song.current_song_time = 6.0
    studio.tick()
    was = view.selected_track, view.selected_scene
    studio.apply(step("add_track", name="New"), step("add_clip", "New/@9", notes=NOTES))
    studio.tick()
    assert (view.selected_track, view.selected_scene, studio.song.current_song_time) == (*was, 6.0)


def test_faults_of_form_are_reported_together_with_what_would_work(studio):
    text = studio.refused(step("boost"), step("add_track"), step("add_track", name="X", kind="video"), {"at": "Bass"})
    for expected in ('Step 1: There is no action "boost"', "name must be given", "midi, audio, return", 'needs "do"'):
        assert expected in text


def test_a_plan_past_the_limit_is_refused(studio):
    assert "the limit is 500" in studio.refused(*[MUTE] * 501)


@pytest.mark.parametrize(
    "steps",
    [
        (step("add_track", name="New", after="Drums"), step("delete", "track 3")),
        (step("delete", "scene 1"), step("delete", "Drums/slot 1")),
        (step("set", "Bass", volume="-20 dB"), step("set", "Bass", volume="up 10 dB")),
    ],
)
def test_unticking_a_step_never_gives_another_a_different_effect(studio, steps):
    before = studio.snapshot()
    with studio.proposing(*steps) as answer:
        studio.approve(skip=[0])
        assert "depends on a step that was unticked" in answer()["text"]
    assert studio.snapshot() == before


UNKNOWABLE = step("add_track", name="Kit", instrument="909 kit"), step("delete", "Kit/909 Core Kit/Kick 909")
CLOUDING = UNKNOWABLE[0], step("delete", "Kit/Kick 909")


def test_steps_after_one_that_cannot_be_previewed_still_are_where_they_concern_other_tracks(studio):
    with studio.proposing(*CLOUDING, step("edit_notes", "Keys/slot 2", script="transpose +2")) as answer:
        assert studio.changes[-1]["roll"]
        studio.approve()
        assert not answer()["is_error"]


def test_a_step_that_cannot_be_previewed_is_still_bound_to_what_it_names(studio):
    with studio.proposing(*CLOUDING, step("add_clip", "selected track", notes=NOTES)) as answer:
        studio.song.view.selected_track = studio.track("Lead")
        studio.approve()
        assert "changed while the plan waited" in answer()["text"]


def test_revert_notices_a_change_to_a_new_clips_launch_settings(studio):
    studio.apply(CLIP)
    studio.track("Bass").clip_slots[0].clip.launch_mode = 2
    with pytest.raises(fake_live.ApiError, match="changed or undone since"):
        studio.revert()


def test_no_track_is_added_while_live_records_because_that_would_disarm_the_take(studio):
    studio.track("Vocal").arm = True
    studio.song.record_mode = True
    studio.until(lambda: studio.song.is_playing)
    with pytest.raises(fake_live.ToolError, match="could cut the take"):
        studio.apply(step("add_track", name="New", instrument="Drift"))
    assert len(studio.song.tracks) == 7


def test_a_track_that_the_user_arms_while_a_plan_runs_stays_armed(studio):
    with studio.proposing(*[step("set", "Bass", pan=f"{n % 40}L") for n in range(300)]) as answer:
        studio.approve()
        studio.until(lambda: studio.track("Bass").mixer_device.panning.value)
        studio.track("Vocal").arm = True
        answer()
    studio.tick()
    assert studio.track("Vocal").arm


@pytest.mark.parametrize("ticks", range(4))
def test_whenever_stop_comes_the_plan_is_either_gone_or_can_be_reverted(studio, ticks):
    before = studio.snapshot()
    with studio.proposing(MUTE, CLIP) as answer:
        studio.approve()
        studio.tick(ticks)
        studio.request("stop")
        answer()
    if studio.card["state"] == "applied":
        studio.revert()
    assert studio.snapshot() == before


def test_a_failed_plan_says_that_it_left_live_playing(studio):
    studio.world.fail("Song.tempo")
    with pytest.raises(fake_live.ToolError, match="not taken back: Play"):
        studio.apply(step("play"), step("set", "song", tempo=90))


def test_a_step_inside_a_new_kit_does_not_keep_a_later_deletion_from_its_preview(studio):
    assert "Delete track Lead" in studio.apply(*UNKNOWABLE, step("delete", "Lead"))


def test_a_deletion_that_cannot_be_previewed_is_rejected_before_anything_runs(studio):
    assert "Put it first" in studio.refused(*CLOUDING, step("delete", "Lead"))


def test_a_step_that_is_planned_late_keeps_its_tracks_though_a_later_one_renumbers_them(studio):
    late = step("set", ["track 8/909 Core Kit/Kick 909", "track 4"], mute=True)
    studio.apply(UNKNOWABLE[0], late, step("delete", "Drums"))
    assert [track.name for track in studio.song.tracks if track.mute] == ["Keys"]


@pytest.mark.parametrize(
    "steps",
    [
        [CLIP, MUTE],
        [step("set", "Bass", name="Sub")],
        [step("set", "Bass", name="Sub", mute=True)],
        [step("add_track", name="New")],
        [step("set", "Bass", volume=-3)],
        [step("set", "Bass", volume=-3, pan="5L")],
    ],
)
def test_the_card_warns_exactly_when_one_undo_would_take_back_only_a_part(studio, steps):
    before = studio.snapshot()
    studio.apply(*steps)
    warned = "several presses" in studio.card["message"]
    studio.song.undo()
    assert warned == (studio.snapshot() != before)
