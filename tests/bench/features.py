"""Each tool and kind of edit through the chat, the Tools panel and MCP, on three Sets: [full|lean] [SEED]"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import soundfile

import fake_live
from fake_live.sets import huge_set
from tests.guest import Guest
from tests.helper.melodies import tones
from tests.providers import Call, Provider, Reply
from tests.shared_data import shared
from tests.studio import step


def features(chance, name, audio):
    """They build on each other, on tracks called `name`."""

    def edit(*steps):
        return "apply", {"steps": list(steps), "reply": "Done."}

    line = " ".join(chance.choice(("A1", "C2", "D2", "E2", "G2")) for _ in range(8))
    return {
        "Outline": ("look", {}),
        "Look at a track": ("look", {"at": f"track #{chance.randint(1, 3)}"}),
        "Guide": ("guide", {"topics": ["arrange"]}),
        "Find a sound": ("find", {"query": chance.choice(("kit", "bass", "pad"))}),
        "Track with an instrument": edit(step("add_track", name=name, instrument="Operator", devices=["EQ Eight"])),
        "Write a clip": edit(step("add_clip", f"{name}/slot 1", notes=f"1-8| /8 {line}")),
        "Transform it": edit(step("edit_notes", f"{name}/slot 1", script="transpose +2")),
        "Generate chords": edit(step("generate", f"{name}/slot 2", chords="Am7 Dm7 G7 Cmaj7")),
        "Analyse chords": ("analyze", {"what": "chords", "at": f"{name}/slot 2"}),
        "Mix": edit(step("set", name, volume=f"-{chance.randint(2, 9)} dB", pan="10L")),
        "Lay out 64 bars": edit(step("copy", f"{name}/slot 1", to=f"{name}/@1", length=64)),
        "Duplicate the track": edit(step("copy", name)),
        "Import audio": edit(
            step("add_track", name=f"{name} vox", kind="audio"), step("add_clip", f"{name} vox/@1", file=audio)
        ),
        "Measure it": ("analyze", {"what": "loudness", "at": f"{name} vox/@1"}),
        "Transcribe it": edit(step("transcribe", f"{name} vox/@1")),
    }


def interfaces(live, model):
    guest = Guest(live, approval="everything")

    def chat(tool, arguments):
        model.reset([Reply(calls=[Call(tool, arguments)]), Reply("Done.")])
        return lambda: live.chat("Go")

    def mcp(tool, arguments):
        text, failed = guest.start(tool, arguments).outcome()
        assert not failed, text

    return {
        "panel": lambda tool, arguments: lambda: live.call(tool, **arguments),
        "MCP": lambda tool, arguments: lambda: mcp(tool, arguments),
        "chat": chat,
    }


def main(host="full", seed="1"):
    chance, rows = random.Random(int(seed)), {}
    sets = {"Demo": "demo", "Broom Bap": shared("sets/Broom Bap.als"), "Huge": huge_set(int(seed))}
    with tempfile.TemporaryDirectory() as folder, Provider() as model:
        audio = str(Path(folder, "take.wav"))
        soundfile.write(audio, tones([chance.randint(55, 70) for _ in range(32)], seconds=0.5), 44100)
        for song in sets.values():
            with fake_live.launch(song, host=host) as live:
                live.use_model("chat", model.base_url, model.model, model.key)
                live.call("find", query="kit")
                live.until((live.data_dir / "browser.jsonl").exists, 120)
                for interface, prepare in interfaces(live, model).items():
                    for feature, call in features(chance, interface, audio).items():
                        work = prepare(*call)
                        live.tick(3)
                        first, began = len(live.tick_times), time.perf_counter()
                        work()
                        rows.setdefault(feature, []).append((time.perf_counter() - began, live.tick_times[first:]))
    print(f"| Wait in ms: panel, MCP, chat | {' | '.join(sets)} | Worst tick |\n|---" + "|--:" * 4 + "|")
    for feature, runs in rows.items():
        waits = (", ".join(f"{wait * 1000:.0f}" for wait, _ in runs[at : at + 3]) for at in (0, 3, 6))
        print(f"| {feature} | {' | '.join(waits)} | {max(max(ticks) for _, ticks in runs) * 1000:.1f} |")
    ticks = [tick for runs in rows.values() for _, some in runs for tick in some]
    print(f"All {len(ticks):,} ticks: p99 {statistics.quantiles(ticks, n=100)[-1] * 1000:.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
