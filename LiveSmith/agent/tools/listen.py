"""`listen`: offered only to a model that is verified to take audio, so it costs the others nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...liveset.names import listing
from ...models.messages import ModelError
from ...workshop import Refusal
from ..conversation import Conversation
from ..toolbox import Answer, Caller, Entry, tool_source


@dataclass(frozen=True)
class Listen:
    at: list[str] = field(default_factory=list)
    bars: str = ""
    record: bool = False

    @property
    def activity(self) -> str:
        return f"Listen to {listing(self.at, 3) if self.at else 'the selection'}"

    async def run(self, caller: Caller) -> Answer:
        if caller.by_user:
            raise Refusal("Only the model can listen. Ask it to in the chat.")
        listening = await caller.shop.load("..audio.listening", __package__)
        answer: Answer = await listening.listen(caller, self.at, self.bars, self.record)
        return answer


_ENTRY = Entry.of(
    Listen,
    "listen",
    "Hear up to two sounds. This uploads the user's audio: use it only when their request needs your ears, and keep it "
    "short. at: audio clips, Vox/@9-17, f1, a1.v2@0:30-1:00, or Main or another track, which is first recorded. "
    "record: hear an audio track with its devices.",
    listed=False,
)


@tool_source
def _for_a_model_that_hears(conversation: Conversation) -> Iterable[Entry]:
    try:
        return [_ENTRY] if conversation.profile.accepts("audio") else []
    except ModelError:
        return []
