"""`record`: the real mix, or what a track puts out, kept as an artifact and measured in the same call."""

from dataclasses import dataclass, field

from ...edits.actions.record import RECORD
from ..toolbox import Answer, Caller, tool


@tool(
    RECORD,
    "Record what Main (the mix; the default) or tracks put out, and measure it. The user approves; it takes real time. "
    "bars: 9-17; by default what is launched, looped or arranged. reference: audio to compare with.",
    read_only=False,
    listed=False,
)
@dataclass(frozen=True)
class RecordOutput:
    at: list[str] = field(default_factory=list)
    bars: str = ""
    reference: str = ""
    activity = ""

    async def run(self, caller: Caller) -> Answer:
        measuring = await caller.shop.load("..audio.measuring", __package__)
        answer: Answer = await measuring.record_and_measure(caller, self.at, self.bars, self.reference)
        return answer
