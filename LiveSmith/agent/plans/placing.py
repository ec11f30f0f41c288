"""Add to Live for audio: the user's choices become a plan, with the usual preview and approval."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ...liveset.nodes import asking_live
from ...models.messages import Json
from ...store.names import stem_of
from ..library.materials import material
from ..toolbox import Caller
from .approval import carry_out
from .sources import with_sources


class Form(StrEnum):
    ARRANGEMENT = auto()
    SESSION = auto()
    SIMPLER = auto()
    PAD = auto()


@dataclass(frozen=True)
class Placement:
    form: Form
    at: str = ""
    """The address of a track, a take lane or a pad. With none it goes on a new track."""
    start: str = "1"


async def place_audio(caller: Caller, ref: str, placement: Placement) -> None:
    found = await material(caller.conversation, ref, "audio", caller.by_user)
    name = stem_of(found.name)[:120]
    with asking_live():
        # By its place, since another track may have its name.
        new = f"track #{len(caller.song().children('tracks')) + 1}"
        steps = await with_sources(caller, _steps(found.ref, name, placement, new))
        plan = await caller.editor.propose(f"Add {name} to Live", steps, caller.conversation.permissions)
    await carry_out(caller, plan)


def _steps(ref: str, name: str, placement: Placement, new: str) -> list[Json]:
    form, at = placement.form, placement.at
    track: Json = {"do": "add_track", "name": name}
    if form in (Form.ARRANGEMENT, Form.SESSION):
        place = f"{at or new}/@{placement.start}" if form is Form.ARRANGEMENT else at or new
        steps = [track | {"kind": "audio"}, {"do": "add_clip", "at": place, "file": ref}]
    elif form is Form.PAD:
        steps = [track | {"instrument": "Drum Rack"}, {"do": "add_device", "at": at or f"{new}/C1", "name": ref}]
    else:
        steps = [track, {"do": "add_device", "at": at or new, "name": ref}]
    return steps[1:] if at else steps
