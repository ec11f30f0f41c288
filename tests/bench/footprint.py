"""Loading the script, its memory, and how much of each request a provider can cache: [full|lean] [SEED]"""

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import fake_live
from fake_live.host.application import Application
from fake_live.host.interpreter import Interpreter
from fake_live.sets import huge_set
from tests.providers import PROTOCOLS, Call, Provider, Reply
from tests.studio import plan, step
from tests.tokens import tokens


def resident():
    """MB. Linux only."""
    gc.collect()
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text(encoding="ascii"))[1]) / 1024


def session(live, model, protocol):
    """Six requests of a usual kind. Returns what the model was sent."""
    model.reset()
    live.use_model(protocol, model.base_url, model.model, model.key)
    live.request("conversation/new")
    for replies in (
        [plan(step("add_track", name=protocol), step("add_clip", protocol, notes="1-4| /8 A0*8"))],
        [Reply(calls=[Call("look", {"at": "track #2"})]), Reply("It has a few devices.")],
        [plan(step("edit_notes", f"{protocol}/slot 1", script="transpose +2"))],
        [Reply("Try a quieter verse. " * 30)],
        [Reply(calls=[Call("guide", {"topics": ["arrange"]})]), plan(step("set", protocol, volume="-6 dB"))],
        [plan(step("set", "song", tempo=90 + PROTOCOLS.index(protocol)))],
    ):
        model.script(*replies)
        live.chat("Please do the next thing that this song needs")
    return [request["body"] for request in model.requests]


def prefix_shares(bodies):
    """In tokens, in the order in which providers cache: tools, system, messages."""

    def text(body):
        parts = [body.get(key) for key in ("tools", "system", "instructions")] + (body.get("messages") or body["input"])
        return re.sub(r', "cache_control": \{[^}]*\}', "", json.dumps(parts))

    texts = [text(body) for body in bodies]
    return [tokens(os.path.commonprefix(texts[n - 1 : n + 1])) / tokens(texts[n]) for n in range(1, len(texts))]  # noqa: RUF071


def load(host, song):
    """In a process of its own, so that nothing is imported yet."""
    spent, started = [], []

    def timed(original):
        def run(self, *arguments):
            if started and original is not Application.add_slot.__wrapped__:
                return original(self, *arguments)
            started.append((time.perf_counter(), resident()))
            began = time.perf_counter()
            result = original(self, *arguments)
            spent.append(time.perf_counter() - began)
            return result

        run.__wrapped__ = original
        return run

    with (
        Provider(tls=True) as model,
        mock.patch.object(Interpreter, "import_module", timed(Interpreter.import_module)),
        mock.patch.object(Application, "add_slot", timed(Application.add_slot)),
        fake_live.launch(song, host=host, env={"SSL_CERT_FILE": model.ca_file}) as live,
    ):
        live.state()
        served, worst = time.perf_counter() - started[0][0], max(live.tick_times)
        at_rest = resident() - started[0][1]
        for protocol in PROTOCOLS:
            session(live, model, protocol)
        live.call("look", at="*")
        cells = sum(spent) * 1000, served * 1000, worst * 1000, at_rest, resident() - started[0][1]
        print(" | ".join(f"{cell:.0f}" for cell in cells))


def main(host="full", seed="1"):
    print("| | Live waits, ms | Window served, ms | Worst tick, ms | MB at rest | MB after 18 requests |")
    print("|---" + "|--:" * 5 + "|")
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        for label, song in ("First start ever", "demo"), ("Demo", "demo"), ("Huge", seed):
            command = [sys.executable, "-m", __spec__.name, "--load", host, song]
            print(f"| {label} | {subprocess.check_output(command, env=variables, text=True).strip()} |", flush=True)
    with Provider() as model, fake_live.launch("demo", host=host) as live:
        for protocol in PROTOCOLS:
            shares = prefix_shares(session(live, model, protocol))
            print(f"Unchanged prefix, {protocol}: mean {sum(shares) / len(shares):.1%}, least {min(shares):.1%}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--load", host, song]:
            load(host, huge_set(int(song)) if song.isdecimal() else song)
        case arguments:
            main(*arguments)
