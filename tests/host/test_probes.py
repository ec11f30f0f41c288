from dataclasses import replace

import pytest

import fake_live
from fake_live.devices.presets import preset
from fake_live.lom.track import Kind
from fake_live.sets import default_set
from fake_live.sets.saved import SavedTrack
from LiveSmith.host import probes
from LiveSmith.host.probes import PROBES, refusal, run_probes, trial
from tests.loop import Loop


@pytest.fixture
def live():
    with fake_live.launch(script=None, pace="fast") as live:
        yield live


def start(live):
    loop = Loop()
    timer = live.world.module.Base.Timer(callback=loop.tick, interval=1, repeat=True, start=True)
    task = loop.scheduler.spawn(run_probes(live.song))
    task.when_done(timer.stop)
    return task


def finish(live, task):
    live.until(lambda: task.done)
    return {result.name: result for result in task.result()}


def only(monkeypatch, *names):
    monkeypatch.setattr(probes, "PROBES", [probe for probe in PROBES if probe.name in names])


def surroundings(live):
    song = live.song
    return live.world.snapshot(), song.view.selected_track.name, song.current_song_time, live.listener_count


@pytest.mark.parametrize(
    ("version", "edition", "skipped"),
    [("12.1", "suite", 6), ("12.2", "intro", 3), ("12.3", "lite", 1), ("12.4", "suite", 0)],
)
def test_the_simulator_passes_every_probe_and_is_left_as_it_was(version, edition, skipped):
    with fake_live.launch(version=version, edition=edition, script=None, pace="fast") as live:
        before = surroundings(live)
        results = finish(live, start(live))
        assert [result for result in results.values() if result.ok is False] == []
        assert (len(results), sum(result.ok is None for result in results.values())) == (len(PROBES), skipped)
        assert surroundings(live) == before


def test_the_other_side_of_conflicting_reports_passes_and_is_named():
    quirks = {"split_keeps_tail": True, "renames_join_undo": True, "prompt_arming": True, "undo_pairs_stay_apart": True}
    with fake_live.launch(script=None, pace="fast", imports_warped=True, **quirks) as live:
        results = finish(live, start(live))
    assert all(result.ok for result in results.values())
    assert results["Overwriting in the Arrangement"].detail.endswith("saw [(0.0, 4.0), (4.0, 8.0), (8.0, 16.0)].")


def test_a_live_that_differs_is_reported_as_expected_and_seen(monkeypatch):
    only(monkeypatch, "Locators", "Notes by id")
    with fake_live.launch(script=None, pace="fast", cue_grid=16.0) as live:
        results = finish(live, start(live))
    assert results["Notes by id"].ok
    assert results["Locators"].ok is False
    assert "Locators, in the order made: expected [16, 8], saw [" in results["Locators"].detail


def test_an_error_fails_that_probe_alone_and_is_cleaned_up(live, monkeypatch):
    only(monkeypatch, "Notes by id", "Clip loops")
    before = surroundings(live)
    live.world.fail("Clip.add_new_notes")
    results = finish(live, start(live))
    assert [result.ok for result in results.values()] == [False, True]
    assert "expected no error, saw RuntimeError('Injected failure" in results["Notes by id"].detail
    assert surroundings(live) == before


@pytest.mark.parametrize("ticks", range(2, 100, 12))
def test_cancelling_cleans_up(live, ticks):
    before, task = surroundings(live), start(live)
    live.tick(ticks)
    task.cancel()
    live.until(lambda: task.done)
    assert surroundings(live) == before


def test_a_set_opened_meanwhile_is_never_touched(live, monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE", 0)
    task = start(live)
    live.tick(20)
    live.open_set("demo")
    before = surroundings(live)
    assert "closed" in finish(live, task)["The remaining probes"].detail
    assert surroundings(live) == before


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda song: song.start_playing(), "playing"),
        (lambda song: song.set_or_delete_cue(), "locators"),
        (lambda song: song.tracks[1].clip_slots[3].create_clip(4.0), "2-MIDI"),
        (lambda song: song.tracks[0].create_midi_clip(64.0, 4.0), "clips"),
        (lambda song: song.tracks[0].create_take_lane().create_midi_clip(0.0, 4.0), "clips"),
        (lambda song: song.tracks[2].insert_device("Utility"), "devices"),
    ],
)
def test_only_an_empty_stopped_set_is_probed(live, work, cause):
    assert refusal(live.song) is None
    work(live.song)
    live.tick()
    before = live.world.snapshot()
    assert cause in refusal(live.song)
    assert list(finish(live, start(live))) == ["The remaining probes"]
    assert live.world.snapshot() == before


def test_the_devices_of_an_untouched_default_set_are_allowed_and_kept():
    template = replace(default_set, tracks=(SavedTrack(Kind.MIDI, devices=(preset("Drift"),)),))
    with fake_live.launch(template, script=None, pace="fast", default_track_effect="Utility") as live:
        before = surroundings(live)
        assert [result.ok for result in finish(live, start(live)).values()] == [True] * len(PROBES)
        assert surroundings(live) == before


def test_a_hot_swap_in_progress_never_receives_a_load(live, monkeypatch):
    only(monkeypatch, "Loading from the browser")
    live.world.module.Application.get_application().browser.hotswap_target = live.song.return_tracks[0].devices[0]
    before = surroundings(live)
    assert "Hot-Swap is on" in finish(live, start(live))["Loading from the browser"].detail
    assert surroundings(live) == before


def test_a_saved_set_is_refused(live):
    live.world.set.file_path = "/Music/Song.als"
    assert "saved" in refusal(live.song)
