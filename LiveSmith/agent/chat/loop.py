"""The agent loop: ask the model, run its calls, and go on for as long as that leads somewhere."""

from collections.abc import Callable

from ...models.messages import AssistantMessage, Stop, TextDelta, ToolResult, ToolResults
from ...models.profile import Profile
from .. import toolbox
from ..toolbox import Answer, Caller
from .asking import ask
from .narration import Narration

PATIENCE = 4
"""Rounds in a row that may bring only errors or answers that the model has had before."""
_ENDINGS = {
    Stop.LENGTH: "The model reached its output limit before it had finished. Ask for less at a time.",
    Stop.REFUSED: "The model declined to answer.",
}


class Stalled(Exception):
    """The request ended without a usable reply. The message is for the user."""


async def converse(caller: Caller, profile: Profile, narration: Narration, steered: Callable[[], bool]) -> None:
    """Returns early, between two steps, if the user has `steered`."""
    conversation = caller.conversation
    seen: set[str] = set()
    idle = 0
    while True:
        try:
            reply = await ask(conversation, profile, narration.hear)
        finally:
            await narration.finish()
        if reply.warning:
            conversation.notify(reply.warning)
        if reply.text or reply.calls:
            conversation.append(reply)
        if not reply.calls:
            if reply.stop in _ENDINGS or not reply.text.strip():
                raise Stalled(_ENDINGS.get(reply.stop, "The model gave an empty reply."))
            return
        answers = await _run_calls(caller, reply, steered)
        last = answers[-1]
        if last.closing == "" or (last.closing and not any(answer.is_error for answer in answers)):
            if last.closing:
                narration.hear(TextDelta(last.closing))
                await narration.finish()
            return
        if steered():
            return
        fresh = {answer.text for answer in answers if not answer.is_error} - seen
        seen |= fresh
        idle = 0 if fresh else idle + 1
        if idle >= PATIENCE:
            cause = f" Its last call failed: {last.text}" if last.is_error else ""
            raise Stalled(f"Stopped, because the model got no further in {PATIENCE} tries.{cause}")
        await conversation.save()


async def _run_calls(caller: Caller, reply: AssistantMessage, steered: Callable[[], bool]) -> list[Answer]:
    """Every call gets a result in the history, whatever happens. After a plan that fails, no other plan runs."""
    answers: list[Answer] = []
    halted: Answer | None = None
    try:
        for call in reply.calls:
            entry = toolbox.entries(caller.conversation).get(call.name)
            writes = entry is None or not entry.read_only
            if writes and steered():
                answers.append(Answer("Not run, because the user has written again. Read that first.", True))
                continue
            if halted and (writes or halted.closing == ""):
                answers.append(Answer("Not run, because the plan before it was not applied.", True, halted.closing))
                continue
            answers.append(await toolbox.call(caller, call.name, call.arguments))
            if writes and answers[-1].is_error:
                halted = answers[-1]
    finally:
        stopped = Answer("Interrupted. Look at the Set before you assume anything.", is_error=True)
        padded = answers + [stopped] * (len(reply.calls) - len(answers))
        results = (
            ToolResult(call.id, a.text, a.is_error, a.media) for call, a in zip(reply.calls, padded, strict=True)
        )
        caller.conversation.append(ToolResults(tuple(results)))
    return answers
