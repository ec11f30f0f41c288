import gc
import locale
import os
import sys
import threading
import time

import pytest

import fake_live
from tests.scripts import write_script


@pytest.fixture
def script(tmp_path):
    return write_script(tmp_path)


@pytest.fixture
def live(script):
    with fake_live.launch(script=script, pace="fast") as live:
        yield live


@pytest.mark.parametrize(("host", "displays"), [("full", 10), ("lean", 34)])
def test_the_timer_fires_each_period_and_the_display_each_tenth_of_a_second(script, host, displays):
    with fake_live.launch(script=script, host=host, pace="fast") as live:
        live.tick(100)
        assert (live.script.events.count("tick"), live.script.events.count("display")) == (100, displays)
        assert len(live.tick_times) == 100 + displays


def test_a_slow_timer_waits_for_its_interval(live):
    fired = []
    timer = live.world.module.Base.Timer(callback=lambda: fired.append(live.world.clock), interval=250, repeat=True)
    timer.start()
    live.tick(60)
    assert fired == pytest.approx([0.25, 0.5])


def test_no_thread_runs_while_live_waits():
    stamps, done = [], []

    def work():
        while not done:
            stamps.append(time.perf_counter())
            time.sleep(0.001)

    with fake_live.launch(script=None, host="lean") as live:
        threading.Thread(target=work, daemon=True).start()
        start = time.perf_counter()
        live.tick(3)
        live.stall(0.1)
        elapsed, seen = time.perf_counter() - start, len(stamps)
        done.append(True)
    assert elapsed >= 3 * 0.034 + 0.1
    assert seen < 30


def test_tick_times_leave_out_the_time_inside_the_api(live):
    live.world.costs["Song.tempo"] = 0.2
    live.slots[0].surface.each_tick = lambda: (live.song.tempo, time.sleep(0.002))
    live.tick()
    assert 0.002 <= live.tick_times[-1] < live.world.api_seconds


def test_an_escaping_exception_is_logged_and_stops_the_timer(live):
    live.slots[0].surface.each_tick = lambda: 1 / 0
    live.tick(10)
    assert live.script.events == ["create", "tick", "display"]
    assert "ZeroDivisionError" in live.log[-1]
    assert [type(error) for error in live.errors] == [ZeroDivisionError]


def test_a_killed_timer_leaves_only_the_display(live):
    live.kill_timer()
    live.tick(10)
    assert live.script.events == ["create", "display"]


def test_a_stall_makes_no_callbacks_and_no_burst_after(live):
    live.stall(0.25)
    live.tick(2)
    assert live.script.events == ["create", "tick", "display", "tick"]


def test_opening_a_set_reconnects_every_slot_with_the_same_modules(script):
    with fake_live.launch(script=script, pace="fast") as live:
        old = live.song
        live.add_slot()
        live.open_set("demo")
        assert old == None  # noqa: E711
        assert live.world.clock == 3
        assert live.slots[1].surface.song() == live.song
    assert live.script.events == [*["create", "create", "disconnect", "disconnect"] * 2, "shutdown"]


def test_a_bad_set_leaves_the_open_one_connected(live, tmp_path):
    def broken(world):
        raise fake_live.SetError("Half a Set")

    for bad in tmp_path / "none.als", broken:
        with pytest.raises(fake_live.SetError):
            live.open_set(bad)
    live.tick()
    assert live.script.events[-1] == "tick"


@pytest.mark.parametrize("ticking", [True, False])
def test_a_swallowed_crash_fails_the_test(script, ticking):
    def swallow():
        with pytest.raises(fake_live.Crash):
            live.world.crash("on purpose")

    with pytest.raises(fake_live.Crash, match="on purpose"), fake_live.launch(script=script, pace="fast") as live:
        live.slots[0].surface.each_tick = swallow
        live.tick() if ticking else swallow()
    assert live.script.events[-1] == "shutdown"


def test_until_gives_the_outcome_or_times_out(live):
    assert live.until(lambda: live.script.events.count("tick") // 3 * "ready") == "ready"
    with pytest.raises(TimeoutError):
        live.until(lambda: False, 0.01)


def test_code_beside_live_sees_ticks_and_hands_back_its_outcome(live):
    assert live.beside(lambda: live.until(lambda: "display" in live.script.events))
    with pytest.raises(RuntimeError, match="Only the thread"):
        live.beside(live.tick)


def test_the_process_is_as_it_was_afterwards(script):
    def process():
        modules = {name for name in sys.modules if name.startswith(("Live", "Plain", "_Framework", "ableton"))}
        return dict(os.environ), modules, list(sys.path), list(sys.meta_path), locale.getencoding, gc.get_freeze_count()

    before = process()
    with fake_live.launch(script=script, host="lean", env={"EXTRA": "1", "PATH": None}) as live:
        live.script.run("import sys; sys.path.append('somewhere')")
        assert (os.environ["LIVESMITH_PORT"], os.environ["EXTRA"], "PATH" in os.environ) == ("0", "1", False)
        assert live.data_dir.is_dir()
    assert process() == before
    assert not live.data_dir.exists()


def test_the_set_is_hidden_from_the_garbage_collector(live):
    song = live.world.set
    assert not any(thing is song for thing in gc.get_objects())


def test_what_the_set_gains_is_hidden_too_until_live_quits_but_not_the_scripts_objects(script):
    with fake_live.launch(script=script, pace="fast") as live:
        track, own = live.song.create_midi_track(-1), [[]]
        clip = track.clip_slots[0].create_clip(4)
        clip.add_new_notes((live.world.module.Clip.MidiNoteSpecification(60, 0, 1),))
        nodes = [live.world.node(each) for each in (track, clip, track.insert_device("Drift").parameters[1])]
        live.tick()
        assert not any(map(gc.is_tracked, [*nodes, vars(nodes[2]), nodes[1].notes, *nodes[1].notes]))
        assert any(thing is own for thing in gc.get_objects())
    assert all(map(gc.is_tracked, [*nodes, *map(vars, nodes)]))


@pytest.mark.parametrize(("name", "repair"), [("My Script", "rename the folder"), ("", "holds its __init__")])
def test_a_folder_that_live_would_not_list_is_refused(tmp_path, name, repair):
    with (
        pytest.raises(ValueError, match=repair),
        fake_live.launch(script=write_script(tmp_path, name) if name else tmp_path),
    ):
        pass
