"""`suggest_brief`: the model offers a creative brief, which only the user can save."""

from dataclasses import dataclass

from ...workshop import Refusal
from ..briefing.writings import revision, tidy
from ..toolbox import Answer, Caller, tool


@tool(
    "suggest_brief",
    "Offer a whole new creative brief for the user to save, when they state lasting aims for the song.",
    for_clients=False,
)
@dataclass(frozen=True)
class SuggestBrief:
    text: str

    @property
    def activity(self) -> str:
        return ""

    async def run(self, caller: Caller) -> Answer:
        text, saved = tidy(self.text), caller.conversation.record.heading.brief
        if not text:
            raise Refusal("Give the whole brief as text: style, references, sections, roles and what to preserve.")
        if text == saved:
            return Answer("That is the saved brief already.")
        caller.conversation.show("card", suggestion={"text": text, "base": revision(saved)})
        return Answer("Offered, not saved. If the user saves it, you will be sent it as <brief>.")
