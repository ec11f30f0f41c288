"""A plan as the window's card, and as words for the model and the user."""

from dataclasses import asdict

from ...edits.change import Change, Outcome
from ...edits.plan import Plan, State
from ...liveset.names import count
from ...models.messages import Json

MOST_LINES = 40
QUOTED = 4
"""Changes up to which the closing reply names each one."""


def card(plan: Plan, revert_note: str = "") -> Json:
    applied = plan.state is State.APPLIED
    return {
        "title": plan.title,
        "state": plan.state,
        "message": plan.message,
        "can_revert": applied and not revert_note,
        "revert_note": revert_note if applied else "",
        "offers": offered(plan),
        "steps": [
            {"needs": step.needs, "skipped": step.skipped, "changes": [_change(change) for change in step.changes]}
            for step in plan.steps
        ],
    }


def offered(plan: Plan) -> list[Json]:
    return [asdict(offers) for offers in plan.offers.values()] if plan.state is State.APPLIED else []


def _change(change: Change) -> Json:
    return {
        "text": change.text,
        "before": change.before,
        "after": change.after,
        "warning": change.warning,
        "overwrites": change.overwrites,
        "irreversible": change.irreversible,
        "result": change.outcome and {"state": change.outcome, "text": change.result},
        "roll": change.roll and vars(change.roll),
        "timeline": change.timeline and vars(change.timeline) | {"rows": [vars(row) for row in change.timeline.rows]},
        "curve": change.curve and vars(change.curve),
    }


def account(plan: Plan) -> str:
    """What became of the plan, for the model."""
    if plan.state is not State.APPLIED:
        return plan.message
    lines = [change.sentence for change in plan.changes]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"...and {len(lines) - MOST_LINES} more. {_tally(plan)}"]
    skipped = [str(number) for number, step in enumerate(plan.steps, 1) if step.skipped]
    unticked = [f"The user unticked step {', '.join(skipped)}. Leave that undone."] if skipped else []
    return "\n".join(["Applied, and read back:", *lines, *_warnings(plan), *unticked])


def as_intended(plan: Plan) -> bool:
    """Whether a reply that was written beforehand can still be true."""
    whole = plan.state is State.APPLIED and not any(step.skipped for step in plan.steps)
    return whole and all(any(change.outcome is Outcome.APPLIED for change in step.changes) for step in plan.steps)


def closing(plan: Plan, reply: str) -> str:
    """The end of a turn that needs no further request: the model's words, then what Live holds, as Markdown."""
    facts = [change.sentence for change in plan.changes] if len(plan.changes) <= QUOTED else [_tally(plan)]
    lines = [f"- {escaped(line)}" for line in facts + _warnings(plan)]
    return f"{reply.strip()}\n\n" + "\n".join(lines)


def _tally(plan: Plan) -> str:
    applied = sum(change.outcome is Outcome.APPLIED for change in plan.changes)
    idle = len(plan.changes) - applied
    return f"{count(applied, 'change')} read back from Live" + (f", and {idle} already so." if idle else ".")


def _warnings(plan: Plan) -> list[str]:
    warned = {change.warning: change for change in plan.changes if change.warning and change.outcome is Outcome.APPLIED}
    return [f"{change.text}: {warning}" for warning, change in list(warned.items())[:QUOTED]]


def escaped(text: str) -> str:
    """Names from the Set stay text."""
    return "".join(f"\\{letter}" if letter in "\\`*_[]<>~&" else letter for letter in text)
