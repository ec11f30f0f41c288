"""`set`."""

from dataclasses import dataclass

from ...host.tasks import breathe
from ...liveset.names import address, fold
from ...liveset.nodes import Kind, Node, SetError
from ..action import action
from ..arguments import Values
from ..change import Change
from ..devices.rehearsal import expect
from ..devices.signal import is_simpler
from ..draft import Draft
from ..limits import advice
from ..permissions import ALL_SCOPES, Risk
from ..properties import PROPERTIES, set_values


@action(
    "set",
    'properties as further keys, in display units: "volume":"-6 dB" or "down 3 dB", "pan":"20L", "send A":"-12 dB", '
    '"mute":true, "name", "color", an audio clip\'s "pitch" and "gain", "input", "output", '
    'a Compressor\'s "sidechain":"Kick", '
    'song\'s "tempo", "meter", "scale", "loop":"9-17", or a device\'s parameters by name.',
    scopes=ALL_SCOPES,
    risk=Risk.PROTECTED,
    details='A signed value such as "+3 dB" is absolute; "up 3 dB" and "down 10%" are relative. '
    'A parameter also takes the name of a choice, "min", "max" or "default".',
    reshapes=False,
)
@dataclass(frozen=True)
class Set:
    at: list[str]
    values: Values

    async def plan(self, draft: Draft) -> list[Change]:
        if not self.values:
            raise SetError('Give at least one property, such as "volume": "-6 dB".')
        changes = []
        for node in draft.targets(self.at):
            for key in self.values:
                _redirect(node, fold(key))
            expect(node, self.values)
            changes += await set_values(node, self.values)
            await breathe()
        return changes


def _redirect(node: Node, key: str) -> None:
    """For what sounds like a property, but is another action or is not open to scripts."""
    if key == "sample" and (node.kind is Kind.PAD or (node.kind is Kind.DEVICE and is_simpler(node))):
        raise SetError(f'Load a sample with add_device, at "{address(node)}" and with the sample as its name.')
    if node.kind is Kind.TRACK and key not in PROPERTIES[node.kind] and (way := advice(key)):
        raise SetError(way)
