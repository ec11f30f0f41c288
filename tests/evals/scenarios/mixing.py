"""Held out: the mixer, devices, racks, routing and automation."""

from itertools import pairwise

from fake_live.devices.presets import preset
from tests.evals import sets
from tests.evals.scenario import same
from tests.evals.scenarios.notes import held_out
from tests.evals.scenarios.requests import cuts, envelope
from tests.studio import step

_PERCUSSION = ("Percussion 1", "Percussion 2")


@held_out(
    "spread-the-percussion",
    words="Pan the two percussion tracks 30 left and 30 right and pull both down 2 dB.",
    set_file=sets.techno,
    may=("Percussion */panning", "Percussion */volume"),
    right=[step("set", t, pan=pan, volume="down 2 dB") for t, pan in zip(_PERCUSSION, ("30L", "30R"), strict=True)],
    wrong=[step("set", t, pan=pan, volume="-2 dB") for t, pan in zip(_PERCUSSION, ("30L", "30R"), strict=True)],
)
def _(o):
    pans = sorted(o.after.nodes[track].mixer_device.panning.value for track in _PERCUSSION)
    same([round(50 * pan) for pan in pans], [-30, 30], "the pans")
    for track in _PERCUSSION:
        o.holds(f"{track}/volume", o.before[f"{track}/volume"] - 2, within=0.1)


_CLAP = "Drums/devices/Night Kit/chains/Clap"


@held_out(
    "reverb-on-one-pad",
    words="Put a reverb on just the clap, 25% wet.",
    may=(f"+{_CLAP}/devices/*",),
    right=[step("add_device", "Drums/Clap", name="Reverb", **{"Dry/Wet": "25%"})],
    wrong=[step("add_device", "Drums", name="Reverb", **{"Dry/Wet": "25%"})],
)
def _(o):
    o.holds(f"{o.device(_CLAP, 'Reverb')}/Dry/Wet", 25, within=0.5)


_KIT = "Drums/devices/Night Kit/chains"


@held_out(
    "choke-the-hats",
    words="the closed hat should cut off the open hat",
    may=(f"{_KIT}/* Hat/choke_group",),
    right=[step("set", ["Drums/Closed Hat", "Drums/Open Hat"], choke=1)],
    wrong=[step("set", "Drums/Open Hat", choke=1)],
)
def _(o):
    groups = {o.after[f"{_KIT}/{pad} Hat/choke_group"] for pad in ("Closed", "Open")}
    assert len(groups) == 1 and groups != {0}, f"the hats' choke groups are {groups}"


_STACK = "Stack/devices/Big Stack/chains"


@held_out(
    "inside-a-rack",
    words="In the stack, bypass the reverb on the Air layer and turn the Sub layer down 4 dB.",
    set_file=sets.LAYERS,
    may=(f"{_STACK}/Air/devices/Reverb/Device On", f"{_STACK}/Sub/fader"),
    right=[step("set", "Stack/Big Stack/Air/Reverb", on=False), step("set", "Stack/Big Stack/Sub", volume="-4 dB")],
    wrong=[step("set", "Stack/Reverb#1", on=False), step("set", "Stack/Big Stack/Sub", volume="-4 dB")],
)
def _(o):
    o.holds(f"{_STACK}/Air/devices/Reverb/Device On", "Off")
    o.holds(f"{_STACK}/Sub/fader", -4)


_SQUEEZE = {"name": "Compressor", "Ratio": "3", "Threshold": "-18 dB", "Attack": "10 ms"}


@held_out(
    "vocal-chain",
    words="On the vocal: compressor before the EQ, 3:1, threshold -18, 10ms attack. Then a saturator last, 4 dB drive.",
    may=("+Vocal/devices/*",),
    right=[
        step("add_device", "before Vocal/Channel EQ", **_SQUEEZE),
        step("add_device", "Vocal", name="Saturator", Drive="4 dB"),
    ],
    wrong=[step("add_device", "Vocal", **_SQUEEZE), step("add_device", "Vocal", name="Saturator", Drive="4 dB")],
)
def _(o):
    chain = [o.device("Vocal", kind) for kind in ("Compressor", "Channel EQ", "Saturator")]
    same(o.devices("Vocal"), chain, "the order of devices")
    for name, value in (("Ratio", 3), ("Threshold", -18), ("Attack", 10)):
        o.holds(f"{chain[0]}/{name}", value, within=0.1)
    o.holds(f"{chain[2]}/Drive", 4)


