"""Trying an instrument's settings before it replaces another, which could not be brought back if they were wrong."""

from collections.abc import Mapping

from ...liveset.catalogue import Item
from ...liveset.nodes import Kind, Node, Role, read_set
from ..arguments import Value
from ..change import Journal
from ..properties import set_values
from ..tracks import passing_track, track_of
from .loading import Installation
from .signal import Spot

_EXPECTED = "expected"


def expect(node: Node, values: Mapping[str, Value]) -> None:
    """Note what the plan will set on a device that has yet to be loaded, and so to name its parameters."""
    if values and node.kind is Kind.DEVICE and not node.exists:
        node.planned.setdefault(_EXPECTED, []).append(values)


async def rehearse(journal: Journal, item: Item, device: Node) -> None:
    """Load the item on a spare track, and plan the expected settings there. Raises what they would."""
    if _EXPECTED not in device.planned:
        return
    song, stage = device.root.live, read_set(device.root.live)
    # The spare track goes by the real one's name, so that an error gives an address that is of use.
    stage.start_empty("tracks")
    track = stage.sketch("tracks", name=track_of(device).name, role=Role.MIDI)
    track.made_by = device.made_by
    track.start_empty("devices")
    trial, own = track.sketch("devices", name=item.name), Journal()
    with passing_track(journal, song, lambda: song.create_midi_track(-1)) as track.live:
        try:
            await Installation(own, item, trial, Spot(track), None).run()
        finally:
            journal.losses += own.losses
        for values in device.planned[_EXPECTED]:
            await set_values(trial, values)
