"""`show`: bring a part of the Set before the user's eyes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import Live

from ...liveset.names import title
from ...liveset.nodes import Kind, Node, SetError
from ...liveset.outline import groups, is_recording
from ..action import action
from ..change import Change, Journal, confirm
from ..draft import Draft
from ..permissions import Risk

Setting = tuple[Any, str, Any]
"""One of Live's objects, a property of it, and the value that it should have."""

_DOCUMENTS = {"session": "Session", "arrangement": "Arranger"}
_DETAILS = {Kind.CLIP: "Detail/Clip"} | dict.fromkeys((Kind.DEVICE, Kind.CHAIN, Kind.PAD), "Detail/DeviceChain")
_HOMES = {
    "slots": "session",
    "clip": "session",
    "scenes": "session",
    "arrangement": "arrangement",
    "lanes": "arrangement",
}
_PADS_IN_ROW = _ROWS_SHOWN = 4
_LAST_TOP_ROW = 28


def _settings(node: Node) -> Iterator[Setting]:
    """What reveals the node, once all that holds it has been revealed."""
    view = node.root.live.view
    match node.kind:
        case Kind.TRACK:
            for group in groups(node.live) if node.collection == "tracks" else ():
                yield group, "fold_state", False
            yield view, "selected_track", node.live
        case Kind.SCENE:
            yield view, "selected_scene", node.live
        case Kind.SLOT:
            yield view, "highlighted_clip_slot", node.live
        case Kind.CLIP:
            yield view, "detail_clip", node.live
        case Kind.DEVICE:
            yield node.live.view, "is_collapsed", False
        case Kind.PAD | Kind.CHAIN:
            rack = next(each for each in node.lineage if each.kind is Kind.DEVICE).live.view
            if node.kind is Kind.CHAIN:
                yield from ((rack, "selected_chain", node.live), (rack, "is_showing_chain_devices", True))
                return
            row = node.live.note // _PADS_IN_ROW
            if not 0 <= row - rack.drum_pads_scroll_position < _ROWS_SHOWN:
                yield rack, "drum_pads_scroll_position", min(row, _LAST_TOP_ROW)
            yield rack, "selected_drum_pad", node.live


def _refuse_while_recording(song: Node) -> None:
    if is_recording(song.live):
        raise SetError("Live is recording, and a new selection could change what is recorded. Stop recording first.")


async def _reveal(journal: Journal, node: Node, panes: list[str]) -> None:
    _refuse_while_recording(node.root)
    window = Live.Application.get_application().view
    settings = [setting for each in reversed(list(node.lineage)) for setting in _settings(each)]
    device = next((each.live for each in node.lineage if each.kind is Kind.DEVICE), None)

    def shown() -> bool:
        chosen = device is None or (node.track is not None and node.track.live.view.selected_device == device)
        placed = all(getattr(owner, name) == value for owner, name, value in settings)
        return chosen and placed and all(window.is_view_visible(pane) for pane in panes)

    if shown():
        return
    journal.acted = True
    for pane in panes:
        window.show_view(pane)
    for owner, name, value in settings:
        if getattr(owner, name) != value:
            setattr(owner, name, value)
    if device is not None:
        node.root.live.view.select_device(device)
    await confirm(shown, "Live did not show it.")


@action(
    "show",
    "selects and reveals a track, clip, slot or device in Live.",
    scopes=(),
    risk=Risk.VIEW,
    details="It unfolds the groups and racks on the way. It cannot scroll the Arrangement or open a plug-in's window.",
    reshapes=False,
)
@dataclass(frozen=True)
class Show:
    at: str = ""
    view: Literal["session", "arrangement"] | None = None

    async def plan(self, draft: Draft) -> list[Change]:
        _refuse_while_recording(draft.song)
        node = draft.find(self.at or "song", *(kind for kind in Kind if kind is not Kind.LOCATOR))
        if node.kind is Kind.SLOT:
            node = node.clip or node
        elif node.kind is Kind.PARAMETER and node.parent:
            node = node.parent
        view = _HOMES.get(node.collection, self.view)
        if self.view and self.view != view:
            raise SetError(f"{title(node)} is not in {self.view.title()} View. Leave out `view`.")
        if node.kind is Kind.SONG and not view:
            raise SetError("Say what to show: `at`, or a `view`.")
        panes = [_DOCUMENTS[view]] if view else []
        panes += ["Detail", _DETAILS[node.kind]] if node.kind in _DETAILS else []
        text = f"Show {f'{view} view'.title() if node.kind is Kind.SONG else title(node)}"

        async def run(journal: Journal) -> str:
            await _reveal(journal, node, panes)
            return "in view"

        return [Change(node, text, frozenset(), Risk.VIEW, run, navigates=True)]
