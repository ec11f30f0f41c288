"""A track's input and output, and a Compressor's sidechain."""

import contextlib
from dataclasses import dataclass
from typing import Any

from ...host.tasks import breathe, until
from ...liveset.address import find
from ...liveset.clips import pad_names
from ...liveset.fingerprint import is_automated
from ...liveset.names import address, fold, labels, listing, tidy
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError, alive
from ...liveset.routing import LISTING, MOST_CHOICES, Chooser, choosers, match
from ..arguments import Value
from ..change import SETTLING, Change, Journal, confirm
from ..devices.signal import Stage, stage_of
from ..permissions import Risk, Scope
from ..properties import OVERRIDES, SWITCH, assign, prop, write

SILENT = "A MIDI track gives audio only once it has an instrument."
_SIDECHAIN_SWITCH = "S/C On"


@dataclass(frozen=True)
class Route:
    """`name` is looked for among the entries that are not tracks, and then `track` among the rest."""

    name: str
    track: Node | None
    channel: str

    def entry(self, chooser: Chooser) -> Any:
        offered = [(choice, choice.attached_object) for choice in chooser.offered("type")]
        fixed = [choice for choice, attached in offered if not alive(attached) and chooser.is_safe(choice)]
        if (index := match([choice.display_name for choice in fixed], self.name)) is not None:
            return fixed[index]
        if self.track is None:
            return None
        likely = (choice for choice, attached in offered if not alive(attached) or attached == self.track.live)
        return next((choice for choice in likely if chooser.leads_to(choice, self.track)), None)

    def require_entry(self, chooser: Chooser) -> Any:
        if (choice := self.entry(chooser)) is None:
            silent = self.track and chooser.side == "input" and not self.track.live.has_audio_output
            why = f" {SILENT}" if silent else ""
            names = sorted(chooser.names(), key=lambda name: fold(self.name) not in fold(name))
            raise SetError(f'"{self.name}" is not one of its choices: {listing(names, MOST_CHOICES)}.{why}')
        return choice

    def require_channel(self, chooser: Chooser) -> Any:
        offered = chooser.offered("channel")
        if (index := match([choice.display_name for choice in offered], self.channel)) is None:
            names = listing(chooser.channel_names(), MOST_CHOICES)
            source = address(self.track) if self.track else self.name
            raise SetError(f'{source} has no channel "{self.channel}". Its channels: {names}. Or give just "{source}".')
        return offered[index]


def _parse(song: Node, text: str) -> Route:
    """A track's name may itself hold the sign that comes before a channel."""
    name, _, channel = (tidy(part) for part in text.partition(">"))
    for source, tap in ((tidy(text), ""), (name, channel)):
        with contextlib.suppress(SetError):
            node = find(song, source, Kind.TRACK, Kind.PAD, Kind.CHAIN)
            return Route(source, node.track, tap if node.kind is Kind.TRACK else f"{node.name}>{tap}".rstrip(">"))
    if not name:
        raise SetError('Name a track, or a choice such as "No Input". A channel follows >, as in "Drums > Pre FX".')
    return Route(name, None, channel)


def _setting(chooser: Chooser) -> tuple[object, str]:
    return _identity(chooser.current("type")), chooser.current("channel").display_name


def _identity(choice: Any) -> object:
    return choice.attached_object if alive(choice.attached_object) else choice.display_name


def _entry(chooser: Chooser, identity: object) -> Any:
    found = (choice for choice in chooser.offered("type") if _identity(choice) == identity)
    return next(filter(chooser.is_safe, found), None)


def _channel(chooser: Chooser, name: str) -> Any:
    return next((choice for choice in chooser.offered("channel") if choice.display_name == name), None)


async def _restore(chooser: Chooser, old: tuple[object, str]) -> None:
    if _setting(chooser)[0] != old[0] and (entry := _entry(chooser, old[0])) is not None:
        chooser.choose("type", entry)
    if _setting(chooser)[1] != old[1] and (channel := _channel(chooser, old[1])) is not None:
        chooser.choose("channel", channel)
    await confirm(lambda: _setting(chooser) == old, "Live no longer offers the old routing.")


async def _connect(journal: Journal, chooser: Chooser, route: Route) -> None:
    menus = [chooser, *(choosers(route.track).values() if route.track else ())]
    await confirm(lambda: all(each.ready for each in menus), "Live has not listed the new track's routing.", LISTING)
    if route.track:
        await until(lambda: route.entry(chooser) is not None, SETTLING)
    await breathe()
    old = _setting(chooser)

    def record() -> None:
        same_type = _setting(chooser)[0] == old[0]
        if (_channel(chooser, old[1]) if same_type else _entry(chooser, old[0])) is None:
            journal.lost("replaced a routing that a script cannot choose")
        else:
            journal.undo(lambda: _restore(chooser, old), lambda: _setting(chooser))

    entry = route.require_entry(chooser)
    if _identity(entry) != old[0]:
        chooser.choose("type", entry)
        record()
        await confirm(lambda: _setting(chooser)[0] == _identity(entry), "Live did not take the routing.")
    if route.channel and (channel := route.require_channel(chooser)).display_name != _setting(chooser)[1]:
        chooser.choose("channel", channel)
        if not journal.acted:
            record()
        await confirm(lambda: _setting(chooser)[1] == channel.display_name, "Live did not take the channel.")


def _is_final(track: Node | None) -> bool:
    """What a track offers depends on its devices, which the plan may be changing."""
    if track is None:
        return True
    devices = [device.live if device.exists else None for device in track.children("devices")]
    return track.exists and devices == list(track.live.devices)


def _gives_audio(track: Node) -> bool:
    if _is_final(track):
        return bool(track.live.has_audio_output)
    return track.role is not Role.MIDI or any(
        stage_of(each) is not Stage.MIDI_EFFECT for each in track.children("devices")
    )


