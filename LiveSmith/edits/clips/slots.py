"""Finding room in Session View, and what is known of a clip's copy before it exists."""

import contextlib
from collections.abc import Iterator
from typing import Any

from ...liveset.names import address, title
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ..change import Change, Journal
from ..draft import Draft
from ..permissions import Risk, Scope
from ..tracks import track_of
from .shapes import OPEN_ENDED, UNMEASURED, forget_shape, shape_of


def delete_scene(scene: Node) -> None:
    scene.root.live.delete_scene(scene.live_index)


def add_scene(draft: Draft, after: Node | None = None) -> Change:
    song = draft.song
    scene = draft.create(song, "scenes", after.siblings.index(after) + 1 if after else None, name="", is_empty=True)

    async def run(journal: Journal) -> None:
        index = after.live_index + 1 if after else len(song.live.scenes)
        song.live.create_scene(index)
        journal.created(scene, song.live.scenes[index], lambda: delete_scene(scene))

    return Change(scene, f"New {address(scene)}", frozenset({Scope.STRUCTURE}), Risk.LOW, run, creates=True)


def free_slot(draft: Draft, owner: Node, below: Node | None = None) -> tuple[Node, list[Change]]:
    """The slot itself if it is empty, or a track's first empty one, in a new scene if it has none."""
    if owner.kind is Kind.SLOT:
        if owner.clip:
            raise SetError(f"{title(owner.clip)} is in the way. Choose an empty slot, or delete that clip first.")
        return owner, []
    slots = owner.slots
    if slot := next((slot for slot in slots[slots.index(below) if below else 0 :] if not slot.clip), None):
        return slot, []
    made = add_scene(draft)
    return owner.slot(made.target), [made]


def require_empty(slot: Node) -> None:
    """Live's copy into a slot overwrites without a word."""
    if slot.live.has_clip:
        raise SetError("Another clip has come to lie there.")


@contextlib.contextmanager
def scratch_slot(track: Node) -> Iterator[Any]:
    """An empty slot to work in, which is left as it was found."""
    song = track.root.live
    rows = len(song.scenes)
    slot = next((slot for slot in track.live.clip_slots if not slot.has_clip), None)
    if slot is None:
        song.create_scene(-1)
        slot = track.live.clip_slots[rows]

    def tidy() -> None:
        if len(song.scenes) > rows:
            song.delete_scene(rows)
        elif slot.has_clip:
            slot.delete_clip()

    try:
        yield slot
    finally:
        try:
            tidy()
        except RuntimeError:
            tidy()  # No inverse covers what is temporary, so it gets a second try.
            raise


def has_envelopes(clip: Node) -> bool:
    return bool(clip.planned.get("has_envelopes") or (clip.exists and clip.live.has_envelopes))


def realise(copy: Node, live: Any) -> None:
    copy.live = live
    if UNMEASURED in copy.planned:
        forget_shape(copy)


def likeness(clip: Node) -> dict[str, Any]:
    """The planned values of a copy, so that later steps can be previewed on it."""
    midi = track_of(clip).role is Role.MIDI
    known = {key: value for key, value in clip.planned.items() if key not in ("start_time", "end_time", OPEN_ENDED)}
    known |= {"name": clip.name, "is_midi_clip": midi, "has_envelopes": has_envelopes(clip)}
    if clip.exists:
        known["original"] = clip.live
    with contextlib.suppress(NotYet):
        known |= shape_of(clip).planned | ({} if midi else {"warping": clip.get("warping")})
    return known
