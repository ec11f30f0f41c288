"""Ticks while audio goes to and comes from a service: python -m tests.bench.services [full|lean]"""

import base64
import json
import multiprocessing
import random
import resource
import sys
from types import SimpleNamespace

import fake_live
from tests.bench.ticks import measured
from tests.documents.making import wav
from tests.extensions.audio.fake_services import connect, fake_services

MB = 1024 * 1024


def serve(pipe):
    """In a process of its own, so that its memory and its threads are not counted as Live's."""
    with fake_services() as fake:
        pipe.send(fake.url)
        while size := pipe.recv():
            audio = wav(random.Random(size).randbytes(MB) * size, rate=48000, width=3, channels=2)
            inline = json.dumps({"outputs": [{"type": "audio", "data": base64.b64encode(audio).decode()}]}).encode()
            fake.instead = {"/files/song": (200, audio), "interactions": (200, inline)}
            fake.requests.clear()
            pipe.send(True)


def main(host="full"):
    print("| | Wait, ms | Mean tick, ms | p99 | Worst | API calls |\n|---|--:|--:|--:|--:|--:|")
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    fake, peaks = SimpleNamespace(url=ours.recv()), []
    with fake_live.launch(host=host) as live:
        live.until(lambda: live.state()["live"]["ready"])
        for provider in "mureka", "lyria", "lalal":
            connect(live, fake, provider)
        for size in 3, 60, 300:
            ours.send(size)
            live.until(ours.poll, 120)
            ours.recv()
            with measured(live, f"Download {size} MB"):
                ref = live.call("generate_music", prompt="dub", service="Mureka").split()[0]
            with measured(live, f"{size} MB as base64 in JSON"):
                live.call("generate_music", prompt="dub", service="Lyria")
            with measured(live, f"Convert and upload {size} MB"):
                live.call("separate_stems", at=ref, stems="bass")
            peaks.append(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} after {size}")
    print(f"\nPeak memory, MB: {', '.join(peaks)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
