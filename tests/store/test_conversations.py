"""A conversation's file, through crashes, full disks and second writers."""

import errno
import itertools
import os
import random
import threading
import time
from dataclasses import replace
from http.client import HTTPException

import pytest

from LiveSmith.host.tasks import Scheduler
from LiveSmith.host.workers import Workers
from LiveSmith.store.conversations import Conversations, Heading, Record
from LiveSmith.store.disk import Disk, StoreError
from LiveSmith.store.history import History
from tests.child_live import child_live
from tests.providers import Reply
from tests.studio import plan, step


class Shelf:
    def __init__(self, folder):
        self.workers, self.scheduler = Workers(), Scheduler(lambda *_: None)
        self.disk = Disk(folder, self.workers)
        self.store, self.path = Conversations(self.disk), folder / "conversations" / "c.jsonl"

    def run(self, work):
        task = self.scheduler.spawn(work)
        while not task.done:
            self.scheduler.run(time.perf_counter() + 1)
            self.workers.poll()
        return task.result()

    def say(self, record, text):
        record.put_item({"id": text, "kind": "user", "text": text})
        record.add_message({"role": "user", "text": text})
        record.heading = replace(record.heading, title=text)
        self.run(self.store.save(record))

    def load(self):
        return self.run(self.store.load("c", lambda message: message["text"]))

    def listed(self):
        return self.run(History(self.disk).list())


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


def test_a_save_that_is_cut_anywhere_leaves_the_ones_before_it(shelf):
    record = Record(Heading("c"))
    shelf.say(record, "one")
    first = shelf.path.read_bytes()
    shelf.say(record, "two")
    both = shelf.path.read_bytes()
    assert both.startswith(first)
    line_ends = [at + 1 for at in range(len(first), len(both) - 1) if both[at] == ord("\n")]
    for cut in [*line_ends, *range(len(first), len(both), 37), len(both) - 1]:
        shelf.path.write_bytes(both[:cut])
        assert [each.heading.title for each in shelf.listed()] == ["one"]
        record, messages = shelf.load()
        assert (messages, list(record.items)) == (["one"], ["one"])
        shelf.say(record, "three")
        assert shelf.load()[1] == ["one", "three"]


def test_any_changes_come_back_as_they_were_and_the_file_stays_in_proportion(shelf):
    chance, record, messages = random.Random(7), Record(Heading("c")), []
    for turn in range(600):
        item = str(chance.randrange(12))
        match chance.randrange(40):
            case 0 if messages:
                record.drop_message(-1), messages.pop()
            case 1 | 2 | 3 if item in record.items:
                record.drop_item(item)
            case 4 | 5 | 6:
                record.add_message({"role": "user", "text": f"{turn}\n\u2028"}), messages.append(f"{turn}\n\u2028")
            case 7:
                record.queue = [{"id": item}]
            case 8 | 9 | 10 | 11:
                shelf.run(shelf.store.save(record))
                loaded, heard = shelf.load()
                assert (list(loaded.items.items()), heard) == (list(record.items.items()), messages)
                assert loaded.queue == record.queue
                assert shelf.path.stat().st_size < 600_000
            case _:
                record.put_item({"id": item, "kind": "tool", "text": str(turn) * 2000})


def test_a_disk_that_fills_in_mid_save_leaves_the_file_as_it_was(shelf, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    record = Record(Heading("c"))
    shelf.say(record, "one")
    before = shelf.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for text in ("two", "three"):
            with pytest.raises(StoreError, match="No space left"):
                shelf.say(record, text)
            assert [path.read_bytes() for path in shelf.path.parent.iterdir()] == [before]
    shelf.say(record, "four")
    assert shelf.load()[1] == ["one", "two", "three", "four"]


def test_what_a_second_live_wrote_is_kept_as_a_conversation_of_its_own(shelf):
    ours = Record(Heading("c"))
    shelf.say(ours, "one")
    shelf.say(shelf.load()[0], "theirs")
    shelf.say(ours, "ours")
    assert shelf.load()[1] == ["one", "ours"]
    assert sorted(each.heading.title for each in shelf.listed()) == ["ours", "theirs"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 3],
        lambda data: data + b"not JSON\n",
        lambda data: data.replace(b'"role"', b"\0\0\xff"),
        lambda data: data.replace(b'"title": "one"', b'"title": 1'),
        lambda data: b"",
    ],
)
def test_damage_is_reported_and_the_file_left_alone(shelf, damage):
    shelf.say(Record(Heading("c")), "one")
    shelf.path.write_bytes(damaged := damage(shelf.path.read_bytes()))
    with pytest.raises(StoreError, match=r"c\.jsonl is damaged"):
        shelf.load()
    assert (len(shelf.listed()), shelf.path.read_bytes()) == (1, damaged)


@pytest.mark.outside
def test_killing_live_at_random_loses_no_message_that_was_shown_as_sent(model, tmp_path):
    chance, shown, conversation = random.Random(1), set(), None
    for life in range(25):
        model.reset([Reply("word " * 30), plan(step("set", "song", tempo=100 + life))] * 200)
        with pytest.raises(Killed), child_live(data_dir=tmp_path) as live:
            live.use_model("chat", model.base_url, model.model, model.key)
            if conversation:
                live.request("conversation/open", id=conversation)
            live.request("conversation/settings", approval="everything")
            state = live.request("state")
            conversation = state["conversation"]["id"]
            kept = [each["text"] for each in state["items"] if each["kind"] == "user"]
            kept += [each["text"] for each in state["queue"]]
            assert (shown - set(kept), len(kept)) == (set(), len(set(kept)))
            for waiting in state["queue"]:
                live.request("queue/remove", id=waiting["id"])
                shown.discard(waiting["text"])
            threading.Timer(chance.uniform(0.05, 1.2), live.process.kill).start()
            raise chatter(live, life, shown)
    assert len(shown) > 25


class Killed(Exception):
    pass


def chatter(live, life, shown):
    try:
        for number in itertools.count():
            text = f"Message {life}.{number}"
            if len(live.request("state")["queue"]) < 3:
                live.request("send", text=("/steer ", "")[number % 3 > 0] + text)
                shown.add(text)
    except (OSError, HTTPException):
        return Killed()
