"""The MCP client's times, and its cost to Live's thread: python -m tests.bench.mcp_client"""

import statistics
from contextlib import suppress
from time import perf_counter

import fake_live
from tests.extensions.mcp.serving import connect, disconnect, toy, toy_site


def measure(live, label, work, times=1):
    first, took = len(live.tick_times), []
    for _ in range(times):
        start = perf_counter()
        with suppress(fake_live.ToolError):
            work()
        took.append(perf_counter() - start)
    ticks = sorted(live.tick_times[first:])
    mean, high, worst = (1000 * each for each in (statistics.mean(ticks), ticks[len(ticks) * 99 // 100], ticks[-1]))
    print(
        f"{label:34}{statistics.median(took) * 1000:7.0f} ms; ticks mean {mean:.2f}, p99 {high:.1f}, worst {worst:.1f}"
    )


def run(live, name, target):
    measure(live, f"{name}: connect, 313 tools", lambda: connect(live, **target))
    measure(live, f"{name}: directory", lambda: live.request("tools"))
    measure(live, f"{name}: call", lambda: live.call("toy__echo", text="a"), 20)
    measure(live, f"{name}: look up", lambda: live.call("find_tools", query="patch 217"), 5)
    measure(live, f"{name}: 12 MB result", lambda: live.call("toy__huge", size=2_000_000))
    live.tick(600)
    measure(live, f"{name}: idle", lambda: live.tick(300))
    measure(live, f"{name}: flood", lambda: live.call("toy__flood"))
    disconnect(live)


def main():
    with fake_live.launch() as live, toy_site("many") as site:
        live.state()
        run(live, "http", {"url": site.url})
        run(live, "stdio", {"command": toy("stdio", "many")})


if __name__ == "__main__":
    main()
