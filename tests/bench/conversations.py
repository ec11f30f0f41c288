"""Opening, extending and searching long conversations: python -m tests.bench.conversations"""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import fake_live
from LiveSmith.models import messages
from LiveSmith.models.messages import AssistantMessage, ToolCall, ToolResult, ToolResults, UserMessage
from LiveSmith.store.record import Heading, Record
from tests.child_live import child_live
from tests.chromium import launch
from tests.providers import Provider

SIZES = (50, 5_000, 50_000)
REPLY = "The bass now follows the kick, and leaves the third beat of each bar open for the snare. " * 3
OUTLINE = "Bass: midi -7dB | Operator, EQ Eight | slots 1-3 | @1-17 Verse\n" * 5
OPEN = """async ([id, last]) => {
    const { command } = await import(new URL("live.js", document.scripts[0].src));
    const start = performance.now();
    await command("conversation/open", { id });
    while (!document.querySelector(".log").textContent.includes(last)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def write(folder, name, events):
    """Turns of a question, thinking, two tools and a reply, each with the messages that the model was sent."""
    record = Record(Heading(name, name, updated=1))
    for turn in range(events // 5):
        asked, calls = f"Tighten the bass in bar {turn} of {name}", [f"call_{turn}_{n}" for n in range(2)]
        looked = {"kind": "tool", "title": "Look at Bass", "state": "done", "text": OUTLINE}
        thought = {"kind": "thinking", "text": "Look first.", "html": ["<p>Look first.</p>"], "streaming": False}
        replied = {"kind": "assistant", "text": REPLY, "html": [f"<p>{REPLY}</p>"], "streaming": False}
        for number, item in enumerate([{"kind": "user", "text": asked}, thought, looked, looked, replied]):
            record.put_item({"id": f"{turn * 5 + number:016x}", **item})
        for message in (
            UserMessage(asked),
            AssistantMessage("", tuple(ToolCall(call, "look", '{"at": "Bass"}') for call in calls)),
            ToolResults(tuple(ToolResult(call, OUTLINE) for call in calls)),
            AssistantMessage(REPLY),
        ):
            record.add_message(messages.dump(message))
    (folder / "conversations").mkdir(exist_ok=True)
    (folder / "conversations" / f"{name}.jsonl").write_text("".join(record.unsaved(appendable=False)[0]))
    return asked


def timed(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def in_the_window(folder):
    with (
        Provider() as model,
        child_live(data_dir=folder) as live,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        live.use_model("chat", model.base_url, model.model, model.key)
        page = browser.new_page(viewport={"width": 420, "height": 640})
        page.goto(live.window_url)
        page.get_by_role("textbox", name="Message").wait_for()
        for size in SIZES:
            names = [f"{size}-{run}" for run in range(5 if size < 50_000 else 1)]
            took = [page.evaluate(OPEN, [name, write(folder, name, size)]) for name in names]
            print(f"{size:,} events: from the click to the drawn window, median {statistics.median(took):.0f} ms")


def on_lives_thread(folder):
    with fake_live.launch(data_dir=folder) as live:
        for size in SIZES:
            write(folder, name := f"ticks-{size}", size)
            path = folder / "conversations" / f"{name}.jsonl"
            live.tick_times.clear()
            live.request("conversation/open", id=name)
            worst, before = max(live.tick_times) * 1000, path.stat().st_size
            live.tick_times.clear()
            saves = [timed(lambda: live.request("conversation/settings", approval="manual")) for _ in range(20)]
            print(
                f"{size:,} events, {before / 1e6:.1f} MB: worst tick while opening {worst:.1f} ms; one more save"
                f" {statistics.median(saves):.0f} ms, {(path.stat().st_size - before) // 20} bytes,"
                f" worst tick {max(live.tick_times) * 1000:.1f} ms"
            )


def history(folder):
    for number in range(500):
        write(folder, f"short-{number}", 100)
    with fake_live.launch(data_dir=folder) as live:
        live.state()  # The first command also waits for the server to start.
        for label, query in (("list", ""), ("list again", ""), ("search", "bar 7 short-250")):
            took = timed(lambda query=query: live.request("conversation/list", query=query))
            print(f"500 conversations of 100 events: {label} {took:.0f} ms")


def main():
    for measure in (in_the_window, on_lives_thread, history):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))


if __name__ == "__main__":
    main()