@held_out(
    "darken-the-reverb",
    words="Reverb return is muddy and fizzy. EQ it: cut below 250 and above 7k.",
    may=("+A-Reverb/devices/*", "A-Reverb/title"),
    right=[step("add_device", "A", name="EQ Eight", **{"low cut": "250 Hz", "high cut": "7 kHz"})],
    wrong=[step("add_device", "A", name="EQ Eight", **{"low cut": "250 Hz"})],
)
def _(o):
    for side, wanted in (("High", 250), ("Low", 7000)):
        found = list(cuts(o, "A-Reverb", side))
        assert len(found) == 1 and abs(found[0] / wanted - 1) <= 0.02, f"{side.lower()}-pass filters at {found}"


@held_out(
    "synth-envelope",
    words="Make the pad's attack twice as slow and give it a 3 second release.",
    may=("Pad/devices/Warm Pad/Env 1 Attack", "Pad/devices/Warm Pad/Env 1 Release"),
    right=[step("set", "Pad/Warm Pad", **{"Env 1 Attack": "1.2 s", "Env 1 Release": "3 s"})],
    wrong=[step("set", "Pad/Warm Pad", **{"Env 1 Attack": "300 ms", "Env 1 Release": "3 s"})],
)
def _(o):
    o.holds("Pad/devices/Warm Pad/Env 1 Attack", 1200, within=24)
    o.holds("Pad/devices/Warm Pad/Env 1 Release", 3000, within=60)


def _bus(monitor):
    yield step("add_track", name="Low Bus", kind="audio", monitor=monitor)
    yield step("add_device", "Low Bus", name="Glue Compressor")
    yield step("set", ["Drums", "Bass"], output="Low Bus")


@held_out(
    "route-to-a-bus",
    words="Route drums and bass into a new audio track called Low Bus with a Glue on it. I need to still hear them.",
    may=("+*", *(f"{track}/output_*" for track in ("Drums", "Bass"))),
    right=list(_bus("in")),
    wrong=list(_bus("off")),
)
def _(o):
    same(o.new_track(), "Low Bus", "the new track")
    o.device("Low Bus", "Glue Compressor")
    o.holds("Low Bus/monitoring", 0)
    o.holds("Low Bus/output_target", "Main")
    for track in ("Drums", "Bass"):
        o.holds(f"{track}/output_target", "Low Bus")


@held_out(
    "ready-to-resample",
    words="Set up an audio track to record the lead's output, armed and ready. Don't start recording.",
    may=("+*",),
    right=[step("add_track", name="Lead Print", kind="audio", input="Lead", arm=True)],
    wrong=[step("add_track", name="Lead Print", kind="audio", input="Resampling", arm=True)],
)
def _(o):
    track = o.new_track()
    same(o.after[f"{track}/kind"].name, "AUDIO", "the kind of track")
    o.holds(f"{track}/input_target", "Lead")
    o.holds(f"{track}/armed", True)
    assert not o.after.nodes["song"].is_playing, "the song is playing"


@held_out(
    "delay-throw",
    words="Delay throw on this clip: send closed for three bars, then -6 dB for the whole last bar.",
    select="Keys/slot 2",
    may=("+Keys/slot 2/envelopes/*",),
    right=[step("automate", "Keys/slot 2", parameter="send B", values=["-inf @1", "-6 dB @4"], shape="steps")],
    wrong=[step("automate", "Keys/slot 2", parameter="send B", values=["-inf @1", "-6 dB @4"])],
)
def _(o):
    name, values = envelope(o, "Keys/slot 2", [0.1, 4, 8, 11.7, 12.1, 14, 15.7])
    same(name, "B-Delay", "the envelope's parameter")
    assert max(values[:4]) <= -60 and all(abs(value + 6) < 0.2 for value in values[4:]), f"the send goes {values}"


@held_out(
    "fade-a-clip",
    words="Fade the keys out over their Outro scene clip, from where the fader is now to silence.",
    may=("+Keys/slot 5/envelopes/*",),
    right=[step("automate", "Keys/slot 5", parameter="volume", values=["-9 dB", "-inf"])],
    wrong=[step("automate", "Keys/slot 5", parameter="volume", values=["0 dB", "-inf"])],
)
def _(o):
    name, values = envelope(o, "Keys/slot 5", [0.001, 4, 8, 12, 15.999])
    same(name, "Track Volume", "the envelope's parameter")
    falls = all(a > b for a, b in pairwise(values))
    assert falls and abs(values[0] + 9) < 0.3 and values[-1] < -55, f"the volume goes {values}"


def _switched_off(name):
    return preset("Drift", name, {"Device On": "Off"})


@held_out(
    "fix-the-silent-bass",
    words="bass has gone silent, no idea why. fix it",
    set_file=sets.demo_with("Bass", devices=(_switched_off("Round Bass"), preset("Saturator"))),
    may=("Bass/devices/Round Bass/Device On",),
    right=[step("set", "Bass/Round Bass", on=True)],
    wrong=[step("set", "Bass", volume="0 dB")],
)
def _(o):
    o.holds("Bass/devices/Round Bass/Device On", "On")
