"""A user, a window and a client who never wait for one thing before they begin the next."""

import json
import time
from collections import Counter

from fake_live import ApiError
from fake_live.host.wire import Exchange
from tests.endurance.soak.ledger import MARK, Ledger
from tests.endurance.soak.window import Window

MOST_AT_ONCE = 12
PAUSES = (0, 0, 1, 1, 2, 4, 8, 24)
"""Ticks after an operation."""
PATIENCE = 60
AT_WORK = ("uploading", "ordering", "waiting", "saving")


class Rig:
    def __init__(self, live, chance, model, site, folder):
        self.live, self.chance, self.model, self.site, self.folder = live, chance, model, site, folder
        self.url, self.token = live.url, live.token
        self.ledger, self.faults, self.tally = Ledger(), [], Counter()
        self.window = Window(live)
        self.unanswered = {}
        """Each exchange, with its name and what hears its answer."""
        self.conversations = {}
        self.chores = []
        """Run now and then, and while the work settles."""
        self.withdrawn = set()
        """Marks that the user has taken back, perhaps before they were acknowledged."""
        self._decided = set()

    @property
    def here(self):
        self.conversations[shown := self.window.state["conversation"]["id"]] = None
        return shown

    def pick(self, choices):
        return self.chance.choice(choices) if (choices := list(choices)) else None

    def post(self, name, /, then=None, label="", **body):
        """`then` is given True, False for a refusal or None for a dropped connection, and the answer."""
        self.follow(
            Exchange(f"{self.url}api/{name}", self.token, {"conversation": self.here, **body}), label or name, then
        )

    def follow(self, exchange, name, then=None):
        self.unanswered[exchange] = name, then or (lambda *_: None)
        exchange.pump()

    def drop(self, exchange):
        exchange.close()
        self.unanswered.pop(exchange)[1](None, {})

    def tick(self):
        self.live.tick()
        self.window.pump()
        for exchange in [each for each in self.unanswered if each.pump()]:
            exchange.close()
            name, then = self.unanswered.pop(exchange)
            if not 200 <= exchange.status < 500:
                self.faults.append(f"{name} answered {exchange.status}: {exchange.body[:200]}")
            answer = json.loads(exchange.body) if exchange.body.startswith(b"{") else {"bytes": bytes(exchange.body)}
            done = exchange.status == 200 and not answer.get("is_error")
            self.tally[name, "done" if done else "refused"] += 1
            then(done, answer)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            waiting = [name for name, _ in self.unanswered.values()]
            assert time.monotonic() < deadline, f"It hangs, with no answer to {waiting}: {self.window.state}"
            self.tick()

    def perform(self, operation):
        self.until(lambda: len(self.unanswered) < MOST_AT_ONCE or self._attend())
        self.tally["operations"] += 1
        if self.tally["operations"] % 10 == 1:
            self._do_chores()
        operation(self)
        for _ in range(self.chance.choice(PAUSES)):
            self.tick()

    def _do_chores(self):
        for chore in self.chores:
            chore(self)

    def _attend(self):
        for plan in self.window.state["waiting"]:
            if plan["id"] not in self._decided:
                self._decided.add(plan["id"])
                self.post("plan/apply", id=plan["id"])
        self.tally["waits"] += 1
        if self.tally["waits"] % 50 == 0:
            self._do_chores()

    def settle(self):
        def quiet(state):
            busy = self.unanswered or state["working"] or state["conversation"]["busy"]
            return state["live"]["ready"] and not (busy or any(job["stage"] in AT_WORK for job in state["jobs"]))

        self.until(lambda: self._attend() or (quiet(self.window.state) and quiet(self.live.state())))
        for _ in range(30):
            self.tick()
        self._do_chores()

    def marks_in_set(self):
        return [scene.name for scene in self.live.song.scenes if MARK.fullmatch(scene.name)]

    def audit(self):
        truth = self.live.state()
        self.window.pump()
        self.faults += [f"The window is out of step, in its {each}" for each in self.window.differences(truth)]
        if any("Live Smith" in track.name for track in self.live.song.tracks):
            self.faults.append("A temporary track was left in the Set")
        self._in_last_set = self.marks_in_set()
        self._audit_conversations()
        heard = [mark for entry in self.site.log for mark in MARK.findall(entry["body"])]
        heard += [mark for order in self.services.orders for mark in MARK.findall(json.dumps(order.body))]
        self.faults += self.ledger.check_echoes(heard)
        self._audit_log()

    def audit_after_restart(self):
        self.live.until(lambda: self.live.state()["live"]["ready"])
        self._audit_conversations()
        self._audit_log()

    def _listed(self):
        return [each["id"] for each in self.live.request("conversation/list")["conversations"]]

    def _audit_conversations(self):
        live, listed, cards = self.live, self._listed(), []
        self.faults += [f"The deleted conversation {each} is back" for each in self.ledger.deleted.intersection(listed)]
        left = [each for each in self.ledger.deleted if (live.data_dir / "conversations" / each).exists()]
        self.faults += [f"The deleted conversation {each} has left files" for each in left]
        for conversation in {*listed, *self.ledger.owed} - self.ledger.deleted:
            try:
                live.request("conversation/open", id=conversation)
            except ApiError as error:
                self.faults += [f"{each}: {error}" for each in self.ledger.check_conversation(conversation, [])]
                continue
            state = live.state()
            said = [item for item in state["items"] if item["kind"] == "user"] + state["queue"]
            files = live.request("attachments/list")["pending"]
            files += [file for each in said for file in each.get("files", [])]
            works = [work["default"] for work in live.request("artifacts/list", search="work")["works"]]
            names = [each["name"] for each in works if MARK.fullmatch(each["name"])]
            texts = [each["text"] for each in said] + [each["name"] for each in files] + names
            self.faults += self.ledger.check_conversation(conversation, MARK.findall(" ".join(texts)))
            cards += [item for item in state["items"] if item["kind"] == "plan"]
            if stuck := [item for item in state["items"] if item.get("state") == "running" or item.get("streaming")]:
                self.faults.append(f"An item never ended: {stuck[0]}")
            if stuck := [each for each in state["queue"] if each["turn"] != "paused"]:
                self.faults.append(f"A message waits for a request that has ended: {stuck[0]}")
        self.faults += self.ledger.check_plans(cards, self._in_last_set)

    def _audit_log(self):
        log = self.live.data_dir / "livesmith.log"
        if " ERROR " in (text := log.read_text(encoding="utf-8")):
            self.faults.append(text)
        log.write_text("")
        notices = [each for each in self.live.state()["notices"] if not each.startswith("The job")]
        self.faults += [*map(repr, self.live.errors), *notices]

    def change_set(self, set_file, gap=0):
        self.ledger.in_closed_sets.update(self.marks_in_set())
        self.live.open_set(set_file, gap)

    def clear_away(self):
        """To the same state after every round, so that whatever else is left shows."""
        for conversation in self._listed():
            self.live.request("conversation/delete", id=conversation)
        self.ledger.owed.clear()
        self.ledger.deleted.clear()
        self.conversations.clear()
        self.change_set("demo")
        self.settle()

    def close(self):
        for exchange in self.window, *self.unanswered:
            exchange.close()
