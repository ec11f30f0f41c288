"""What the library costs as it grows, and what a save costs in tokens: python -m tests.bench.artifacts"""

import gc
import json
import statistics
import time

import fake_live
from tests.tokens import tokens

USUAL = 50
"""Files in a conversation's library."""
NOTES = "part Keys\n1-8| {Am7} | {Dm7} | {G7} | {Cmaj7}\npart Bass\n1-8| /8 A0*8"
LARGE = "1-128| /16 C3 D3 E3 F3 G3 A3 B3 C4 D4 E4 F4 G4 A4 B4 C5 D5\n1-128| /16 C1*16"


def measure(live, name, work, times=9):
    waits, began = [], len(live.tick_times)
    for _ in range(times):
        start = time.perf_counter()
        work()
        waits.append((time.perf_counter() - start) * 1000)
    print(f"  {name}: {statistics.median(waits):.0f} ms, longest tick {max(live.tick_times[began:]) * 1000:.1f} ms")


def grow(live, count):
    """Copies of a real row, five versions to a work, and a conversation that has to be read again."""
    home = live.state()["conversation"]["id"]
    index = live.data_dir / "conversations" / home / "artifacts.json"
    stored = json.loads(index.read_bytes())
    rows = [stored["saved"][0] | {"ref": f"a{n // 5 + 1}.v{n % 5 + 1}", "name": f"Idea {n // 5}"} for n in range(count)]
    index.write_text(json.dumps(stored | {"saved": rows}))
    for _ in range(6):
        live.request("conversation/new")
    live.tick(5)
    gc.collect()
    live.request("conversation/open", id=home)


def main():
    with fake_live.launch("demo") as live:
        live.call("save_artifact", notes=NOTES)
        for count in (USUAL, 10 * USUAL, 1950):
            grow(live, count)
            print(f"{count} files")
            measure(live, "first list", lambda: live.request("artifacts/list"), 1)
            measure(live, "list", lambda: live.request("artifacts/list"))
            measure(live, "search", lambda: live.request("artifacts/list", search="idea 7"))
            measure(live, "open", lambda: live.request("artifacts/open", ref="a3"))
            measure(live, "next version", lambda: live.call("save_artifact", source="a3", script="transpose +1"))
        grow(live, 5)
        print("4,096 notes")
        measure(live, "save", lambda: live.call("save_artifact", notes=LARGE), 3)
        measure(live, "next version", lambda: live.call("save_artifact", source="a2", script="transpose +1"), 3)
        call = {"source": "a2", "script": "transpose +2"}
        print(f"  its call {tokens(json.dumps(call))} tokens, its result {tokens(live.call('save_artifact', **call))}")


if __name__ == "__main__":
    main()
