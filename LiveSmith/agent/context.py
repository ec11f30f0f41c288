"""What a request says about the Set: everything the first time, and after that only what has changed."""

from typing import Any

from ..edits.editor import Editor
from ..edits.permissions import ALL_SCOPES, Permissions
from ..liveset.describe import clip_lines, selection_line
from ..liveset.nodes import SetError, asking_live, read_set
from ..liveset.outline import BUDGET, outline
from ..liveset.selection import selected
from .conversation import Conversation

SELECTED_NOTES = 256
RECHECKED = 3
"""The latest plans that are looked at again before the next request."""
SMALL_SHARE = 4
"""A small model gets one part in so many of the room for the outline, and of the displayed clip's notes."""


async def survey(live_song: Any, permissions: Permissions, small: bool = False) -> dict[str, str]:
    song, share = read_set(live_song), SMALL_SHARE if small else 1
    lines: dict[str, str] = {}
    try:
        with asking_live():
            lines |= await outline(song, BUDGET // share)
            lines["selection"] = selection_line(song)
            if clip := selected(song, "clip"):
                lines["the displayed clip"] = "\n".join(await clip_lines(clip, most=SELECTED_NOTES // share))
    except SetError as error:
        lines["the fault"] = f"The rest of the Set could not be read. {error}"
    if permissions.scopes != ALL_SCOPES:
        lines["the limit on edits"] = f"The user allows edits to: {', '.join(sorted(permissions.scopes)) or 'nothing'}"
    return lines


async def catch_up(conversation: Conversation, editor: Editor, now: dict[str, str]) -> str:
    """The user's Undo can put the Set back to just what the model was last told, while it believes its plan."""
    told, remarks = conversation.told, []
    for plan in conversation.unconfirmed:
        if any(change.journal.losses for change in plan.changes):
            told = {}
        elif change := await editor.disturbed(plan):
            remarks.append(f"Changed or undone since your plan: {change.text}")
    return news(told, now, *remarks)


def news(told: dict[str, str], now: dict[str, str], *remarks: str) -> str:
    changed = [line for key, line in now.items() if told.get(key) != line]
    gone = [key for key in told if key not in now]
    reordered = [key for key in told if key in now] != [key for key in now if key in told]
    if not told or reordered or len(changed) + len(gone) > len(now) / 2:
        opening, lines = "<set>", list(now.values())
    else:
        opening, lines = "<set changes>", changed + ([f"Gone: {', '.join(gone)}"] if gone else [])
    lines += remarks
    body = "\n".join(lines).replace("</set", "< /set")
    return f"{opening}\n{body}\n</set>\n" if lines else ""
