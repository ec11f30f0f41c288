"""The mixer's switches, and handing controls back to their automation. Its faders are parameters like any other."""

from dataclasses import replace

from ...host.tasks import next_tick
from ...liveset.describe import CROSSFADE, MONITORING
from ...liveset.envelopes import parameters_within
from ...liveset.fingerprint import setting
from ...liveset.names import address, fold
from ...liveset.nodes import Kind, Node, Role, SetError
from ...liveset.outline import is_recording
from ...liveset.units import readout
from ..arguments import Value, truth
from ..change import Change, Journal, confirm, join_undo_step
from ..permissions import Risk, Scope, scope_of
from ..properties import SWITCH, assign, choice, prop
from .transport import RECORDING

AUTOMATION_OVERRIDDEN = 2


def _switch(node: Node, name: str, value: Value) -> list[Change]:
    if node.kind is Kind.TRACK and node.role is Role.MAIN:
        raise SetError(f"Main has no {name} switch.")
    if node.kind is Kind.PAD and not node.children("chains"):
        raise SetError("The pad is empty.")
    mutes_track = name == "mute" and node.kind is Kind.TRACK and node.exists
    control = node.live.mixer_device.track_activator if mutes_track else None
    return [assign(node, name, name, truth(value), SWITCH.show, scope=Scope.MIXER, control=control)]


@prop("mute", Kind.TRACK, Kind.CHAIN, Kind.PAD, scope=Scope.MIXER)
def mute(node: Node, value: Value) -> list[Change]:
    return _switch(node, "mute", value)


@prop("solo", Kind.TRACK, Kind.CHAIN, Kind.PAD, scope=Scope.MIXER)
def solo(node: Node, value: Value) -> list[Change]:
    return _switch(node, "solo", value)


@prop("arm", Kind.TRACK, scope=Scope.MIXER, risk=Risk.PROTECTED)
def arm(track: Node, value: Value) -> list[Change]:
    if not track.holds_clips or (track.exists and not track.live.can_be_armed):
        raise SetError("This track cannot be armed.")
    on = truth(value)
    # Live disarms tracks while a plan adds instruments, so the way back is read now.
    was = bool(track.exists and track.live.arm)
    recording = is_recording(track.root.live)

    async def put(state: bool) -> None:
        if track.live.arm != state:
            track.live.arm = state
            await confirm(lambda: track.live.arm == state, "Live did not take the value.")

    async def put_back() -> None:
        await next_tick()  # A write may still be on its way.
        await put(was)

    async def run(journal: Journal) -> None:
        if on != was:
            journal.undo(put_back, lambda: track.live.arm)
        await put(on)

    change = assign(
        track, "arm", "arm", on, SWITCH.show, scope=Scope.MIXER, risk=Risk.PROTECTED if recording else Risk.LOW
    )
    change.run, change.warning = run, RECORDING if recording else ""
    return [change]


@prop("monitor", Kind.TRACK, scope=Scope.MIXER, risk=Risk.PROTECTED, hint="|".join(MONITORING))
def monitor(track: Node, value: Value) -> list[Change]:
    if not track.holds_clips:
        raise SetError("Only MIDI and audio tracks monitor an input.")
    codec, attribute = choice(*MONITORING), "current_monitoring_state"
    state = codec.parse("off" if value is False else value)
    return [assign(track, "monitor", attribute, state, codec.show, scope=Scope.MIXER, risk=Risk.PROTECTED)]


@prop("crossfade", Kind.TRACK, scope=Scope.MIXER, hint="|".join(CROSSFADE))
def crossfade(track: Node, value: Value) -> list[Change]:
    if track.role is Role.MAIN:
        raise SetError("Main holds the crossfader, and is on neither side of it.")
    mixer = Node(Kind.PARAMETER, track, "mixer", locate=lambda: track.live.mixer_device)
    mixer.planned["name"] = "crossfade"
    codec = choice(*CROSSFADE)
    side = codec.parse("none" if fold(str(value)) in ("off", "false") else value)
    change = assign(mixer, "", "crossfade_assign", side, lambda index: codec.show(index).title())
    return [replace(change, target=track)]


@prop("automation", Kind.SONG, Kind.TRACK, Kind.DEVICE, Kind.PARAMETER, hint="true re-enables it where overridden")
async def automation(node: Node, value: Value) -> list[Change]:
    if not truth(value):
        raise SetError("Automation is overridden by setting a value. This only takes true, to re-enable it.")
    if not node.root.live.re_enable_automation_enabled:
        return []
    return [
        _re_enable(parameter)
        for owner in (node.all_tracks if node.kind is Kind.SONG else [node])
        async for parameter in parameters_within(owner, lambda live: live.automation_state == AUTOMATION_OVERRIDDEN)
    ]


def _re_enable(parameter: Node) -> Change:
    live = parameter.live

    async def override(value: float) -> None:
        live.value = value
        join_undo_step(parameter.root.live)
        await confirm(lambda: live.automation_state == AUTOMATION_OVERRIDDEN, "The automation still plays.")

    async def run(journal: Journal) -> None:
        held = live.value
        live.re_enable_automation()
        journal.undo(lambda: override(held), lambda: setting(live))
        await confirm(lambda: live.automation_state != AUTOMATION_OVERRIDDEN, "It is still overridden.")

    scopes = frozenset({scope_of(parameter)})
    return Change(parameter, address(parameter), scopes, Risk.LOW, run, before=readout(live), after="its automation")
