"""What an MCP call costs, in ticks and on Live's thread: python -m tests.bench.mcp"""

import statistics

import fake_live
from tests.guest import Guest
from tests.studio import step
from tests.tokens import tokens

CALLS = {
    "look at a track": lambda n: ("look", {"at": "Bass"}, ""),
    "look at the Set": lambda n: ("look", {}, ""),
    "apply one change": lambda n: ("apply", {"steps": [step("set", "song", tempo=60 + n)]}, ""),
    "get_track_info": lambda n: ("get_track_info", {"track_index": 1}, "tools=classic"),
    "set_tempo": lambda n: ("set_tempo", {"tempo": 60 + n}, "tools=classic"),
}


def main():
    with fake_live.launch("demo") as live:
        guest = Guest(live, approval="everything")
        for tools in ("standard", "classic"):
            post = guest.send("tools/list", query=f"tools={tools}")
            instructions = guest.result("server/discover", query=f"tools={tools}")["instructions"]
            post.messages()
            print(f"{tools}: {tokens(instructions + post.body.decode())} tokens")
        for name, make in CALLS.items():
            ticks, began = [], len(live.tick_times)
            for n in range(50):
                tool, arguments, query = make(n)
                post = guest.start(tool, arguments, query=query)
                ticks.append(next(count for count in range(1, 1000) if live.tick() or post.pump()))
                assert not post.outcome()[1]
            cost = statistics.quantiles(live.tick_times[began:], n=20)[-1] * 1000
            print(f"{name}: median {statistics.median(ticks):g} ticks; 95% of ticks under {cost:.1f} ms")


if __name__ == "__main__":
    main()
