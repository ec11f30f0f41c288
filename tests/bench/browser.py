"""Indexing and searching a library of 50,000 items: python -m tests.bench.browser [full|lean]"""

import contextlib
import gc
import statistics
import sys
import tempfile
import time
from pathlib import Path

import fake_live
from fake_live.sets import huge_set

QUERIES = ("909 kit", "dark kick", "kick", "collection", "d", "warm pad 4", "sample", "glassy strings preset")


@contextlib.contextmanager
def measured(live, name):
    live.tick(3)
    first, start = len(live.tick_times), time.perf_counter()
    yield
    wait, ticks = time.perf_counter() - start, sorted(live.tick_times[first:])
    print(f"| {name} | {wait * 1000:.0f} | {ticks[len(ticks) * 99 // 100] * 1000:.1f} | {ticks[-1] * 1000:.1f} |")


def searches(live):
    """The wait is for the whole tool call, through the loopback server."""
    waits, work = {query: [] for query in QUERIES}, {query: [] for query in QUERIES}
    with measured(live, f"{5 * len(QUERIES)} searches"):
        for query in QUERIES * 5:
            start, first = time.perf_counter(), len(live.tick_times)
            cpu = time.thread_time()
            live.call("find", query=query)
            work[query].append(((time.thread_time() - cpu) * 1000, len(live.tick_times) - first))
            waits[query].append((time.perf_counter() - start) * 1000)
    for query, times in waits.items():
        cpu, ticks = statistics.median_low(work[query])
        print(f'| "{query}", median of 5: {cpu:.0f} ms of CPU in {ticks} ticks | {statistics.median(times):.0f} | | |')


def memory():
    catalogue = sys.modules["LiveSmith.liveset.catalogue"].Catalogue
    largest = max((each for each in gc.get_objects() if type(each) is catalogue), key=lambda each: each.size)
    size = sum(sys.getsizeof(lines) + sum(map(sys.getsizeof, lines)) for lines in largest._lines.values())
    return f"{largest.size} items take {size / 1e6:.1f} MB"


def main(host="full"):
    print("| | Wait, ms | p99 tick, ms | Worst |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "browser.jsonl"
        for start in ("First start", "Next start"):
            with fake_live.launch(huge_set(), host=host, data_dir=folder) as live:
                live.open_set(None, gap=0)
                live.until(lambda: live.state()["live"]["ready"])
                with measured(live, f"{start}: a track with a 909 kit"):
                    live.call("add_track", name="Beat", instrument="909 kit")
                with measured(live, f"{start}: until the last item is found"):
                    assert live.call("find", query="49900").startswith("packs/")
                if start == "First start":
                    live.until(index.exists)
                    searches(live)
                    held = memory()
        print(f"\n{held}, and {index.stat().st_size / 1e6:.1f} MB on disk.")


if __name__ == "__main__":
    main(*sys.argv[1:])
