"""Finding room in Session View."""

from ..liveset.names import address, title
from ..liveset.nodes import Kind, Node, SetError
from .change import Change, Journal
from .draft import Draft
from .permissions import Risk, Scope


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


def free_slot(draft: Draft, owner: Node) -> tuple[Node, list[Change]]:
    """The slot itself if it is empty, or a track's first empty one, in a new scene if it has none."""
    if owner.kind is Kind.SLOT:
        if owner.clip:
            raise SetError(f"{title(owner.clip)} is in the way. Choose an empty slot, or delete that clip first.")
        return owner, []
    if slot := next((slot for slot in owner.slots if not slot.clip), None):
        return slot, []
    made = add_scene(draft)
    return owner.slot(made.target), [made]
