"""Names and colours."""

import contextlib
import re

from ...liveset.address import without_letter
from ...liveset.names import address, fold, tidy
from ...liveset.nodes import Kind, Node, Role, SetError, letter_at
from ..arguments import Value
from ..change import Change, Journal, confirm
from ..permissions import Risk, scope_of
from ..properties import prop

COLORS = {
    "red": 0xFF3636,
    "orange": 0xF66C03,
    "yellow": 0xFFF034,
    "lime": 0xBFFB00,
    "green": 0x3DC300,
    "teal": 0x00BFAF,
    "cyan": 0x19E9FF,
    "blue": 0x007DC0,
    "purple": 0x886CE4,
    "magenta": 0xFF39D4,
    "pink": 0xFF94A6,
    "brown": 0x99724B,
    "white": 0xFFFFFF,
    "grey": 0xA9A9A9,
    "gray": 0xA9A9A9,
    "black": 0x3C3C3C,
}


@prop("name", Kind.TRACK, Kind.SCENE, Kind.LOCATOR, Kind.LANE, Kind.CLIP, Kind.DEVICE, Kind.CHAIN)
def rename(node: Node, value: Value) -> list[Change]:
    is_track = node.kind is Kind.TRACK
    if is_track and node.role is Role.MAIN:
        raise SetError("Main cannot be renamed.")
    name, text, before = own_name(node, tidy(str(value))), f"{address(node)} name", node.name
    if not name and node.kind in (Kind.TRACK, Kind.DEVICE, Kind.CHAIN):
        raise SetError("A name cannot be empty.")
    node.planned["name"] = name

    async def run(journal: Journal) -> str:
        old = _steady_name(node)
        if own_name(node, node.live.name) != name:
            node.live.name = name
            journal.undo(lambda: _restore_name(node, old), lambda: _steady_name(node))
            await confirm(lambda: named(node, name), "Live did not take the name.")
        return str(node.live.name)

    scopes = frozenset({scope_of(node)})
    return [Change(node, text, scopes, Risk.LOW, run, before=before, after=name, warning=name_warning(node, name))]


def own_name(node: Node, name: str) -> str:
    """Live puts a return's letter before its name, and would do so again if the letter were written."""
    if node.collection != "returns":
        return name
    index = node.live_index if node.exists else node.siblings.index(node)
    return without_letter(name) if name[:2] in (f"{letter_at(index)}-", f"{letter_at(index)} ") else name


def named(node: Node, name: str) -> bool:
    return own_name(node, node.live.name) == name or bool(name_warning(node, name))


def name_warning(node: Node, name: str) -> str:
    return "Live shows # in a track's name as the track's number." if node.kind is Kind.TRACK and "#" in name else ""


def _steady_name(node: Node) -> str:
    """With # for a track's own number, which changes as other tracks come and go."""
    name = own_name(node, node.live.name)
    return re.sub(rf"^{node.live_index + 1}(?=[- ])", "#", name) if node.collection == "tracks" else name


def _restore_name(node: Node, name: str) -> None:
    """A name that Live made up goes on following the object's devices or sample only if it is left empty."""
    if node.kind in (Kind.TRACK, Kind.DEVICE, Kind.CHAIN):
        with contextlib.suppress(RuntimeError):
            node.live.name = ""
            if _steady_name(node) == name:
                return
    node.live.name = name


def keep_name(journal: Journal, track: Node) -> None:
    """Call before an instrument may arrive, since Live renames a track after it unless the user has named it."""
    if track.collection == "tracks":
        old = _steady_name(track)
        journal.undo(lambda: None if _steady_name(track) == old else _restore_name(track, old), lambda: None)


def parse_color(value: Value) -> int:
    word = fold(str(value)).removeprefix("#")
    if word not in COLORS and not re.fullmatch(r"[0-9a-f]{6}", word):
        raise SetError(f'"{value}" is not a colour. Use #rrggbb or one of: {", ".join(COLORS)}.')
    return COLORS[word] if word in COLORS else int(word, 16)


def _color_name(color: int) -> str:
    return next((name for name, rgb in COLORS.items() if rgb == color), f"#{color:06x}")


@prop("color", Kind.TRACK, Kind.SCENE, Kind.CLIP, Kind.CHAIN)
def recolor(node: Node, value: Value) -> list[Change]:
    color = parse_color(value)
    before = _color_name(node.get("color")) if node.exists else None
    node.planned["color"] = color

    async def run(journal: Journal) -> str:
        # Live snaps a colour to its palette, so only its index tells whether anything changed.
        old = node.live.color_index
        node.live.color = color
        if node.live.color_index != old:
            journal.undo(lambda: setattr(node.live, "color_index", old), lambda: node.live.color_index)
        return _color_name(node.live.color)

    scopes = frozenset({scope_of(node)})
    return [Change(node, f"{address(node)} color", scopes, Risk.LOW, run, before=before, after=_color_name(color))]