def _foresee(chooser: Chooser, route: Route) -> None:
    """What can be told before Live has listed the choices that the plan's new tracks and devices will have."""
    owner, other = chooser.owner, route.track
    if other is None:
        if peer := _peer(chooser, other):
            route.require_entry(peer)
        elif owner.kind is Kind.DEVICE:
            raise SetError(f'The Set has no track "{route.name}". It has: {listing(labels(owner.all_tracks))}.')
    elif chooser.side == "output":
        # A device may take the other sort of signal as a sidechain.
        fits = other.role is (Role.AUDIO if _gives_audio(owner) else Role.MIDI) or bool(other.children("devices"))
        if other.holds_clips and _is_final(other) and (peer := _peer(chooser, other)):
            fits = route.entry(peer) is not None
        if other.role is Role.RETURN or (other.holds_clips and not fits):
            raise SetError(f"{address(other)} cannot take the output of {address(owner)}.")
    elif owner.kind is Kind.TRACK and owner.role is Role.MIDI:
        if other.role is not Role.MIDI:
            raise SetError(f"{address(owner)} takes MIDI, and {address(other)} gives none.")
    elif not _gives_audio(other):
        raise SetError(f"{address(other)} gives no audio. {SILENT}")


def _peer(chooser: Chooser, other: Node | None) -> Chooser | None:
    """The same menu on a third track of the same sort, which has much the same entries."""
    owner = chooser.owner
    for track in owner.all_tracks if owner.kind is Kind.TRACK else ():
        alike = track.role is owner.role and (chooser.side == "input" or _gives_audio(track) == _gives_audio(owner))
        if alike and track is not other and _is_final(track) and (peer := Chooser(track, chooser.side)).ready:
            return peer
    return None


def _reroute(chooser: Chooser, name: str, value: Value) -> Change:
    owner, route = chooser.owner, _parse(chooser.owner.root, str(value))
    if route.track and chooser.side == "input" and route.track.role is Role.MAIN:
        raise SetError('Choosing Main as an input from a script crashes Live. An audio track takes "Resampling".')
    if route.track is owner.track:
        raise SetError("A track cannot be routed to itself.")
    known = chooser.ready
    if known and _is_final(owner.track) and _is_final(route.track):
        unmoved = _identity(route.require_entry(chooser)) == _setting(chooser)[0]
        if unmoved and route.channel:
            route.require_channel(chooser)
    else:
        _foresee(chooser, route)

    async def run(journal: Journal) -> str:
        await _connect(journal, chooser, route)
        return str(chooser)

    source = address(route.track) if route.track else route.name
    return Change(
        owner,
        f"{address(owner)} {name}",
        frozenset({Scope.MIXER}),
        Risk.PROTECTED,
        run,
        before=str(chooser) if known else None,
        after=f"{source} > {route.channel}" if route.channel else source,
        irreversible=known and _entry(chooser, _setting(chooser)[0]) is None,
        uses=(route.track,) if route.track else (),
    )


def _track_side(track: Node, name: str, value: Value) -> list[Change]:
    if name not in choosers(track):
        raise SetError(f"A {track.role} track has no {name} that a script can set.")
    return [_reroute(choosers(track)[name], name, value)]


@prop("input", Kind.TRACK, scope=Scope.MIXER, risk=Risk.PROTECTED, hint="Drums > Pre FX, Ext. In > 1, Resampling, none")
def track_input(track: Node, value: Value) -> list[Change]:
    return _track_side(track, "input", value)


@prop("output", Kind.TRACK, scope=Scope.MIXER, risk=Risk.PROTECTED, hint="a track, Main, Sends Only, Ext. Out > 3/4")
def track_output(track: Node, value: Value) -> list[Change]:
    return _track_side(track, "output", value)


def _switch(device: Node) -> Node:
    if device.get("class_display_name") != "Compressor":
        raise SetError("A script can route only Compressor's sidechain. On other devices the user picks the source.")
    return find(device, _SIDECHAIN_SWITCH, Kind.PARAMETER)


async def _with_kit(song: Node, text: str) -> str:
    """A name that no track has may be a pad's, as "Kick" mostly is."""
    route, pads = _parse(song, text), []
    for track in () if route.track else song.children("tracks"):
        if track.role is Role.MIDI and fold(route.name) in map(fold, pad_names(track).values()):
            pads.append(f"{address(track)}/{route.name}")
        await breathe()
    if len(pads) > 1:
        raise SetError(f"That is several pads. Name one of: {listing(pads)}.")
    return f"{pads[0]} > {route.channel}".removesuffix(" > ") if pads else text


@prop("sidechain", Kind.DEVICE, scope=Scope.MIXER, risk=Risk.PROTECTED, hint="of a Compressor: Kick, Drums/Kick, off")
async def sidechain(device: Node, value: Value) -> list[Change]:
    if fold(str(value)) in ("off", "false", "none", "no input"):
        switch = _switch(device)
        return [assign(switch, "", "value", 0.0, SWITCH.show, scope=Scope.MIXER, control=switch.live)]
    automated = False
    with contextlib.suppress(NotYet):
        automated = is_automated(_switch(device).live)
    change = _reroute(Chooser(device, "input"), "sidechain", await _with_kit(device.root, str(value)))
    connect = change.run

    async def run(journal: Journal) -> str:
        switch = _switch(device)
        source = await connect(journal)
        await write(journal, switch, "value", 1.0, switch.live)
        return f"{source}, switched on"

    change.run, change.after = run, f"{change.after}, switched on"
    change.warning, change.overwrites = OVERRIDES if automated else "", automated
    return [change]
