"""The Set as a tree that is read lazily, and on which a plan can sketch what it is going to do.

A tree is made for one reading or one plan and then dropped, so what it remembers is never old.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from typing import Any

from ..music.time import Meter


class SetError(Exception):
    """What was asked cannot be done in this Set. The message says how to repair the request."""


class NotYet(Exception):
    """The answer lies inside an object that an earlier step of the plan has still to create."""

    def __init__(self, node: Node) -> None:
        self.node = node


class Kind(StrEnum):
    SONG = auto()
    SCENE = auto()
    LOCATOR = auto()
    TRACK = auto()
    SLOT = auto()
    LANE = auto()
    CLIP = auto()
    DEVICE = auto()
    CHAIN = auto()
    PAD = auto()
    PARAMETER = auto()


class Role(StrEnum):
    MIDI = auto()
    AUDIO = auto()
    GROUP = auto()
    RETURN = auto()
    MAIN = auto()


def alive(live: object) -> bool:
    """A deleted Live object equals None without being None."""
    return bool(live != None)  # noqa: E711


def is_gone(error: BaseException) -> bool:
    """Whether Live raised this for an object that has been deleted. Its class cannot be imported."""
    return type(error).__name__ == "ArgumentError"


class Vanished(SetError):
    def __init__(self) -> None:
        super().__init__("Something was deleted in Live while it was being read. Try again.")


@contextlib.contextmanager
def asking_live() -> Iterator[None]:
    """Turns Live's refusal to answer into a SetError. The user may delete anything between two ticks."""
    try:
        yield
    except RuntimeError as error:
        raise SetError(f"Live said: {error}") from error
    except TypeError as error:
        if not is_gone(error):
            raise
        raise Vanished from error


def _chains(name: str) -> Callable[[Any], Any]:
    return lambda live: getattr(live, name) if getattr(live, "can_have_chains", True) else ()


def _pads(live: Any) -> Any:
    return live.drum_pads if live.can_have_drum_pads and live.has_drum_pads else ()


_COLLECTIONS: dict[str, tuple[Kind, Callable[[Any], Any]]] = {
    "tracks": (Kind.TRACK, lambda live: live.tracks),
    "returns": (Kind.TRACK, lambda live: live.return_tracks),
    "main": (Kind.TRACK, lambda live: [live.master_track]),
    "scenes": (Kind.SCENE, lambda live: live.scenes),
    "locators": (Kind.LOCATOR, lambda live: sorted(live.cue_points, key=lambda cue: cue.time)),
    "clip": (Kind.CLIP, lambda live: [live.clip] if live.has_clip else ()),
    "arrangement": (Kind.CLIP, lambda live: live.arrangement_clips),
    "lanes": (Kind.LANE, lambda live: getattr(live, "take_lanes", ())),
    "devices": (Kind.DEVICE, lambda live: live.devices),
    "parameters": (Kind.PARAMETER, lambda live: live.parameters),
    "chains": (Kind.CHAIN, _chains("chains")),
    "return_chains": (Kind.CHAIN, _chains("return_chains")),
    "pads": (Kind.PAD, _pads),
}


