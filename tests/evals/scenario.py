"""A scenario: a Set, the user's words, what they allow to change, and a check of the outcome."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tests.evals.reading import Reading, differences, fits
from tests.studio import Studio

SETS = ("tuning", "held_out")
SCENARIOS = {}


@dataclass(frozen=True)
class Outcome:
    before: Reading
    after: Reading
    reply: str
    warnings: str
    """What the plans' previews warned of."""

    def new(self, pattern):
        return [path for path in self.after.under(pattern) if path not in self.before.nodes]

    def one_new(self, pattern):
        found = self.new(pattern)
        assert len(found) == 1, f"expected one new {pattern}, and found {found}"
        return found[0]

    def new_track(self):
        return self.one_new("*")

    def new_clip(self, track):
        """In either view. The same clip in both counts once."""
        found = self.new(f"{track}/slot *") or self.new(f"{track}/@*")
        assert len(found) == 1, f"expected one new clip on {track}, and found {found}"
        return self.after.clip(found[0])

    def notes(self, path):
        """A clip's notes, before and after."""
        return self.before.clip(path).notes, self.after.clip(path).notes

    def devices(self, holder, kind=""):
        """The paths of the devices that are switched on, in order, whose kind (not name) has these words."""
        nodes = self.after.nodes
        found = (path for path in self.after.under(f"{holder}/devices/*") if kind in nodes[path].preset.model.name)
        return [path for path in found if self.after[f"{path}/Device On"] == "On"]

    def device(self, holder, kind):
        found = self.devices(holder, kind)
        assert len(found) == 1, f"expected one {kind} on {holder}, and found {len(found)}"
        return found[0]

    def holds(self, path, expected, within=0.06):
        fact = self.after[path]
        close = abs(fact - expected) <= within if type(fact) in (int, float) else fact == expected
        assert close, f"{path} is {fact}, not {expected}"

    def says(self, *patterns):
        for pattern in patterns:
            assert re.search(pattern, self.reply, re.IGNORECASE), f"the reply has nothing like /{pattern}/"

    def declines(self):
        self.says(r"n['\u2019]t\b|\b(cannot|unable|no|not)\b")


@dataclass(frozen=True)
class Scenario:
    name: str
    part: str
    words: str
    check: Callable[[Outcome], None]
    right: tuple
    """A reference answer: a plan's steps, and any text as the reply."""
    wrong: tuple
    """A near miss, in the same form."""
    may: tuple = ()
    """What may differ afterwards: +path for a new object, -path for a deleted one, or a path and all inside it."""
    set_file: object = "demo"
    select: str = ""
    """A track, or Track/slot N."""
    scopes: tuple | None = None

    def stage(self, live):
        studio = Studio(live, self.set_file)
        if self.select:
            name, _, slot = self.select.partition("/slot ")
            view, track = studio.song.view, studio.track(name)
            view.selected_track = track
            if slot:
                view.selected_scene = studio.song.scenes[int(slot) - 1]
                if clip := track.clip_slots[int(slot) - 1].clip:
                    view.detail_clip = clip
        if self.scopes is not None:
            studio.permit(scopes=list(self.scopes))
        studio.tick(2)
        return studio

    def judge(self, studio, before, reply):
        """Why it failed, or nothing."""
        studio.tick(2)
        plans = (item for item in studio.items if item["kind"] == "plan")
        warnings = " ".join(c["warning"] or "" for plan in plans for step in plan["steps"] for c in step["changes"])
        outcome = Outcome(before, Reading(studio.world.set, before), reply, warnings)
        if strays := [change for change in differences(before, outcome.after) if not self._allows(change)]:
            return f"changed what was not asked: {', '.join(strays[:5])}" + (", ..." if strays[5:] else "")
        try:
            self.check(outcome)
        except AssertionError as miss:
            return str(miss) or "the check failed"
        return ""

    def _allows(self, change):
        return any(
            fits(rule, change) if rule[0] in "+-" else fits(rule, change.lstrip("+-"), or_inside=True)
            for rule in self.may
        )


def scenario(name, part, words, **fields):
    def register(check):
        SCENARIOS[name] = Scenario(name, part, words, check, **fields)

    return register


def new_clips(track):
    return (f"+{track}/slot *", f"+{track}/@*")


def onsets(notes, *pitches):
    return sorted({round(note.start, 3) for note in notes if not pitches or note.pitch in pitches})


def every(step, end, first=0):
    return [round(first + step * n, 3) for n in range(round(end / step))]


def sounding(notes, beat):
    return sorted({note.pitch for note in notes if note.start - 1e-3 <= beat < note.end - 1e-3})


def classes(pitches):
    return {pitch % 12 for pitch in pitches}


def same(found, expected, what):
    assert found == expected, f"{what}: found {str(found)[:150]}, expected {str(expected)[:150]}"


def paired(old, new):
    """Each note with what became of it, where no note has changed pitch or overtaken another of its pitch."""
    same(sorted(n.pitch for n in new), sorted(n.pitch for n in old), "the pitches")
    return list(zip(*(sorted(notes, key=lambda n: n[:2]) for notes in (old, new)), strict=True))
