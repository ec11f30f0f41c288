"""`guide`: the references that are too long or too rarely needed to be in every request."""

from dataclasses import dataclass

from ...edits.action import ACTIONS, Definition
from ...edits.limits import LIMITS
from ...edits.properties import property_names
from ...liveset.nodes import Kind, SetError
from ...music import notation, transforms
from ..briefing.workflows import WORKFLOWS
from ..toolbox import Answer, Caller, entries, tool
from . import analyze


def topics() -> dict[str, str]:
    groups: dict[str, list[Definition]] = {}
    for definition in ACTIONS.values():
        groups.setdefault(definition.name, []).append(definition)
        if definition.topic and definition.topic != definition.name:
            groups.setdefault(definition.topic, []).append(definition)
    found = {name: "\n".join(f"{d.line} {d.details}".strip() for d in group) for name, group in groups.items()}
    properties = (f"{kind}: {', '.join(names)}" for kind in Kind if (names := property_names(kind)))
    found["set"] += "\n" + "\n".join(properties)
    found["edit_notes"] += "\n" + transforms.GUIDE
    found["takes"] += "\nStep by step, in guide: inspect-recorded-takes, audition-recorded-takes."
    found["trials"] += "\nStep by step, in guide: explore-selected-instrument."
    found |= {name: workflow.text for name, workflow in WORKFLOWS.items()}
    return found | {"analyze": analyze.GUIDE, "notation": notation.GUIDE, "limits": LIMITS}


@tool("guide", "Full reference for actions, by name, or for: analyze, notation, limits.")
@dataclass(frozen=True)
class Guide:
    topics: list[str]

    @property
    def activity(self) -> str:
        return f"Read the guide to {', '.join(self.topics)}"

    async def run(self, caller: Caller) -> Answer:
        known = topics() | {name: each.guide for name, each in entries(caller.conversation).items() if each.guide}
        asked = [topic.strip().lower() for topic in self.topics]
        if not asked or not known.keys() >= set(asked):
            raise SetError(f"The topics are: {', '.join(known)}.")
        return Answer("\n\n".join(known[topic] for topic in dict.fromkeys(asked)))
