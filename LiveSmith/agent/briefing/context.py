"""What a request says about the Set: everything the first time, and after that only what has changed."""

from typing import Any

from ...edits.editor import Editor, editor_of
from ...edits.permissions import ALL_SCOPES, Permissions
from ...liveset.describe import clip_lines, selection_line
from ...liveset.names import address
from ...liveset.nodes import Kind, Node, SetError, asking_live, read_set
from ...liveset.outline import BUDGET, outline
from ...liveset.selection import selected
from ..conversation import Conversation
from ..fence import fenced
from .pins import Pin, Pins

SELECTED_NOTES = 256
RECHECKED = 3
"""The latest plans that are looked at again before the next request."""
SMALL_SHARE = 4
"""A small model gets one part in so many of the room for the outline, and of the displayed clip's notes."""


async def describe_set(conversation: Conversation, small: bool) -> dict[str, str]:
    """As this conversation sees it, with its pin and its scopes."""
    shop = conversation.shop
    return await survey(shop.part(editor_of).song, conversation.permissions, small, shop.part(Pins).of(conversation))


async def survey(
    live_song: Any, permissions: Permissions, small: bool = False, pin: Pin | None = None
) -> dict[str, str]:
    song, share = read_set(live_song), SMALL_SHARE if small else 1
    lines: dict[str, str] = {}
    try:
        with asking_live():
            lines |= await outline(song, BUDGET // share)
            focus = pin.node(song) if pin else selected(song, "clip")
            lines["selection"] = _pin_line(pin, focus) if pin else selection_line(song)
            if focus and focus.kind is Kind.CLIP:
                lines["the displayed clip"] = "\n".join(await clip_lines(focus, most=SELECTED_NOTES // share))
    except SetError as error:
        lines["the fault"] = f"The rest of the Set could not be read. {error}"
    if permissions.scopes != ALL_SCOPES:
        lines["the limit on edits"] = f"The user allows edits to: {', '.join(sorted(permissions.scopes)) or 'nothing'}"
    return lines


def _pin_line(pin: Pin, node: Node | None) -> str:
    if node:
        return f'Pinned by the user, and what "this" means: {pin.kind} {address(node)}'
    return f'The pinned {pin.kind} "{pin.name}" is unavailable. Ask before taking another for it, even of that name.'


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
        about, lines = "", list(now.values())
    else:
        about, lines = "changes", changed + ([f"Gone: {', '.join(gone)}"] if gone else [])
    lines += remarks
    return fenced("set", "\n".join(lines), about) + "\n" if lines else ""
