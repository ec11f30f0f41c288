"""Held out: tracks, clips, scenes and the Arrangement."""

from tests.evals import sets
from tests.evals.scenario import every, same
from tests.evals.scenarios.notes import held_out
from tests.evals.sets import DEMO_TRACKS
from tests.studio import step

_TIMELINE = ("*/@*", "*/printed", "song/locators")


@held_out(
    "halve-the-verse",
    words="Verse drags. Cut its last four bars and close the gap.",
    may=_TIMELINE,
    right=[step("bars", edit="remove", range="9-13")],
    wrong=[step("clear", range="9-13")],
)
def _(o):
    o.holds("song/locators", [(0, "Intro"), (16, "Verse"), (32, "Break"), (48, "Drop"), (96, "Outro")])
    for track in DEMO_TRACKS:
        same(o.after.heard(track, 0, 32), o.before.heard(track, 0, 32), f"{track} before the cut")
        same(o.after.heard(track, 32), o.before.heard(track, 48), f"{track} after the cut")


@held_out(
    "gap-before-outro",
    words="Drop the drums and bass out for the last bar before the outro.",
    may=("Drums/@*", "Bass/@*"),
    right=[step("clear", ["Drums", "Bass"], range="28-29")],
    wrong=[step("clear", ["Drums", "Bass"], range="28-30")],
)
def _(o):
    for track in ("Drums", "Bass"):
        same(o.after.heard(track), [each for each in o.before.heard(track) if not 108 <= each[0] < 112], track)


@held_out(
    "hook-in-the-verse",
    words="Tease the lead hook in the second half of the verse in the arrangement, an octave lower.",
    may=("+Lead/@*",),
    right=[step("copy", "Lead/slot 4", to=["Lead/@9"]), step("edit_notes", "Lead/@9", script="transpose -12")],
    wrong=[step("copy", "Lead/slot 4", to=["Lead/@5"]), step("edit_notes", "Lead/@5", script="transpose -12")],
)
def _(o):
    tease = [(32 + n.start, n.pitch - 12) for n in o.before.clip("Lead/slot 4").notes]
    same(o.after.heard("Lead"), tease + o.before.heard("Lead"), "the lead")


@held_out(
    "scene-without-drums",
    words="Duplicate the Drop scene, call it Drop Light, no drums or vocal in it.",
    may=("+song/scene *", "+*/slot 9"),
    right=[step("copy", "scene 4", name="Drop Light"), step("delete", ["Drums/slot 5", "Vocal/slot 5"])],
    wrong=[step("copy", "scene 4", name="Drop Light"), step("delete", ["Drums/slot 4", "Vocal/slot 4"])],
)
def _(o):
    o.holds(f"{o.one_new('song/scene *')}/title", "Drop Light")
    for track in DEMO_TRACKS:
        made = o.after.clips.get(f"{track}/slot 9")
        expected = [] if track in ("Drums", "Vocal") else o.before.clip(f"{track}/slot 4").played()
        same(made.played() if made else [], expected, f"{track} in the new scene")


def _sub(shift):
    return [step("copy", "Bass", name="Sub"), step("edit_notes", "Sub/clips", script=f"transpose {shift}")]


@held_out(
    "double-the-bass",
    words="Duplicate the bass track as Sub, with all its notes an octave down, 6 dB quieter than the original.",
    may=("+*",),
    right=[*_sub(-12), step("set", "Sub", volume="down 6 dB")],
    wrong=[*_sub(-12), step("set", "Sub", volume="-6 dB")],
)
def _(o):
    same(o.new_track(), "Sub", "the new track")
    o.holds("Sub/volume", -13)
    assert o.devices("Sub", "Drift"), "the copy has no instrument"
    same(o.after.heard("Sub"), [(beat, pitch - 12) for beat, pitch in o.before.heard("Bass")], "its Arrangement")
    for slot in (2, 4):
        lowered = tuple(n._replace(pitch=n.pitch - 12) for n in o.before.clip(f"Bass/slot {slot}").notes)
        same(o.after.clip(f"Sub/slot {slot}").notes, lowered, f"its slot {slot}")


@held_out(
    "loop-second-verse",
    words="loop the second verse and slow it to 84",
    set_file=sets.broom_bap,
    may=("song/brace", "song/loop_on", "song/tempo"),
    right=[step("set", "song", loop="33-49", tempo=84)],
    wrong=[step("set", "song", loop="33-48", tempo=84)],
)
def _(o):
    o.holds("song/tempo", 84)
    same((o.after.nodes["song"].loop_start, o.after.nodes["song"].loop_length), (128, 64), "the loop")
    o.holds("song/loop_on", True)


@held_out(
    "number-the-hooks",
    words="Number the hook locators: Hook 1, Hook 2 and so on.",
    set_file=sets.broom_bap,
    may=("song/locators",),
    right=[step("add_locator", bar, name=f"Hook {n}") for n, bar in enumerate(("5", "25", "49"), 1)],
    wrong=[step("add_locator", bar, name=f"Hook {n}") for n, bar in enumerate(("5", "25"), 1)],
)
def _(o):
    names = {16: "Hook 1", 96: "Hook 2", 192: "Hook 3"}
    o.holds("song/locators", [(beat, names.get(beat, name)) for beat, name in o.before["song/locators"]])


def _pulse(bars):
    yield step("add_track", name="Pulse", instrument="Operator")
    yield step("add_clip", "Pulse/@13", notes=f"1-{bars}| /8 " + "A2 " * 8)


@held_out(
    "new-part-in-the-break",
    words="New Operator track called Pulse, playing straight 8ths on A2 through the break in the arrangement.",
    may=("+*",),
    right=list(_pulse(4)),
    wrong=list(_pulse(5)),
)
def _(o):
    same(o.new_track(), "Pulse", "the new track")
    o.device("Pulse", "Operator")
    same(o.after.heard("Pulse"), [(beat, 57) for beat in every(0.5, 16, 48)], "its notes")


@held_out(
    "six-eight-arrangement",
    words="Put the Picking clip in the arrangement from bar 5, 12 bars of it, and mark that spot Verse.",
    set_file=sets.song(
        sets.midi("Guitar", sets.clip("Picking", 6, [(52, beat, 0.5) for beat in every(1.5, 6)], (6, 8))), meter=(6, 8)
    ),
    may=("+Guitar/@*", "song/locators"),
    right=[step("copy", "Guitar/slot 1", to=["Guitar/@5"], length=12), step("add_locator", "5", name="Verse")],
    wrong=[step("copy", "Guitar/slot 1", to=["Guitar/@5"], length=8), step("add_locator", "5", name="Verse")],
)
def _(o):
    same([beat for beat, _ in o.after.heard("Guitar")], every(1.5, 36, 12), "the guitar")
    o.holds("song/locators", [(12, "Verse")])


@held_out(
    "where-the-bass-rests",
    words="Which sections have no bass?",
    right=["The Intro, the Break and the Outro."],
    wrong=["The Intro and the Break."],
)
def _(o):
    o.says("intro", "break", "outro")
