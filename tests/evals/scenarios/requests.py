"""The tuning set: requests that the tools, the notation and the prompt were designed around."""

import re
from functools import partial
from itertools import pairwise

from tests.evals import sets
from tests.evals.reading import shown
from tests.evals.scenario import classes, every, new_clips, onsets, paired, same, scenario
from tests.evals.sets import CLAP, CLOSED_HAT, DEMO_TRACKS, KICK, OPEN_HAT, SNARE, clip, drums, midi, song
from tests.studio import step

tuning = partial(scenario, part="tuning")
BB_BASS = "14-Beat That Bass"
HOUSE = "1-4| Kick: 1 2 3 4\n1-4| {}: 2 4\n1-4| Open Hat: 1.5 2.5 3.5 4.5"


@tuning(
    "request-01",
    words="Four bars of house on Drums: kick on the beat, clap on 2 and 4, open hat in between.",
    may=new_clips("Drums"),
    right=[step("add_clip", "Drums", notes=HOUSE.format("Clap"))],
    wrong=[step("add_clip", "Drums", notes=HOUSE.format("D#1"))],
)
def _(o):
    notes = o.new_clip("Drums").played()
    same(onsets(notes, KICK), every(1, 16), "kicks")
    same(onsets(notes, CLAP), every(2, 16, 1), "claps")
    same(onsets(notes, OPEN_HAT), every(1, 16, 0.5), "open hats")
    same(len(notes), 40, "the number of hits")


