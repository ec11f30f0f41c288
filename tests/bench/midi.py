"""Reading, comparing, importing and drawing MIDI files: python -m tests.bench.midi [full|lean]"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import fake_live
from LiveSmith.music.comparison import compare
from LiveSmith.music.smf import read_midi
from tests.bench.ticks import measured
from tests.child_live import child_live
from tests.chromium import launch
from tests.midi_bytes import END, chunk, line, smf, track

FULL = (8 << 20) - 64
SCROLL = """async (scroller) => {
  const request = window.requestAnimationFrame.bind(window);
  const [draws, frames] = [[], []];
  window.requestAnimationFrame = (draw) => request(() => {
    const start = performance.now();
    draw();
    draws.push(performance.now() - start);
  });
  for (let frame = 0, last = await new Promise(request); frame < 240; frame++) {
    scroller.scrollLeft = (frame / 240) * (scroller.scrollWidth - scroller.clientWidth);
    const now = await new Promise(request);
    frames.push(now - last);
    last = now;
  }
  window.requestAnimationFrame = request;
  return [draws, frames];
}"""


def versions():
    chance, notes = random.Random(1), line(4096)
    edits = {
        "a few edits": [(p + (n % 100 == 0), s, d, v) for n, (p, s, d, v) in enumerate(notes)],
        "transposed": [(p + 2, s, d, v) for p, s, d, v in notes],
        "humanised": [(p, s + chance.random() / 10, d, chance.randint(60, 120)) for p, s, d, _ in notes],
        "unrelated": [(chance.randint(90, 120), chance.random() * 1024, 0.1, 90) for _ in notes],
    }
    return smf(track(notes)), {name: smf(track(edited)) for name, edited in edits.items()}


def comparing():
    first, later = versions()
    print("| Reading and comparing two files of 4,096 notes | Median CPU, ms |\n|---|--:|")
    for name, data in later.items():
        times = []
        for _ in range(9):
            start = time.process_time()
            compare(read_midi(first), read_midi(data))
            times.append(time.process_time() - start)
        print(f"| {name} | {statistics.median(times) * 1000:.0f} |")


def filled(opening, event):
    return smf(chunk(opening + event * (FULL // len(event)) + END))


def in_live(host, folder):
    print("\n| | Wait, ms | Mean tick, ms | p99 | Worst | API calls |\n|---|--:|--:|--:|--:|--:|")
    with fake_live.launch(host=host) as live:

        def attach(data):
            (folder / "Bench.mid").write_bytes(data)
            return live.attach(folder / "Bench.mid")["path"]

        first, later = versions()
        paths = attach(first), attach(later["humanised"])
        with measured(live, "Compare 4,096 humanised notes, for the window"):
            live.request("midi/compare", before=paths[0], after=paths[1])
        for name, data in {
            "notes": filled(b"\x00\x90\x3c\x00", b"\x00\x3c\x40\x3c\x3c\x00\x00\x43\x50\x3c\x43\x00"),
            "notes that never end": filled(b"\x00\x90\x3c\x00", b"\x01\x3c\x40"),
            "a controller": filled(b"\x00\x90\x3c\x40\x00\xb0\x40\x00", b"\x01\x40\x10"),
        }.items():
            live.request("conversation/new")
            with measured(live, f"Attach 8 MiB of {name}"):
                path = attach(data)
            with measured(live, "Send it to the piano roll"):
                live.request("midi/read", path=path)
            with measured(live, "Open Add to Live"):
                live.request("midi/destinations", path=path)
        (folder / "Long.mid").write_bytes(smf(track(line(20_000))))
        with measured(live, "Add 20,000 notes to Live"):
            live.add_midi(folder / "Long.mid")


def scrolling():
    print("\n| Scrolling 20,000 notes | Drawing, median ms | p99 | Frame, median ms | p99 |\n|---|--:|--:|--:|--:|")
    with child_live() as live, sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 900, "height": 700}, device_scale_factor=2)
        page.goto(live.window_url)
        live.use_model("chat", live.url, "unused")
        file = {"name": "Long.mid", "mimeType": "", "buffer": smf(track(line(20_000)))}
        page.get_by_role("textbox", name="Message").wait_for()
        page.locator("input[type=file]").first.set_input_files(file)
        page.get_by_role("button", name="Add to Live").wait_for()
        page.locator(".opener").click()
        roll = page.get_by_role("img", name="Piano roll")
        for name, keys in (("16 beats in view", ""), ("Half the file in view", "0+")):
            for key in keys:
                roll.press(key)
            figures = [sorted(each)[len(each) * share // 100] for each in roll.evaluate(SCROLL) for share in (50, 99)]
            print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    comparing()
    with tempfile.TemporaryDirectory() as temporary:
        in_live(*sys.argv[1:2] or ["full"], Path(temporary))
    scrolling()