class Node:
    """One object of the Set, or one that a plan will create.

    `planned` holds values that stand in for Live's, and the lists from `children` may be edited in the same spirit.
    Code that runs once the plan is approved reads `live` instead.
    """

    def __init__(
        self,
        kind: Kind,
        parent: Node | None,
        collection: str = "",
        live: Any = None,
        locate: Callable[[], Any] | None = None,
    ) -> None:
        self.kind = kind
        self.parent = parent
        self.collection = collection
        self.root: Node = parent.root if parent else self
        self.planned: dict[str, Any] = {}
        self.made_by: int | None = None
        """The step of the plan that creates it."""
        self.moved_by: int | None = None
        """The step of the plan that brings it to where it is."""
        self.scene: Node | None = None
        """A slot's row."""
        self._live = live
        self._locate = locate
        self._name: str | None = None
        self._role: Role | None = None
        self._children: dict[str, list[Node]] = {}
        self._parts: dict[object, Node] = {}
        self._slots_bound = False

    @property
    def live(self) -> Any:
        if self._live is None:
            if self._locate is None:
                raise NotYet(self)
            self._live = self._locate()
        return self._live

    @live.setter
    def live(self, live: Any) -> None:
        self._live = live

    @property
    def exists(self) -> bool:
        try:
            return self.live is not None
        except NotYet:
            return False

    def get(self, attribute: str) -> Any:
        return self.planned[attribute] if attribute in self.planned else getattr(self.live, attribute)

    @property
    def name(self) -> str:
        """Kept from the first reading, because Live renumbers default names while a plan runs."""
        if "name" in self.planned:
            return str(self.planned["name"])
        if self._name is None:
            self._name = "" if self.kind is Kind.SLOT else self.live.name
        return self._name

    @property
    def role(self) -> Role:
        """What sort of track this is."""
        if self._role is None:
            fixed = self.planned.get("role") or {"returns": Role.RETURN, "main": Role.MAIN}.get(self.collection)
            self._role = fixed or (
                Role.GROUP if self.live.is_foldable else Role.MIDI if self.live.has_midi_input else Role.AUDIO
            )
        return self._role

    @property
    def meter(self) -> Meter:
        owner = self if self.kind is Kind.CLIP and self.exists else self.root
        return owner.get("signature_numerator"), owner.get("signature_denominator")

    def children(self, collection: str) -> list[Node]:
        if collection not in self._children:
            kind, read = _COLLECTIONS[collection]
            self._children[collection] = [Node(kind, self, collection, live) for live in read(self.live)]
        return self._children[collection]

    def start_empty(self, *collections: str) -> None:
        for collection in collections:
            self._children[collection] = []

    def sketch(self, collection: str, index: int | None = None, **planned: Any) -> Node:
        """Add a child that does not exist yet. Whatever creates it then sets its `live`."""
        child = Node(_COLLECTIONS[collection][0], self, collection)
        child.planned.update(planned)
        siblings = self.children(collection)
        siblings.insert(len(siblings) if index is None else index, child)
        return child

    @property
    def siblings(self) -> list[Node]:
        if self.parent is None:
            return [self]
        return self.parent.slots if self.kind is Kind.SLOT else self.parent.children(self.collection)

    @property
    def live_siblings(self) -> list[Any]:
        return list(_COLLECTIONS[self.collection][1](self.parent.live)) if self.parent else []

    @property
    def live_index(self) -> int:
        """Its place in Live at this moment, which is what Live's calls take."""
        try:
            return self.live_siblings.index(self.live)
        except ValueError:
            raise Vanished from None

    @property
    def lineage(self) -> Iterator[Node]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @property
    def track(self) -> Node | None:
        return next((node for node in self.lineage if node.kind is Kind.TRACK), None)

    @property
    def is_new(self) -> bool:
        """Whether the plan creates it, or something that has always held it."""
        return any(node.made_by is not None for node in self.birthplace)

    @property
    def birthplace(self) -> Iterator[Node]:
        """Its lineage, as far as anything that the plan has moved, which is older than what now holds it."""
        for node in self.lineage:
            yield node
            if node.moved_by is not None:
                return

    @property
    def all_tracks(self) -> list[Node]:
        return [track for collection in ("tracks", "returns", "main") for track in self.root.children(collection)]

    @property
    def holds_clips(self) -> bool:
        return self.kind is Kind.TRACK and self.role in (Role.MIDI, Role.AUDIO)

    @property
    def slots(self) -> list[Node]:
        if not self.holds_clips:
            return []
        scenes = self.root.children("scenes")
        if self.exists and not self._slots_bound:
            self._slots_bound = True
            # Pairing the rows at once saves each slot from searching Live's scenes for its own.
            if [scene._live for scene in scenes] == list(self.root.live.scenes):
                for scene, live in zip(scenes, self.live.clip_slots, strict=True):
                    slot = self.slot(scene)
                    slot._live, slot._locate = live, None
        return [self.slot(scene) for scene in scenes]

    def slot(self, scene: Node) -> Node:
        if scene not in self._parts:
            slot = Node(Kind.SLOT, self, "slots", locate=lambda: self.live.clip_slots[scene.live_index])
            slot.scene = scene
            if scene.planned.get("is_empty") or self.planned.get("is_empty"):
                slot.start_empty("clip")
            self._parts[scene] = slot
        return self._parts[scene]

    @property
    def clip(self) -> Node | None:
        """What a slot holds."""
        return next(iter(self.children("clip")), None)

    @property
    def clips(self) -> list[Node]:
        """A track's clips in both views."""
        if not self.holds_clips:
            return []
        return [clip for slot in self.slots for clip in slot.children("clip")] + self.children("arrangement")

    def fader(self, name: str) -> Node:
        """The "volume" or "pan" of a track or chain."""
        return self._control(name, lambda: getattr(self.live.mixer_device, "panning" if name == "pan" else name), name)

    def send(self, target: Node) -> Node:
        name = f"send {letter(target)}"
        return self._control(target, lambda: self.live.mixer_device.sends[target.live_index], name)

    def _control(self, key: object, locate: Callable[[], Any], name: str) -> Node:
        if key not in self._parts:
            self._parts[key] = Node(Kind.PARAMETER, self, "mixer", locate=locate)
        self._parts[key].planned["name"] = name
        return self._parts[key]

    @property
    def send_targets(self) -> list[Node]:
        if self.kind is Kind.TRACK:
            return [] if self.role is Role.MAIN else self.root.children("returns")
        rack = next(node for node in self.lineage if node.kind is Kind.DEVICE)
        return rack.children("return_chains")[: len(self.live.mixer_device.sends)]

    @property
    def filled_pads(self) -> list[Node]:
        return [pad for pad in self.children("pads") if pad.children("chains")]

    @property
    def pad_names(self) -> dict[int, str]:
        """By note. Where no plan has been among the pads, it makes no node for each of the 128."""
        if "pads" in self._children:
            return {pad.get("note"): pad.name for pad in self.filled_pads}
        return {pad.note: pad.name for pad in _pads(self.live) if len(pad.chains)}

    @property
    def inside(self) -> list[Node]:
        """The next level of the device tree. Live lists a drum chain under rack and pad; here only its pad has it."""
        if self.kind is Kind.DEVICE:
            if self.planned.get("can_have_chains") is False:
                return []
            return (self.filled_pads or self.children("chains")) + self.children("return_chains")
        if self.kind is Kind.PAD:
            return self.children("chains")
        return self.children("devices") if self.kind in (Kind.TRACK, Kind.CHAIN) else []

    def descend(self) -> Iterator[Node]:
        """Every device, pad and chain below it that can be known now."""
        try:
            inside = self.inside
        except NotYet:
            return
        for node in inside:
            yield node
            yield from node.descend()


def read_set(song: Any) -> Node:
    return Node(Kind.SONG, None, live=song)


def letter(return_track: Node) -> str:
    return letter_at(return_track.siblings.index(return_track))


def letter_at(index: int) -> str:
    return chr(ord("A") + index)
