"""Puts a scenario's words to a model through the whole product, and records what came of it."""

import json
import time

from tests.evals.reading import Reading
from tests.tokens import tokens

MOST_CALLS = 12
MOST_UNDOS = 20


class Service:
    """A model behind a provider's API, which reports its own usage."""

    def __init__(self, profile, timeout):
        self.profile, self.timeout = profile, timeout

    def rest(self):
        time.sleep(0.1)

    def used(self, usage):
        return {"input": usage["input"], "output": usage["output"]}


class Relayed:
    """Whoever answers the relay's files. Tokens are the o200k counts of those files."""

    def __init__(self, relay, small, timeout):
        self.profile = {"protocol": "chat", "base_url": relay.url, "model": "relay", "small": small}
        self.timeout, self._folder = timeout, relay.folder
        self._counted = set(self._requests())

    def _requests(self):
        return sorted(self._folder.glob("*.request.md"), key=lambda path: int(path.name.partition(".")[0]))

    def rest(self):
        """Live stands still while a request is unanswered, but for a few ticks now and then."""
        time.sleep(0.02)
        for request in self._requests()[-1:]:
            for _ in range(25):
                if request in self._counted or _reply_to(request).exists():
                    return
                time.sleep(0.2)

    def used(self, usage):
        requests = [path for path in self._requests() if path not in self._counted]
        self._counted.update(requests)
        files = {"input": requests, "output": [path for path in map(_reply_to, requests) if path.exists()]}
        return {side: sum(tokens(path.read_text("utf-8", "replace")) for path in files[side]) for side in files}


def _reply_to(request):
    return request.with_name(request.name.replace("request.md", "reply.json"))


def run(scenario, live, model):
    studio = scenario.stage(live)
    studio.request("profile/save", **model.profile)
    before, snapshot, start = Reading(studio.world.set), studio.snapshot(), time.monotonic()
    studio.request("send", text=scenario.words)
    cut_short = _see_through(studio, model)
    state = studio.state()
    items, usage = state["items"], state["conversation"]["usage"]
    errors = [item["text"] for item in items if item["kind"] == "notice" and item["level"] == "error"]
    reply = "\n".join(item["text"] for item in items if item["kind"] == "assistant")
    reason = cut_short or " ".join(errors) or scenario.judge(studio, before, reply)
    messages = _messages(studio.data_dir / "conversations" / f"{state['conversation']['id']}.jsonl")
    results = (result for message in messages for result in message.get("results", ()))
    return {
        "name": scenario.name,
        "set": scenario.part,
        "words": scenario.words,
        "passed": not reason,
        "reason": reason,
        "calls": usage["calls"],
        "tokens": model.used(usage),
        "failed_calls": [result["text"] for result in results if result["is_error"]],
        "plans": sum(item["kind"] == "plan" and item["state"] == "applied" for item in items),
        "undos": _undos(studio, snapshot),
        "faults": list(map(str, studio.faults)),
        "seconds": round(time.monotonic() - start, 1),
        "reply": reply,
        "transcript": messages,
    }


def _see_through(studio, model):
    """Approve every plan until the request ends. Gives the reason if it had to be stopped."""
    deadline = time.monotonic() + model.timeout
    while (state := studio.state())["conversation"]["busy"]:
        late, long = time.monotonic() > deadline, state["conversation"]["usage"]["calls"] > MOST_CALLS
        if late or long:
            studio.request("stop")
            studio.settle()
            return f"stopped after {model.timeout:g} s" if late else f"more than {MOST_CALLS} model calls"
        plans = {item["state"]: item["id"] for item in state["items"] if item["kind"] == "plan"}
        if "pending" in plans:
            studio.request("plan/apply", id=plans["pending"])
        elif "running" not in plans:
            model.rest()
        studio.tick(20)
    return ""


def _messages(path):
    entries = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [{key: value for key, value in entry.items() if key != "raw"} for entry in entries if "role" in entry]


def _undos(studio, snapshot):
    """How many presses of Live's Undo bring the Set back, or None if they do not."""
    for presses in range(MOST_UNDOS + 1):
        if studio.snapshot() == snapshot:
            return presses
        if not studio.song.can_undo:
            break
        studio.song.undo()
    return None
