"""What each object is called: the one short address by which a model, a preview and an error refer to it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..music.notes import pitch_name
from ..music.time import format_position
from .nodes import Kind, Node, Role

RESERVED = re.compile(r"song|main|\*|(scene|slot|lane) ?\d+|(scene|slot|lane|locator|return|selected) .+|@.*|.*#\d+|")
"""Names that would read as another form of address, so they always get a number."""


def fold(name: str) -> str:
    return " ".join(name.casefold().split())


def tidy(name: str) -> str:
    return " ".join(name.split())


def bar(node: Node, beats: float) -> str:
    """A position in the song, with the beat left out on a downbeat."""
    return format_position(beats, node.root.meter).removesuffix("|1")


def labels(nodes: Sequence[Node]) -> list[str]:
    """The names of these siblings, with #1, #2 on those that share one."""
    folded = [fold(node.name) for node in nodes]
    total, seen = Counter(folded), Counter[str]()
    result = []
    for node, name in zip(nodes, folded, strict=True):
        seen[name] += 1
        if node.kind is Kind.TRACK and node.role is Role.MAIN:
            result.append("Main")
        elif total[name] > 1 or RESERVED.fullmatch(name):
            result.append(f"{tidy(node.name)}#{seen[name]}")
        else:
            result.append(tidy(node.name))
    return result


def track_labels(song: Node) -> dict[Node, str]:
    return dict(zip(song.all_tracks, labels(song.all_tracks), strict=True))


def label(node: Node) -> str:
    """The last part of its address."""
    match node.kind:
        case Kind.SONG:
            return "song"
        case Kind.SCENE | Kind.LANE | Kind.SLOT:
            # One that a later step of the plan removes has no number left.
            return f"{node.kind} {node.siblings.index(node) + 1}" if node in node.siblings else str(node.kind)
        case Kind.LOCATOR:
            return f"locator @{bar(node, node.get('time'))}"
        case Kind.CLIP:
            return f"@{bar(node, node.get('start_time'))}"
        case Kind.PAD if not node.children("chains"):
            return pitch_name(node.get("note"))
        case Kind.PARAMETER if node.collection == "mixer":
            return node.name
        case Kind.TRACK:
            peers = node.all_tracks
        case Kind.PARAMETER:
            peers = node.siblings
        case _:
            peers = node.parent.inside if node.parent else []
    return labels(peers)[peers.index(node)] if node in peers else tidy(node.name)


def address(node: Node) -> str:
    steps = [each for each in node.lineage if each.kind is not Kind.SONG and not _implied(each)]
    return "/".join(label(each) for each in reversed(steps)) or "song"


def title(node: Node) -> str:
    """The address, and the name too where the address does not show it."""
    unnamed = node.kind in (Kind.CLIP, Kind.SCENE, Kind.LANE, Kind.LOCATOR) and node.name
    return f'{address(node)} "{tidy(node.name)}"' if unnamed else address(node)


def listing(names: Iterable[str], most: int = 24) -> str:
    all_names = list(names)
    more = f" and {len(all_names) - most} more" if len(all_names) > most else ""
    return (", ".join(all_names[:most]) or "none") + more


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _implied(node: Node) -> bool:
    """A slot's clip and a pad's only chain share the address of what holds them."""
    in_pad = node.parent is not None and node.parent.kind is Kind.PAD
    return node.collection == "clip" or (in_pad and len(node.siblings) == 1)
