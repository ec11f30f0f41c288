"""Live's worst tick while compacting short and long conversations, and with a full library of Skills."""

import base64
import json
from contextlib import contextmanager
from time import perf_counter

import fake_live
from tests.providers import Provider, Reply
from tests.studio import Studio


@contextmanager
def timed(live, name):
    first, began = len(live.tick_times), perf_counter()
    yield
    worst = max(live.tick_times[first:])
    print(f"{name:48} {(perf_counter() - began) * 1000:7.0f} ms, worst tick {worst * 1000:5.1f} ms")


def open_conversation(studio, length):
    turn = [
        {"role": "user", "text": "Make the bass line busier in the second half. " * 3},
        {"role": "assistant", "text": "Done. " * 20, "calls": [], "stop": "end", "usage": {}, "raw": None},
    ]
    path = studio.data_dir / "conversations" / f"long{length}.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, [{"format": 1, "updated": 1}, *turn * (length // 2)])), "utf-8")
    studio.request("conversation/open", id=path.stem)


def main():
    with Provider() as provider, fake_live.launch(pace="fast") as live:
        studio = Studio(live, "demo")
        studio.connect(provider, models=[{"model": provider.model, "window": 1_000_000}])
        provider.script(Reply("Fine.", times=2))
        studio.chat("Warm up")
        studio.chat("$variation")
        for length in (50, 500, 5000):
            open_conversation(studio, length)
            provider.script("Fine.", Reply(error="context"), "Summary.", "Fine.")
            with timed(live, f"{length} messages: a request"):
                studio.chat("Next")
            with timed(live, f"{length} messages: an overflow and its checkpoint"):
                studio.chat("Next")
        with timed(live, "Importing 15 Skills of 64,000 characters"):
            for number in range(15):
                data = f"---\nname: s{number}\n---\n{'留白 space. ' * 6400}".encode()
                studio.request("skill/import", data=base64.b64encode(data).decode())
        for number in range(4):
            studio.request("skill/switch", id=f"s{number}", on=True)
        provider.script("Fine.")
        with timed(live, "A request with four of them"):
            studio.chat("Next")


if __name__ == "__main__":
    main()
