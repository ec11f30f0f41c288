"""What the helper costs: its start, a round trip to a child, and a tick while a child idles or floods."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from LiveSmith.extensions.helper.link import Helper
from LiveSmith.host.log import Log
from LiveSmith.workshop import Workshop
from tests.loop import Loop


def timed(loop, coroutine):
    started = time.perf_counter()
    return loop.run(coroutine), (time.perf_counter() - started) * 1000


def ticks(loop):
    times = []
    for _ in range(500):
        started = time.thread_time()
        loop.tick()
        times.append((time.thread_time() - started) * 1e6)
        time.sleep(0.002)
    return f"{statistics.mean(times):.0f} µs mean, {max(times):.0f} µs worst"


async def echo(child, line):
    child.send(line)
    assert await child.receive() == line


def main(folder):
    os.environ["LIVESMITH_HELPER_PYTHON"] = sys.executable
    loop = Loop()
    shop = Workshop(folder, loop.scheduler, loop.workers, Log(folder, tuple))
    helper = shop.part(Helper)
    child, start = timed(loop, helper.spawn(["cat"]))
    print(f"Start, with a child: {start:.0f} ms; then loading numpy: {timed(loop, helper.call('check', {}))[1]:.0f} ms")
    for size in 100, 10_000_000:
        print(f"Echo of {size} bytes: {timed(loop, echo(child, b'x' * size))[1]:.1f} ms")
    print(f"Tick with an idle child: {ticks(loop)}")
    loop.run(helper.spawn(["yes"]))
    print(f"Tick with a child that floods: {ticks(loop)}")
    shop.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
