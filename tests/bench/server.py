"""What the loopback server costs Live's thread: python -m tests.bench.server"""

import subprocess
import sys
import time

from LiveSmith.host.tasks import SLICE, Scheduler
from LiveSmith.net.server import Response, Server

TICK = 0.01
CLIENT = """
import http.client, statistics, sys, time
port, size, times = map(int, sys.argv[1:])
client, body, took = http.client.HTTPConnection("127.0.0.1", port), bytes(size), []
for _ in range(times):
    start = time.perf_counter()
    client.request("POST", "/", body)
    assert client.getresponse().read() == body
    took.append(time.perf_counter() - start)
print(f"median round trip {statistics.median(took) * 1000:.1f} ms")
"""


async def echo(request):
    return Response(200, request.body)


def tick(server, scheduler):
    """CPU seconds, so that other load on the computer does not count."""
    start, deadline = time.thread_time(), time.perf_counter() + SLICE
    server.pump(deadline)
    scheduler.run(deadline)
    server.flush(deadline)
    cost = time.thread_time() - start
    time.sleep(TICK)
    return cost


def main():
    scheduler = Scheduler(print)
    server = Server(scheduler, echo)
    port = server.listen(0)
    print(f"idle: mean tick {sum(tick(server, scheduler) for _ in range(300)) / 300 * 1e6:.0f} µs")
    for size, times in ((100, 200), (16 * 1024 * 1024, 5)):
        command, costs = [sys.executable, "-c", CLIENT, str(port), str(size), str(times)], []
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as client:
            while client.poll() is None:
                costs.append(tick(server, scheduler))
            print(f"echo of {size:,} bytes: {client.stdout.read().strip()}, worst tick {max(costs) * 1000:.1f} ms")
    server.close()


if __name__ == "__main__":
    main()
