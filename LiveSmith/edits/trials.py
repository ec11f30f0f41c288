"""Temporary copies of a track, of which one at a time is heard in its place.

All that is known of a trial is stored on the copies, so it outlasts a restart and the original holds nothing of it.
"""

import itertools
import re
from dataclasses import asdict, dataclass
from typing import Any

from ..liveset.fingerprint import is_automated
from ..liveset.names import address, fold, tidy
from ..liveset.nodes import Kind, Node, SetError, alive, read_set
from ..liveset.outline import is_recording
from .change import Change, Journal, confirm
from .draft import Draft
from .offers import Offer, Offers
from .permissions import Risk, Scope
from .properties import SWITCH, assign
from .relocation import COPIERS, Destination
from .tracks import require_thawed

KEY = "live_smith.trial"
MOST_COPIES = 8


@dataclass(frozen=True)
class Tag:
    name: str
    """The copy's. Once the user renames it, it is theirs and is never discarded."""
    label: str
    original: str
    was_muted: bool
    is_take: bool


@dataclass(frozen=True)
class Trial:
    original: Node
    copies: dict[Node, Tag]

    @property
    def title(self) -> str:
        return f"Listen on {_plain_name(self.original)}"

    @property
    def was_muted(self) -> bool:
        return next((tag.was_muted for tag in self.copies.values()), is_on(self.original, "mute"))


def is_on(track: Node, switch: str) -> bool:
    """A track that the plan makes starts with its mute and solo off."""
    return bool(track.get(switch) if track.exists else track.planned.get(switch))


def _plain_name(track: Node) -> str:
    """Live renumbers a default name as tracks come and go."""
    return re.sub(r"^\d+[- ](?=.)", "", tidy(track.name))


def _tag(track: Node) -> Tag | None:
    stored: Any = track.planned.get(KEY) if KEY in track.planned or not track.exists else track.live.get_data(KEY, None)
    try:
        return Tag(**stored) if stored and stored["name"] == track.name else None
    except (TypeError, KeyError):
        return None


def trial_of(track: Node) -> Trial:
    """The one to which a track belongs, as its original or as a copy. It may have no copies."""
    if not track.holds_clips:
        raise SetError(f"{address(track)} is not a MIDI or audio track.")
    tracks = track.siblings
    tags = {each: tag for each in tracks if (tag := _tag(each))}
    originals = {}
    for copy, tag in tags.items():
        same = [each for each in tracks if each not in tags and _plain_name(each) == tag.original]
        above = [each for each in same if tracks.index(each) < tracks.index(copy)]
        originals[copy] = above[-1] if above else next(iter(same), None)
    original = originals.get(track, track)
    if original is None:
        raise SetError(
            f'{address(track)} is a copy of "{tags[track].original}", which has been renamed or deleted. '
            "Give it that name again, or delete the copies and unmute it."
        )
    return Trial(original, {copy: tag for copy, tag in tags.items() if originals[copy] is original})


def require_switchable(original: Node) -> None:
    if is_recording(original.root.live):
        raise SetError("Live is recording. Stop that first.")
    if is_on(original, "solo"):
        raise SetError(f'{address(original)} is soloed, which overrides muting. Set its "solo" to false first.')
    if original.exists and is_automated(original.live.mixer_device.track_activator):
        raise SetError(f"The mute of {address(original)} is automated, and switching would override that.")


async def add_copy(draft: Draft, original: Node, label: str, is_take: bool = False) -> Change:
    """A muted copy, straight after the original."""
    trial = trial_of(original)
    if trial.original is not original:
        raise SetError(f"{address(original)} is itself a temporary copy. Name {address(trial.original)}.")
    if len(trial.copies) >= MOST_COPIES:
        raise SetError(f"A track can have {MOST_COPIES} temporary copies. Compare fewer, or use end_trial first.")
    require_thawed(original)
    require_switchable(original)
    labels = itertools.chain([label], (f"{label} {number}" for number in itertools.count(2)))
    taken = {fold(track.name) for track in original.siblings}
    # Live would turn a # into the track's number.
    names = ((each, f"{_plain_name(original)} ({each})".replace("#", "♯")) for each in labels)
    label, name = next((each, name) for each, name in names if fold(name) not in taken)
    tag = asdict(Tag(name, label, _plain_name(original), trial.was_muted, is_take))
    [change] = await COPIERS[Kind.TRACK](draft, original, Destination(""))
    copy, duplicate = change.target, change.run
    copy.planned |= {"name": name, "mute": True, KEY: tag}

    async def run(journal: Journal) -> None:
        await duplicate(journal)
        live = copy.live
        live.mute, live.name = True, name
        live.set_data(KEY, tag)
        await confirm(lambda: live.mute and live.name == name, "Live did not mute and name the copy.")

    change.text, change.after, change.run = f"Muted temporary copy {name}", None, run
    change.offers = lambda: offers(original)
    return change


def set_mute(track: Node, muted: bool) -> Change:
    return assign(track, "mute", "mute", muted, SWITCH.show, scope=Scope.MIXER)


def hear(trial: Trial, chosen: Node) -> list[Change]:
    """The others go silent first, so that two never sound together."""
    require_switchable(trial.original)
    others = [track for track in (trial.original, *trial.copies) if track is not chosen and not is_on(track, "mute")]
    changes = [*(set_mute(track, True) for track in others), set_mute(chosen, False)]
    changes[-1].offers = lambda: offers(trial.original)
    return changes


def adopt(copy: Node, tag: Tag) -> Change:
    """It becomes a track like any other."""
    copy.planned[KEY] = None

    async def run(journal: Journal) -> None:
        copy.live.set_data(KEY, None)
        journal.undo(lambda: copy.live.set_data(KEY, asdict(tag)), lambda: copy.live.get_data(KEY, None))
        await confirm(lambda: not copy.live.get_data(KEY, None), "Live still marks it as temporary.")

    return Change(copy, f"Keep {address(copy)}", frozenset({Scope.STRUCTURE}), Risk.LOW, run)


def offers(original: Node) -> Offers | None:
    """As Live has the trial now."""
    if not alive(original.live):
        return None
    trial = trial_of(
        next(each for each in read_set(original.root.live).children("tracks") if each.live == original.live)
    )
    if not trial.copies:
        return Offers(trial.title, [])
    takes, home = all(tag.is_take for tag in trial.copies.values()), address(trial.original)
    labels = {trial.original: "Comp" if takes else "Original"} | {copy: tag.label for copy, tag in trial.copies.items()}
    buttons = [
        Offer(label, [{"do": "hear", "at": address(each)}], not each.get("mute")) for each, label in labels.items()
    ]
    heard = [copy for copy, tag in trial.copies.items() if not copy.get("mute") and not tag.is_take]
    buttons += [
        Offer(f"Keep {labels[copy]}", [{"do": "end_trial", "at": address(copy), "keep": True}]) for copy in heard
    ]
    buttons.append(Offer("Back to the comp" if takes else "Discard all", [{"do": "end_trial", "at": home}]))
    return Offers(trial.title, buttons)
