"""Comparing instruments on temporary copies."""

import pytest

from fake_live.harness import ApiError
from tests.edits.faults import fail_each_write
from tests.studio import step

TRY = step("try_instruments", "Bass", instruments=["operator", "Wavetable"])
FAMILY = ["Bass", "Bass (Operator)", "Bass (Wavetable)"]


def heard(studio):
    return [track.name for track in studio.song.tracks if track.name.startswith("Bass") and not track.mute]


def buttons(card):
    return {button["label"]: button["chosen"] for group in card["offers"] for button in group["buttons"]}


def press(studio, label, card=None):
    studio.request("plan/follow", id=(card or studio.card)["id"], title="Listen on Bass", label=label)


def test_each_candidate_is_on_a_muted_copy_and_the_original_is_untouched(studio):
    before = studio.snapshot()["tracks"]
    studio.round_trip(TRY)
    after = studio.snapshot()["tracks"]
    assert after[:2] == before[:2]
    copies = list(studio.song.tracks)[2:4]
    assert [(each.name, each.mute, each.devices[0].name) for each in copies] == [
        ("Bass (Operator)", True, "Operator"),
        ("Bass (Wavetable)", True, "Wavetable"),
    ]
    assert all(track["clip_slots"] == before[1]["clip_slots"] for track in after[2:4])
    assert not any(change["irreversible"] for change in studio.changes)


@pytest.mark.parametrize("muted", [False, True])
def test_the_card_switches_without_asking_and_discarding_restores_the_set(studio, muted):
    studio.track("Bass").mute = muted
    before = studio.snapshot()
    studio.apply(TRY)
    card, items = studio.card, len(studio.items)
    for label, name in zip(("Original", "Operator", "Wavetable"), FAMILY, strict=True):
        press(studio, label)
        assert heard(studio) == [name]
        assert [each for each, chosen in buttons(studio.card).items() if chosen] == [label]
    assert len(studio.items) == items
    studio.permit(approval="everything")
    press(studio, "Discard all")
    assert studio.snapshot() == before
    assert [buttons(item) for item in studio.items if item["kind"] == "plan"] == [{}, {}]
    with pytest.raises(ApiError, match="no longer on offer"):
        press(studio, "Operator", card)


def test_keeping_one_leaves_it_playing_beside_the_muted_original_as_an_ordinary_track(studio):
    original = studio.snapshot()["tracks"][1]
    studio.apply(TRY)
    studio.permit(approval="everything")
    press(studio, "Operator")
    press(studio, "Keep Operator")
    assert [track.name for track in studio.song.tracks][1:4] == ["Bass", "Bass (Operator)", "Synths"]
    assert heard(studio) == ["Bass (Operator)"]
    assert studio.snapshot()["tracks"][1] | {"muted": False, "mixer_device": 0} == original | {"mixer_device": 0}
    assert "no temporary copies" in studio.refused(step("end_trial", "Bass"))


def test_more_candidates_join_the_trial_and_only_the_newest_card_has_its_buttons(studio):
    before = studio.snapshot()
    studio.apply(TRY, step("hear", "Bass (Operator)"))
    studio.apply(step("try_instruments", "Bass", instruments=["Operator"]))
    old, new = (buttons(item) for item in studio.items if item["kind"] == "plan")
    assert (old, list(new)[:4]) == ({}, ["Original", "Operator 2", "Operator", "Wavetable"])
    studio.apply(step("end_trial", "Bass (Wavetable)"))
    assert studio.snapshot() == before


def test_a_copy_that_the_user_has_renamed_is_never_discarded(studio):
    studio.apply(TRY)
    studio.track("Bass (Operator)").name = "Mine"
    studio.apply(step("end_trial", "Bass"))
    assert [track.name for track in studio.song.tracks][1:4] == ["Bass", "Mine", "Synths"]


def test_a_renamed_original_is_not_guessed_at(studio):
    studio.apply(TRY)
    studio.track("Bass").name = "Low"
    assert "renamed or deleted" in studio.refused(step("hear", "Bass (Operator)"))


def test_a_switch_obeys_the_scopes_and_a_reverted_card_has_no_buttons(studio):
    studio.apply(TRY)
    studio.permit(scopes=["midi"])
    with pytest.raises(ApiError, match="leaves out Mixer"):
        press(studio, "Operator")
    assert heard(studio) == ["Bass"]
    studio.revert()
    assert buttons(studio.card) == {}


def test_a_track_made_in_the_same_plan_is_compared(studio):
    studio.round_trip(
        step("add_track", name="Arp", instrument="Drift"),
        step("generate", "Arp", part="arpeggio", chords="Am"),
        step("try_instruments", "Arp", instruments=["Operator"]),
    )
    assert studio.notes(studio.track("Arp (Operator)").clip_slots[0].clip)
    with studio.proposing(step("add_track", name="Air"), step("try_instruments", "Air", instruments="Drift")) as answer:
        assert studio.changes[1]["text"] == "Muted temporary copy Air (Drift)"
        studio.approve()
        assert not answer()["is_error"]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([step("try_instruments", "Vocal", instruments=["Operator"])], "MIDI track"),
        ([step("try_instruments", "Bass", instruments=["Operator", "Zzyzx"])], "Zzyzx"),
        ([step("set", "Bass", solo=True), TRY], "soloed"),
        ([TRY, step("try_instruments", "Bass (Operator)", instruments=["Drift"])], "itself a temporary copy"),
        ([TRY, step("end_trial", "Bass", keep=True)], "name the copy"),
        ([TRY] * 5, "8 temporary copies"),
    ],
)
def test_a_trial_that_cannot_work_leaves_no_copy(studio, steps, cause):
    assert cause in studio.refused(*steps)


def test_a_refused_write_leaves_no_copy_and_no_mute(studio):
    fail_each_write(studio, TRY, step("hear", "Bass (Operator)"))
    assert heard(studio) == ["Bass (Operator)"]
