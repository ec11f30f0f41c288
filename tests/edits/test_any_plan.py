"""Whatever the plan, and wherever it fails, the Set is as it was or the card says what remains."""

import itertools

import pytest

import fake_live
from fake_live.lom.audio_files import write_silence
from tests.edits.arranging import state
from tests.edits.random_plans import Planner
from tests.shared_data import shared
from tests.studio import VERSIONS

SETS = ("demo", "Techno Live Set", "Broom Bap")
OUTCOMES = {"applied", "reverted", "rejected"}
EVERY_WRITE = 12
"""A failure is injected at each of a plan's first writes, and then at ever wider gaps."""


@pytest.fixture(scope="module")
def wav(tmp_path_factory):
    return write_silence(tmp_path_factory.mktemp("audio") / "Take.wav", 4).path


def clips(studio):
    """Where every Arrangement clip lies, and the notes of every MIDI clip, by the objects that hold them."""
    tracks = [studio.world.node(track) for track in studio.song.tracks]
    spans = {track: [clip.span for clip in track.arrangement_clips] for track in tracks if track.arrangement_clips}
    held = [clip for track in tracks for clip in (*track.arrangement_clips, *(slot.clip for slot in track.clip_slots))]
    return spans, {clip: clip.saved().get("notes") for clip in held if clip}


class Trial:
    def __init__(self, open_studio, version, name, seed, wav):
        set_file = name if name == "demo" else shared(f"sets/{name}.als")
        # Under the other report a track's name makes an Undo step of its own, and no script can prevent that.
        self.open = lambda: open_studio(set_file, version=version, renames_join_undo=True)
        self.studio = self.open()
        self.steps = Planner(self.studio.song, f"{name} {seed}", wav).plan()
        self.before = state(self.studio)

    def attempt(self):
        """The plan's card, or None if it was rejected."""
        earlier = self.studio.card
        try:
            self.studio.apply(*self.steps)
        except fake_live.ToolError:
            pass
        finally:
            assert self.studio.faults == [], self.steps
        return None if self.studio.card == earlier else self.studio.card

    def assert_as_before(self, when):
        found = state(self.studio).since(self.before)
        assert not found, f"{when}: {found[:3]} {self.steps}"

    def check_unfinished(self, card, when):
        remains = [change for change in self.studio.changes if (change["result"] or {}).get("state") == "remains"]
        if card["state"] == "failed":
            assert not remains
            self.assert_as_before(when)
            return
        assert card["state"] == "partial"
        assert remains[0]["text"] in card["message"]
        # The injected failure can also strike while a plan that failed by itself is being taken back.
        excused = [
            change["irreversible"] or "could not be taken back" in change["result"]["text"] for change in remains
        ]
        assert any(excused), f"{when}: {card['message']} {self.steps}"
        self.studio = self.open()

    def fail_everywhere(self):
        """Returns the card of the run that no failure reached."""
        for after in itertools.chain(range(EVERY_WRITE), (int(EVERY_WRITE * 1.7**n) for n in itertools.count())):
            self.studio.world.fail(None, after)
            card = self.attempt()
            reached = not self.studio.world.failure_pending
            self.studio.world.cancel_failure()
            if card is None or not reached:
                return card
            if card["state"] == "applied":
                self.studio = self.open()  # The refused write was one that only tidies up.
            else:
                self.check_unfinished(card, f"failing write {after}")
        raise AssertionError

    def run(self):
        card = self.fail_everywhere()
        if card is None:
            self.assert_as_before("rejected")
            return "rejected"
        if card["state"] != "applied":
            self.check_unfinished(card, "failed by itself")
            return f"{card['message']} {self.steps}"
        outcome = "reverted" if card["can_revert"] else "applied"
        if card["can_revert"]:
            self.studio.revert()
            assert self.studio.card["state"] == "reverted", self.steps
            self.assert_as_before("reverted")
        else:
            assert any(change["irreversible"] for change in self.studio.changes) or "nothing" in card["revert_note"]
        self.check_preview_and_undo()
        return outcome

    def check_preview_and_undo(self):
        self.studio = studio = self.open()
        (spans, notes) = clips(studio)
        studio.world.api_calls.clear()
        with studio.proposing(*self.steps) as answer:
            preview = studio.changes
            if studio.card["state"] == "pending":
                studio.approve()
            answer()
        assert studio.card["state"] == "applied", f"{studio.card['message']} {self.steps}"
        studio.tick(2)
        spans_now, notes_now = clips(studio)
        # Unwarped audio stretches with the tempo, and no step moves it.
        if spans_now != spans and not any("tempo" in step for step in self.steps):
            assert any(change["timeline"] for change in preview), f"no timeline {self.steps}"
        if any(notes_now.get(clip, held) != held for clip, held in notes.items()):
            assert any(change["roll"] for change in preview), f"no piano roll {self.steps}"
        presses = len(studio.world.history.done)
        if studio.world.api_calls["Conversions.create_midi_track_with_simpler"]:
            assert "several presses" in studio.card["message"], self.steps
        elif studio.world.version >= (12, 4) or not studio.world.api_calls["DeviceParameter.value="]:
            assert presses <= 1, self.steps
        for _ in range(presses):
            studio.song.undo()
        # Live's Undo passes over these.
        if not any({"solo", "arm"} & set(step) for step in self.steps):
            self.assert_as_before("undone")


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("version", VERSIONS)
def test_random_plans_are_all_or_nothing_and_can_be_taken_back(open_studio, version, name, wav):
    first = 10 * VERSIONS.index(version)
    outcomes = [Trial(open_studio, version, name, seed, wav).run() for seed in range(first, first + 3)]
    assert set(outcomes) <= OUTCOMES


@pytest.mark.outside
@pytest.mark.parametrize("seed", range(100, 150))
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("version", VERSIONS)
def test_many_more_random_plans(open_studio, version, name, seed, wav, record_property):
    outcome = Trial(open_studio, version, name, seed + 1000 * VERSIONS.index(version), wav).run()
    record_property("outcome", outcome)
    assert outcome in OUTCOMES, outcome
