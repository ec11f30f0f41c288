"""What a model call costs Live's thread, with the GIL held between ticks: python -m tests.bench.models"""

import ctypes
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, thread_time

from LiveSmith.models.messages import AssistantMessage, Media, UserMessage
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
    task = client.scheduler.spawn(
        client.models.reply(profile_of(provider, protocol, inputs={"audio": True}), request, lambda _: None)
    )
    total, ticks = drive(client, lambda: task.done)
    assert task.result().text == reply.text
    clock, cpu = zip(*ticks, strict=True)
    worst = f"worst {max(clock):.1f} ({max(cpu):.1f} CPU)"
    print(f"  {label:32}{total:6.0f} ms; tick median {statistics.median(clock):.1f}, {worst}")


def measure_file(client, provider, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "song.wav")).open("wb") as file:
            file.writelines(os.urandom(2**20) for _ in range(megabytes))
        asked = UserMessage("Listen", (Media("audio/wav", path.name, str(path), megabytes * 2**20),))
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        measure(f"{megabytes} MB of audio", client, provider, "chat", Reply("Hi"), asked)
        print(f"    peak memory rose by {(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024:.0f} MB")


def measure_list(client, provider):
    entry = {"context_length": 200_000, "architecture": {"input_modalities": ["text"]}, "description": "word " * 200}
    provider.reset(models=[entry | {"id": f"model-{number}"} for number in range(1000)])
    task = client.scheduler.spawn(client.models.list_models(profile_of(provider)))
    total, ticks = drive(client, lambda: task.done)
    print(f"  {len(task.result().models)} models listed in {total:.0f} ms; worst tick {max(ticks)[0]:.1f}")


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
                for megabytes in 1, 128:
                    measure_file(client, provider, megabytes)
                measure_list(client, provider)
                measure_stop(client, provider)


if __name__ == "__main__":
    main()
