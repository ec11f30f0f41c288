"""Live Smith in a simulated Live, as its tests drive it."""

import contextlib
import json

import pytest

import fake_live
from fake_live.host.wire import Exchange
from tests.providers import Call, Reply

VERSIONS = ("12.1", "12.2", "12.3", "12.4")


def step(do, at=None, **arguments):
    """Underscores in `send_A` and the like need no quoting; other keys with spaces go in by `**{...}`."""
    return {"do": do, **({} if at is None else {"at": at}), **arguments}


def plan(*steps, reply="Done."):
    """A model's reply that proposes these steps."""
    return Reply(calls=[Call("apply", {"title": "A plan", "steps": list(steps), "reply": reply})])


class Studio:
    """Anything that it lacks is the harness's: `song`, `world`, `call`, `chat`, `request`, `tick`..."""

    def __init__(self, live, set_file):
        self.live = live
        live.world.cancel_failure()
        live.open_set(set_file, gap=0)
        live.until(lambda: live.state()["live"]["ready"])
        live.request("conversation/new")
        self._logged = len(self._log())

    def __getattr__(self, name):
        return getattr(self.live, name)

    def _log(self):
        path = self.live.data_dir / "livesmith.log"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    @property
    def faults(self):
        """Exceptions that the product logged or let escape."""
        log = self._log()[self._logged :]
        return ([log] if " ERROR " in log else []) + self.live.errors

    def forgive(self):
        self._logged = len(self._log())

    def needs(self, version):
        if self.world.version < tuple(map(int, version.split("."))):
            pytest.skip(f"needs Live {version}")

    def snapshot(self):
        self.tick(2)
        return self.world.snapshot()

    def track(self, name):
        return next(track for track in (*self.song.tracks, *self.song.return_tracks) if track.name == name)

    def notes(self, clip):
        found = clip.get_all_notes_extended()
        return sorted((note.pitch, round(note.start_time, 4), round(note.duration, 4)) for note in found)

    def look(self, at, **arguments):
        return self.call("look", at=at, **arguments)

    def apply(self, *steps):
        return self.call("apply", steps=list(steps))

    def refused(self, *steps):
        """The error for a plan that must leave the Set as it was."""
        before = self.snapshot()
        with pytest.raises(fake_live.ToolError) as caught:
            self.apply(*steps)
        assert self.snapshot() == before
        return str(caught.value)

    @property
    def items(self):
        return self.state()["items"]

    @property
    def card(self):
        """The latest plan's."""
        return next((item for item in reversed(self.items) if item["kind"] == "plan"), None)

    @property
    def changes(self):
        return [change for each in self.card["steps"] for change in each["changes"]]

    def revert(self, card=None):
        self.request("plan/revert", id=(card or self.card)["id"])

    def round_trip(self, *steps):
        """Apply, check that Revert restores the Set exactly, and apply again. Returns the result's text."""
        before = self.snapshot()
        self.apply(*steps)
        assert self.snapshot() != before
        self.revert()
        assert self.snapshot() == before
        return self.apply(*steps)

    @contextlib.contextmanager
    def proposing(self, *steps):
        """Propose a plan with no approval in advance. Gives a function that waits for the call's answer."""
        body = {"tool": "apply", "arguments": {"steps": list(steps)}}
        earlier = self.card
        with contextlib.closing(Exchange(f"{self.url}api/call", self.token, body)) as exchange:

            def answer():
                self.until(exchange.pump)
                return json.loads(exchange.body)

            self.until(lambda: exchange.pump() or ((card := self.card) and card["id"] != (earlier or {}).get("id")))
            yield answer

    def approve(self, skip=()):
        self.request("plan/apply", id=self.card["id"], skip=list(skip))

    def permit(self, **settings):
        self.request("conversation/settings", **settings)

    def connect(self, provider, protocol="chat", **options):
        self.request(
            "profile/save",
            protocol=protocol,
            base_url=provider.base_url,
            model=provider.model,
            api_key=provider.key,
            **options,
        )

    def settle(self):
        self.until(lambda: not self.state()["conversation"]["busy"])
