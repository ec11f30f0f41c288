"""Live's worst tick while small and large Plugins are installed and removed, and while files pass through a tool."""

import random
from contextlib import contextmanager
from time import perf_counter

import fake_live
from tests.extensions.mcp.serving import connect
from tests.extensions.plugins.packing import example, portable, upload, zipped
from tests.studio import Studio


@contextmanager
def timed(live, name):
    first, began = len(live.tick_times), perf_counter()
    yield
    ticks = sorted(live.tick_times[first:])
    worst, most = ticks[-1] * 1000, ticks[len(ticks) * 99 // 100] * 1000
    print(f"{name:44} {(perf_counter() - began) * 1000:7.0f} ms, ticks: 99% {most:4.1f} ms, worst {worst:5.1f} ms")


def packages():
    noise = random.Random(1).randbytes
    yield "100 MB that expand to 500 MB", {"a.bin": noise(100 << 20), "b.bin": bytes(400 << 20)}
    yield "19,000 files", {f"node_modules/p{n // 20}/lib/file{n}.js": noise(500).hex() for n in range(19_000)}
    yield "64 Skills", {f"skills/s{n}/SKILL.md": f"---\n---\n{'留白 space. ' * 1500}" for n in range(64)}
    yield "600 MB, which is refused", {"b.bin": bytes(600 << 20)}


def main():
    with fake_live.launch() as live:
        studio = Studio(live, "demo")
        name = upload(live, zipped(example()))
        with timed(live, "Install the example"):
            studio.request("plugin/install", upload=name)
        for title, files in packages():
            name = upload(live, zipped(portable() | files))
            with timed(live, f"Install {title}"):
                try:
                    studio.request("plugin/install", upload=name)
                    studio.request("plugin/list")
                except fake_live.ApiError:
                    continue
            with timed(live, "  and remove it"):
                studio.request("plugin/remove", name="kit")
            with timed(live, "  and delete its files in the background"):
                live.tick()
                live.until(lambda: not any((live.data_dir / "scratch").iterdir()), 300)
        studio.request("plugin/switch", name="echoes", on=True)
        connect(studio, "Echoes", offer="echoes/Echoes", grants=["input", "output"])
        for number, bars in enumerate((1, 400), 1):
            studio.call("save_artifact", name="Tune", notes=f"1-{bars}| C3: xxxx xxxx xxxx xxxx")
            with timed(live, f"Echoes of {bars * 16:,} notes"):
                studio.call("echoes__add_echoes", source=f"a{number}")


if __name__ == "__main__":
    main()
