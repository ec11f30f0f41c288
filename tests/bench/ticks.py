"""How long Live's thread is held, and how long the user waits: python -m tests.bench.ticks [full|lean] [SEED]"""

import contextlib
import statistics
import sys
import time

import fake_live
from fake_live.host.wire import Exchange
from fake_live.sets import huge_set
from tests.providers import Provider, Reply
from tests.shared_data import shared
from tests.studio import plan, step


@contextlib.contextmanager
def measured(live, name):
    live.tick(3)
    first, calls, start = len(live.tick_times), live.world.api_calls.total(), time.perf_counter()
    yield
    wait, ticks = time.perf_counter() - start, sorted(live.tick_times[first:])
    mean, p99, worst = (1000 * each for each in (statistics.mean(ticks), ticks[len(ticks) * 99 // 100], ticks[-1]))
    calls = live.world.api_calls.total() - calls
    print(f"| {name} | {wait * 1000:.0f} | {mean:.2f} | {p99:.1f} | {worst:.1f} | {calls} |")


def revert(live):
    card = next(item for item in reversed(live.state()["items"]) if item["kind"] == "plan")
    with measured(live, "Revert it"):
        live.request("plan/revert", id=card["id"])


def work(live, model):
    tracks = len(live.song.tracks)
    with measured(live, "Outline"):
        live.call("look")
    with measured(live, "Look at every track"):
        live.call("look", at="*")
    model.script(plan(step("add_track", name="Bench"), step("add_clip", "Bench", notes="1-4| /8 A0*8")))
    with measured(live, "Chat: a track with a bass line"):
        live.chat("A bass line")
    model.script(Reply("A paragraph with **some** words in it.\n\n" * 300, piece=6))
    with measured(live, "Chat: 2,000 streamed tokens"):
        live.chat("Talk")
    steps = [step("set", f"track {n % tracks + 1}", pan=f"{n % 49 + 1}L") for n in range(500)]
    with measured(live, "A plan of 500 steps"):
        live.call("apply", steps=steps)
    revert(live)
    with measured(live, "Write 10,000 notes"):
        live.call("add_clip", at="Bench/slot 2", notes="1-625| /16 C3 E3 G3 B3 C4*12")
    with measured(live, "Transpose them"):
        live.call("edit_notes", at="Bench/slot 2", script="transpose +2")
    revert(live)
    with measured(live, "Read their first page"):
        live.call("look", at="Bench/slot 2")


def main(host="full", seed="1"):
    print("| | Wait, ms | Mean tick, ms | p99 | Worst | API calls |\n|---|--:|--:|--:|--:|--:|")
    with Provider() as model, fake_live.launch(host=host) as live:
        with measured(live, "Start, until the window is served"):
            live.use_model("chat", model.base_url, model.model, model.key)
        with contextlib.closing(Exchange(f"{live.url}api/events", live.token)) as window:
            live.until(lambda: window.pump() or window.take_events())
            live.stall(2)
            live.tick(50)
            with measured(live, "Idle, window open"):
                live.tick(200)
        for name, song in (
            ("Demo", "demo"),
            ("Broom Bap", shared("sets/Broom Bap.als")),
            ("Huge", huge_set(int(seed))),
        ):
            print(f"| **{name}** |")
            live.open_set(song, gap=0)
            live.until(lambda: live.state()["live"]["ready"])
            work(live, model)


if __name__ == "__main__":
    main(*sys.argv[1:])