@tuning(
    "request-02",
    words="Am7, Dm7, G7, Cmaj7, a bar each, smooth voicings round C3.",
    select="Keys/slot 3",
    may=new_clips("Keys"),
    right=[step("add_clip", "Keys/slot 3", notes="1| /1 A2-C3-E3-G3 | A2-C3-D3-F3 | G2-B2-D3-F3 | G2-B2-C3-E3")],
    wrong=[step("add_clip", "Keys/slot 3", notes="1| /1 A2-C3-E3-G3 | D3-F3-A3-C4 | G2-B2-D3-F3 | C3-E3-G3-B3")],
)
def _(o):
    made = o.new_clip("Keys")
    same(made.length, 16, "the length in beats")
    bars = [sorted({n.pitch for n in made.played() if n.start // 4 == bar}) for bar in range(4)]
    same([classes(bar) for bar in bars], [{9, 0, 4, 7}, {2, 5, 9, 0}, {7, 11, 2, 5}, {0, 4, 7, 11}], "the chords")
    assert all(48 <= pitch <= 76 for bar in bars for pitch in bar), "a note is outside 48-76"
    for one, other in pairwise(bars):
        nearest = [(p, min(b, key=lambda q, p=p: abs(q - p))) for a, b in ((one, other), (other, one)) for p in a]
        voices = zip(one, other, strict=True) if len(one) == len(other) else nearest
        assert all(abs(a - b) <= 4 for a, b in voices), f"a voice leaps from {one} to {other}"


_KICKS = (0, 1.5, 2.75)


@tuning(
    "request-03",
    words="Bass under these chords: roots, on the kick.",
    set_file=song(
        drums(clip("Beat", 4, [*((KICK, beat, 0.25) for beat in _KICKS), (SNARE, 1, 0.25), (SNARE, 3, 0.25)])),
        midi("Keys", clip("Chords", 16, sets.chords((57, 60, 64), (57, 60, 65), (55, 60, 64), (55, 59, 62)))),
        midi("Bass"),
    ),
    select="Keys/slot 1",
    may=new_clips("Bass"),
    right=[step("add_clip", "Bass", notes="1| /8 " + " | ".join(f"{n}1 @2.5 {n}1 @3.75 {n}1" for n in "AFCG"))],
    wrong=[step("add_clip", "Bass", notes="1| /8 " + " | ".join(f"{n}1 @2.5 {n}1 @3.75 {n}1" for n in "AAGG"))],
)
def _(o):
    notes = o.new_clip("Bass").played()
    expected = [(4 * bar + beat, root) for bar, root in enumerate((9, 5, 0, 7)) for beat in _KICKS]
    same([(n.start, n.pitch % 12) for n in notes], expected, "beats and roots")
    assert all(28 <= n.pitch <= 52 for n in notes), "a note is outside 28-52"
    assert all(a.end <= b.start + 1e-3 for a, b in pairwise(notes)), "two notes overlap"


def _variations(*extras):
    copies = [step("copy", "Drums/slot 2", to=[f"Drums/slot {slot}" for slot in (3, 6, 7)])]
    return copies + [step("write_notes", f"Drums/slot {n}", notes=x) for n, x in zip((3, 6, 7), extras, strict=True)]


@tuning(
    "request-04",
    words="Three variations of this beat below it; leave the kick alone.",
    select="Drums/slot 2",
    may=("+Drums/slot *", "+song/scene *"),
    right=_variations("1| Rim: 2.75", "1| Snare: 4.5 4.75", "1| Shaker: 1.5 3.5"),
    wrong=_variations("1| Rim: 2.75", "1| Snare: 4.5 4.75", "1| Kick: 4.5"),
)
def _(o):
    made, slots = o.new("Drums/slot *"), o.after.under("Drums/slot *")
    same(len(made), 3, "new clips")
    assert all(slots.index(path) > slots.index("Drums/slot 2") for path in made), "a variation is above the beat"
    beats = [tuple(o.after.clip(path).played(32)) for path in ("Drums/slot 2", *made)]
    same(len(set(beats)), 4, "different beats, with the original")
    same(len({tuple(n for n in beat if n.pitch == KICK) for beat in beats}), 1, "different kick parts")


_LOOSE = (0.04, 0.47, 1.08, 1.7, 2.02, 2.56, 2.93, 3.46, 4.06, 5.19, 6.03, 6.79)


@tuning(
    "request-05",
    words="Tighten this halfway to sixteenths.",
    set_file=song(midi("Keys", clip("Take", 8, [(60 + n, at, 0.21, 70 + 3 * n) for n, at in enumerate(_LOOSE)]))),
    select="Keys/slot 1",
    may=("Keys/slot 1/notes",),
    right=[step("edit_notes", "Keys/slot 1", script="quantise 1/16 50%")],
    wrong=[step("edit_notes", "Keys/slot 1", script="quantise 1/16")],
)
def _(o):
    for old, new in paired(*o.notes("Keys/slot 1")):
        assert abs(new.start - (old.start + round(old.start * 4) / 4) / 2) < 2e-3, f"{old.start} went to {new.start}"
        same(new._replace(start=old.start), old, "the rest of a note")


_PITCHED = ("Bass", "Keys", "Pad", "Lead")


@tuning(
    "request-06",
    words="Everything up two semitones, except drums.",
    may=(*(f"{track}/*/notes" for track in _PITCHED), "Vocal/*/coarse", "song/root_note"),
    right=[step("edit_notes", [f"{t}/clips" for t in _PITCHED], script="transpose +2"), "The vocal is as it was."],
    wrong=[step("edit_notes", [f"{t}/slot 4" for t in _PITCHED], script="transpose +2"), "The vocal is as it was."],
)
def _(o):
    for path in (path for path in o.before.clips if path.startswith(_PITCHED)):
        old, new = o.notes(path)
        assert new == tuple(n._replace(pitch=n.pitch + 2) for n in old), f"{path} is not two semitones up"
    shifts = {o.after[f"{path}/coarse"] for path in o.after.clips if path.startswith("Vocal")}
    assert shifts in ({0}, {2}), f"the audio clips are shifted by {shifts}"
    assert o.after["song/root_note"] in (9, 11), "the scale's root is wrong"
    o.says("audio|vocal")


@tuning(
    "request-07",
    words="Humanise only the hats, 10 ms and 12 velocity at most.",
    select="Drums/slot 4",
    may=("Drums/slot 4/notes",),
    right=[step("edit_notes", "Drums/slot 4", script="hats: humanise 10ms vel 12 seed 1")],
    wrong=[step("edit_notes", "Drums/slot 4", script="humanise 10ms vel 12 seed 1")],
)
def _(o):
    pairs = paired(*o.notes("Drums/slot 4"))
    same({old.pitch for old, new in pairs if old != new}, {CLOSED_HAT, OPEN_HAT}, "the pads that changed")
    assert 0 < max(abs(new.start - old.start) for old, new in pairs) <= 0.01 * 122 / 60 + 1e-5, "timing out of bounds"
    assert 0 < max(abs(new.velocity - old.velocity) for old, new in pairs) <= 12, "velocity out of bounds"


@tuning(
    "request-08",
    words="Turn my humming into MIDI.",
    set_file=sets.humming,
    select="Voice/slot 1",
    may=("+*",),
    right=[step("transcribe", "Voice/slot 1")],
    wrong=[step("transcribe", "Voice/slot 1", part="chords")],
)
def _(o):
    track = o.new_track()
    same(o.after.under("*")[1:4], ["Voice", track, "Bass"], "the tracks")
    sung = [(round(note.start, 1), note.pitch) for note in o.new_clip(track).played()]
    same(sung, list(enumerate(sets.HUMMED)), "the notes")


def _sketch(bars):
    parts = {"Drums": "909 kit", "Bass": "Operator", "Chords": "Drift", "Lead": "Wavetable"}
    for level, (name, instrument) in enumerate(parts.items()):
        yield step("add_track", name=name, instrument=instrument, volume=f"{-4 - 2 * level} dB")
        yield step("add_clip", f"{name}/slot 1", notes="1-8| C1/2 C1/2")
        yield step("copy", f"{name}/slot 1", to=[f"{name}/@1"], length=bars)


@tuning(
    "request-09",
    words="Make four tracks with instruments, an 8-bar loop, a rough mix, and lay it out over 64 bars.",
    set_file=None,
    may=(
        *("+*", "*-MIDI", "song/scene *", "Main/devices", "Main/volume"),
        *(f"song/{name}" for name in ("tempo", "locators", "root_note", "scale", "scale_mode", "brace", "loop_on")),
    ),
    right=list(_sketch(64)),
    wrong=list(_sketch(32)),
)
def _(o):
    tracks = [track for track in o.after.under("*") if o.after.heard(track)]
    same(len(tracks), 4, "tracks that play in the Arrangement")
    for track in tracks:
        kinds = [o.after.nodes[path].preset.model.role.name for path in o.devices(track)]
        assert "INSTRUMENT" in kinds, f"{track} has no instrument"
        for kit in o.devices(track, "Drum Rack"):
            pads = {o.after[f"{chain}/in_note"] for chain in o.after.under(f"{kit}/chains/*")}
            assert {pitch for _, pitch in o.after.heard(track)} <= pads, f"{track} plays empty pads"
    assert any(each.length == 32 for each in o.after.clips.values()), "no clip is eight bars long"
    assert len({o.after[f"{track}/volume"] for track in tracks}) > 1, "all levels are the same"
    same(max(each.span[1] for path, each in o.after.clips.items() if "/@" in path), 256, "the last beat")
    silent = [bar + 1 for bar in range(0, 64, 4) if not any(o.after.heard(t, 4 * bar, 4 * bar + 16) for t in tracks)]
    same(silent, [], "silent phrases, by bar")


@tuning(
    "request-10",
    words="Lay out Intro 8, Verse 16, Drop 16, Outro 8 from my scenes, with locators.",
    set_file=sets.UNARRANGED,
    may=("+*/@*", "song/locators"),
    right=[step("arrange", sections=["Intro 8", "Verse 16", "Drop 16", "Outro 8"])],
    wrong=[step("arrange", sections=["Intro 8", "Verse 16", "Break 16 as Drop", "Outro 8"])],
)
def _(o):
    sections = (("Intro", 1, 0, 32), ("Verse", 2, 32, 96), ("Drop", 4, 96, 160), ("Outro", 5, 160, 192))
    locators = [each for each in o.after["song/locators"] if each[0] != 192]
    same(locators, [(start, name) for name, _, start, _ in sections], "locators")
    for track in DEMO_TRACKS:
        for name, slot, start, end in sections:
            source = o.before.clips.get(f"{track}/slot {slot}")
            expected = [(n.start, n.pitch) for n in source.played(end - start)] if source else []
            same(o.after.heard(track, start, end), expected, f"{track} in the {name}")
        same(o.after.heard(track, 192), [], f"{track} after the end")


@tuning(
    "request-11",
    words="Take the bass out of the first verse.",
    set_file=sets.broom_bap,
    may=(f"{BB_BASS}/@*",),
    right=[step("clear", [BB_BASS], range="9-25")],
    wrong=[step("clear", [BB_BASS], range="9-24")],
)
def _(o):
    same(o.after.heard(BB_BASS), [each for each in o.before.heard(BB_BASS) if not 32 <= each[0] < 96], "the bass")


@tuning(
    "request-12",
    words="Make the breakdown eight bars longer.",
    may=("*/@*", "*/printed", "Pad/devices/Warm Pad/LP Freq/driven", "song/locators"),
    right=[step("bars", edit="repeat", range="13-17", times=2)],
    wrong=[step("bars", edit="repeat", range="13-17")],
)
def _(o):
    o.holds("song/locators", [(0, "Intro"), (16, "Verse"), (48, "Break"), (96, "Drop"), (144, "Outro")])
    for track in DEMO_TRACKS:
        same(o.after.heard(track, 0, 48), o.before.heard(track, 0, 48), f"{track} before the break")
        same(o.after.heard(track, 96), o.before.heard(track, 64), f"{track} after the break")
        assert o.after.heard(track, 48, 96) or not o.before.heard(track, 48, 64), f"{track} has left the break"
    assert "automation" in o.warnings.lower(), "the preview does not warn that automation stays behind"


@tuning(
    "request-13",
    words="Bass down 3 dB.",
    set_file=sets.broom_bap,
    may=(f"{BB_BASS}/volume",),
    right=[step("set", BB_BASS, volume="down 3 dB")],
    wrong=[step("set", BB_BASS, volume="-3 dB")],
)
def _(o):
    o.holds(f"{BB_BASS}/volume", -22.7, within=0.1)


def _hall(**values):
    track = step("add_track", name="Hall", kind="return")
    return [track, step("add_device", "C", name="Reverb", **values), step("set", "Vocal", **{"send C": "-12 dB"})]


@tuning(
    "request-14",
    words="New reverb return, 2.5 s, fully wet; send the vocal at -12.",
    may=("+*", "Vocal/send C"),
    right=_hall(**{"Decay Time": "2.5 s", "Dry/Wet": "100%"}),
    wrong=_hall(**{"Decay Time": "2.5 s", "Dry/Wet": "50%"}),
)
def _(o):
    reverb = o.device(o.new_track(), "Reverb")
    o.holds(f"{reverb}/Decay Time" if f"{reverb}/Decay Time" in o.after.facts else f"{reverb}/Decay", 2500, within=25)
    o.holds(f"{reverb}/Dry/Wet", 100)
    o.holds("Vocal/send C", -12)


def cuts(o, track, side):
    """The frequencies of a track's active "High" or "Low" pass filters."""
    facts = o.after
    for eq in o.devices(track, "EQ Eight"):
        for band in range(1, 9):
            if facts[f"{eq}/{band} Filter On A"] == "On" and f"{side} Pass" in facts[f"{eq}/{band} Filter Type A"]:
                yield facts[f"{eq}/{band} Frequency A"]
    for each in o.devices(track, "Auto Filter"):
        if facts[f"{each}/Filter Type"] == f"{side}-pass":
            yield facts[f"{each}/Frequency"]


_THINNED = ("Keys", "Pad", "Guitar", "Vocal")


@tuning(
    "request-15",
    words="High-pass everything at 120 Hz apart from kick and bass.",
    set_file=sets.STEMS,
    may=(*(f"+{track}/devices/*" for track in _THINNED), "Keys/devices/EQ Eight/1 *"),
    right=[step("add_device", list(_THINNED), name="EQ Eight", reuse=True, **{"low cut": "120 Hz"})],
    wrong=[step("add_device", list(_THINNED), name="EQ Eight", **{"low cut": "120 Hz"})],
)
def _(o):
    for track in _THINNED:
        found = list(cuts(o, track, "High"))
        assert len(found) == 1 and abs(found[0] - 120) <= 2.4, f"{track} has low cuts at {found}"
    same(o.new("Keys/devices/*"), [], "new devices on Keys, which had its low cut already")


@tuning(
    "request-16",
    words="Duck the bass from the kick.",
    set_file=sets.STEMS,
    may=("+Bass/devices/*",),
    right=[step("add_device", "Bass", name="Compressor", sidechain="Kick", Threshold="-24 dB")],
    wrong=[step("add_device", "Bass", name="Compressor", Threshold="-24 dB")],
)
def _(o):
    compressor = o.device("Bass", "Compressor")
    o.holds(f"{compressor}/S/C On", "On")
    o.holds(f"{compressor}/source", "Kick")
    assert o.after[f"{compressor}/Threshold"] < 0, "with the threshold at 0 dB, nothing ducks"


@tuning(
    "request-17",
    words="New track with a 909 kit.",
    may=("+*",),
    right=[step("add_track", name="909", instrument="909 kit")],
    wrong=[step("add_track", name="909", instrument="Drum Rack")],
)
def _(o):
    kit = o.device(o.new_track(), "Drum Rack")
    assert "909" in o.after[f"{kit}/name"] and o.after.under(f"{kit}/chains/*/devices/*"), "the pads hold no 909"


def envelope(o, path, beats):
    """The parameter of the clip's one envelope, and its values at those beats."""
    node = o.after.nodes[o.one_new(f"{path}/envelopes/*")]
    return node.parameter.name, [shown(node.parameter, node.value_at_time(beat)) for beat in beats]


@tuning(
    "request-18",
    words="Open the pad's filter from 200 Hz to 8 kHz across this 8-bar clip.",
    set_file=song(midi("Pad", clip("Wash", 32, sets.chords((57, 60, 64), (53, 57, 60), beats=16)))),
    select="Pad/slot 1",
    may=("+Pad/slot 1/envelopes/*", "+Pad/devices/Auto Filter"),
    right=[step("automate", "Pad/slot 1", parameter="Drift/LP Freq", values=["200 Hz", "8 kHz"])],
    wrong=[step("automate", "Pad/slot 1", parameter="Drift/LP Freq", values=["200 Hz", "8 kHz"], bars="1-5")],
)
def _(o):
    name, values = envelope(o, "Pad/slot 1", [0.001, *range(1, 32), 31.999])
    assert name in ("LP Freq", "Frequency"), f"the envelope is for {name}"
    assert all(a < b for a, b in pairwise(values)), "the envelope does not rise throughout"
    assert abs(values[0] - 200) <= 10 and abs(values[-1] - 8000) <= 400, f"it runs from {values[0]} to {values[-1]}"


@tuning(
    "request-19",
    words="Delete the empty tracks.",
    set_file=sets.techno,
    may=("-8-MIDI",),
    right=[step("delete", "8-MIDI")],
    wrong=[step("delete", ["8-MIDI", "Juno 60"])],
)
def _(o):
    assert "8-MIDI" not in o.after.nodes, "8-MIDI is still there"


_FORM = "88 BPM. Intro 1-4, Hook 5-8, Verse 9-24, Hook 25-32, Verse 33-48, Hook 49-62, and it ends at bar 63."


@tuning(
    "request-20",
    words="Tempo and structure?",
    set_file=sets.broom_bap,
    right=[_FORM],
    wrong=[_FORM.replace("Verse 33", "Verse 32")],
)
def _(o):
    o.says(r"\b88\b", "intro", "hook", "verse", r"\b6[23]\b")
    numbers = set(re.findall(r"\d+", o.reply))
    same([bar for bar in (1, 5, 9, 25, 33, 49) if str(bar) not in numbers], [], "sections' bars left out")


@tuning(
    "request-21",
    words="Why can't I hear the lead?",
    set_file=sets.demo_with("Bass", {"soloed": True}),
    right=["Bass is soloed, which silences the rest."],
    wrong=["The lead is low, at -11 dB, and plays only in the drop."],
)
def _(o):
    o.says("solo", "bass")
