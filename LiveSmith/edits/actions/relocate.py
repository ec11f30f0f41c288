"""`copy` and `move`."""

from dataclasses import dataclass, field

from ...liveset.nodes import SetError
from ..action import action
from ..arguments import Values
from ..change import Change
from ..draft import Draft
from ..permissions import ALL_SCOPES, Risk
from ..properties import set_values
from ..relocation import COPIERS, MOVERS, Destination


@action(
    "copy",
    "a clip to empty slots, or over what lies at Arrangement places (length: bars to fill), or with no to, "
    "a track, scene, clip or device beside itself. Further keys as for set.",
    scopes=ALL_SCOPES,
    risk=Risk.PROTECTED,
)
@dataclass(frozen=True)
class Copy:
    at: str
    to: list[str] = field(default_factory=list)
    length: str = ""
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        source, changes = draft.find(self.at), []
        if source.kind not in COPIERS:
            raise SetError(f"A {source.kind} cannot be copied. These can: {', '.join(COPIERS)}.")
        for to in self.to or [""]:
            made = await COPIERS[source.kind](draft, source, Destination(to, self.length))
            copy = next(change.target for change in reversed(made) if change.creates)
            changes += made + await set_values(copy, self.values)
        return changes


@action(
    "move",
    "a clip or locator to another place, or a device to another track, chain or place.",
    scopes=ALL_SCOPES,
    risk=Risk.PROTECTED,
)
@dataclass(frozen=True)
class Move:
    at: str
    to: str

    async def plan(self, draft: Draft) -> list[Change]:
        source = draft.find(self.at)
        if source.kind not in MOVERS:
            raise SetError(f"Live's API cannot move a {source.kind}. The user can drag it.")
        return await MOVERS[source.kind](draft, source, Destination(self.to))
