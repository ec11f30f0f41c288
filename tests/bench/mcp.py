"""What an MCP call costs, in ticks and on Live's thread: python -m tests.bench.mcp"""

import statistics
import time

import fake_live
from fake_live.sets import huge_set
from tests.guest import Guest
from tests.shared_data import shared
from tests.studio import step
from tests.tokens import tokens

CALLS = {
    "look at a track": lambda n: ("look", {"at": "track #2"}, ""),
    "look at the Set": lambda n: ("look", {}, ""),
    "apply one change": lambda n: ("apply", {"steps": [step("set", "song", tempo=60 + n)]}, ""),
    "get_track_info": lambda n: ("get_track_info", {"track_index": 1}, "tools=classic"),
    "set_tempo": lambda n: ("set_tempo", {"tempo": 60 + n}, "tools=classic"),
}


def measure(live, guest, make):
    ticks, waits, began = [], [], len(live.tick_times)
    for n in range(30):
        tool, arguments, query = make(n)
        start, post = time.perf_counter(), guest.start(tool, arguments, query=query)
        ticks.append(next(count for count in range(1, 1000) if live.tick() or post.pump()))
        waits.append((time.perf_counter() - start) * 1000)
        assert not post.outcome()[1]
    cost = statistics.quantiles(live.tick_times[began:], n=20)[-1] * 1000
    medians = f"median {statistics.median(ticks):g} ticks, {statistics.median(waits):.0f} ms"
    return f"{medians}; 95% of ticks under {cost:.1f} ms"


def main():
    with fake_live.launch("demo") as live:
        guest = Guest(live, approval="everything")
        for tools in ("standard", "classic"):
            post = guest.send("tools/list", query=f"tools={tools}")
            instructions = guest.result("server/discover", query=f"tools={tools}")["instructions"]
            post.messages()
            print(f"{tools}: {tokens(instructions + post.body.decode())} tokens")
        for title, song in (("Demo", "demo"), ("Broom Bap", shared("sets/Broom Bap.als")), ("Huge", huge_set(1))):
            live.open_set(song, gap=0)
            live.until(lambda: live.state()["live"]["ready"])
            for name, make in CALLS.items():
                print(f"{title}, {name}: {measure(live, guest, make)}")


if __name__ == "__main__":
    main()
