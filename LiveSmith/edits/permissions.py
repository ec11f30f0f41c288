"""What a conversation may change, and when it asks first."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from ..liveset.nodes import Kind, Node, NotYet, Role


class Scope(StrEnum):
    MIDI = auto()
    AUDIO = auto()
    DEVICES = auto()
    MIXER = auto()
    STRUCTURE = auto()


class Risk(IntEnum):
    VIEW = auto()
    """Changes only what Live shows, so even Read only allows it."""
    LOW = auto()
    PROTECTED = auto()
    GRAVE = auto()
    """Asks in every mode."""


class Approval(StrEnum):
    MANUAL = auto()
    LOW_RISK = auto()
    EVERYTHING = auto()


ALL_SCOPES = frozenset(Scope)
_UNASKED = {Approval.MANUAL: 0, Approval.LOW_RISK: Risk.LOW, Approval.EVERYTHING: Risk.PROTECTED}


@dataclass(frozen=True)
class Permissions:
    scopes: frozenset[Scope] = ALL_SCOPES
    approval: Approval = Approval.MANUAL

    def asks(self, risk: Risk) -> bool:
        return risk > _UNASKED[self.approval]

    def objection(self, scopes: Iterable[Scope], risk: Risk) -> str:
        """Why a change is not allowed, or nothing."""
        if not self.scopes and risk is not Risk.VIEW:
            return "this conversation is Read only"
        missing = sorted(set(scopes) - self.scopes)
        names = " and ".join("MIDI" if scope is Scope.MIDI else scope.title() for scope in missing)
        return f"this conversation's Edit Scope leaves out {names}" if missing else ""


def scope_of(node: Node) -> Scope:
    """The scope in which the object itself is edited."""
    if node.kind in (Kind.CLIP, Kind.SLOT):
        return Scope.MIDI if node.track and node.track.role is Role.MIDI else Scope.AUDIO
    if node.collection == "mixer":
        return Scope.MIXER
    return Scope.DEVICES if node.kind in (Kind.DEVICE, Kind.CHAIN, Kind.PAD, Kind.PARAMETER) else Scope.STRUCTURE


def scopes_with_contents(node: Node) -> frozenset[Scope]:
    """Making, copying or deleting a container needs the scopes of all that it holds."""
    scopes = {scope_of(node)}
    if node.kind in (Kind.TRACK, Kind.CHAIN):
        scopes.add(Scope.MIXER)
    try:
        for each in contents(node):
            scopes |= scopes_with_contents(each)
    except NotYet:
        pass  # The step that creates it has answered for its contents.
    return frozenset(scopes)


def _belongs(track: Node, group: Node) -> bool:
    if "group" in track.planned:
        return track.planned["group"] is group
    return track.exists and group.exists and track.live.group_track == group.live


def members(group: Node) -> list[Node]:
    """The tracks in a group at any depth, in their order. Other tracks have none."""
    direct = [node for node in contents(group) if node.kind is Kind.TRACK] if group.role is Role.GROUP else []
    return [each for member in direct for each in (member, *members(member))]


def contents(node: Node) -> list[Node]:
    if node.kind is Kind.SCENE:
        tracks = node.root.children("tracks")
        return [clip for track in tracks if track.holds_clips for clip in track.slot(node).children("clip")]
    if node.kind is Kind.LANE:
        return node.children("arrangement")
    if node.kind is not Kind.TRACK:
        return node.inside
    if node.role is Role.GROUP:
        return node.inside + [each for each in node.siblings if _belongs(each, node)]
    return node.inside + (node.clips + node.children("lanes") if node.holds_clips else [])
