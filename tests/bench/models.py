"""What a model call costs Live's thread, with the GIL held between ticks: python -m tests.bench.models"""

import ctypes
import os
import statistics
import subprocess
import sys
from time import perf_counter, thread_time

from LiveSmith.models.messages import AssistantMessage
from tests.providers import PROTOCOLS, Provider, Reply
from tests.providers.client import TRANSPORTS, Client, profile_of, request_of

hold = ctypes.PyDLL(None).usleep
IMPORT = """
import time, LiveSmith.host.workers
began = time.process_time()
import LiveSmith.models.client
print(time.process_time() - began)
"""


def drive(client, done):
    """Milliseconds in all, and each tick's by the clock and in CPU time."""
    began, ticks = perf_counter(), []
    while not done():
        hold(10_000)
        clock, cpu = perf_counter(), thread_time()
        client.tick()
        ticks.append(((perf_counter() - clock) * 1000, (thread_time() - cpu) * 1000))
    return (perf_counter() - began) * 1000, ticks


def measure(label, client, provider, protocol, reply, *history):
    provider.reset([reply])
    request = request_of(*history)
    task = client.scheduler.spawn(client.models.reply(profile_of(provider, protocol), request, lambda _: None))
    total, ticks = drive(client, lambda: task.done)
    assert task.result().text == reply.text
    clock, cpu = zip(*ticks, strict=True)
    worst = f"worst {max(clock):.1f} ({max(cpu):.1f} CPU)"
    print(f"  {label:32}{total:6.0f} ms; tick median {statistics.median(clock):.1f}, {worst}")


def measure_stop(client, provider):
    provider.reset([Reply("word " * 20, fault="stall")])
    task = client.scheduler.spawn(client.models.reply(profile_of(provider), request_of(), client.events.append))
    drive(client, lambda: client.events)
    task.cancel()
    print(f"  Stop freed the worker in {len(drive(client, lambda: not client.workers.busy)[1])} ticks")


def main():
    seconds = min(float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(5))
    print(f"Import: {seconds * 1000:.0f} ms of CPU")
    history = [each for _ in range(1000) for each in (AssistantMessage("note " * 200), "word " * 200)]
    with Provider(tls=True) as provider:
        os.environ["SSL_CERT_FILE"] = provider.ca_file
        for transport in TRANSPORTS:
            print(transport)
            with Client(transport) as client:
                measure("first call", client, provider, "chat", Reply("Hi"))
                measure("next call", client, provider, "chat", Reply("Hi"))
                for protocol in PROTOCOLS:
                    measure(f"{protocol}, 5,000 deltas", client, provider, protocol, Reply("word" * 5000, piece=4))
                    measure(f"{protocol}, 2 MB of history", client, provider, protocol, Reply("Hi"), "Go", *history)
                measure_stop(client, provider)


if __name__ == "__main__":
    main()
