import gzip
import re
from functools import cache
from xml.dom import minidom
from xml.etree import ElementTree

import pytest

from fake_live.devices.catalogue import MODELS
from fake_live.lom import NotSimulated, World
from fake_live.sets import SetError, als_xml, load_als
from tests.fake_live.devices.lookup import named, names, readout
from tests.shared_data import shared

SETS = ("Broom Bap", "Techno Live Set", "Max Test")


def path_of(name):
    return shared(f"sets/{name}.als")


def opened(path, version="12.4"):
    world = World(version)
    world.open(load_als(path))
    return world


@cache
def xml_of(name):
    data = path_of(name).read_bytes()
    return (data if data.startswith(b"<") else gzip.decompress(data)).decode()


@pytest.fixture(scope="module")
def broom_bap():
    return opened(path_of("Broom Bap")).song


def clips_in_text(text):
    """Read with regular expressions, so that nothing is shared with the loader."""
    for kind, body in re.findall(r"<(Midi|Audio)Clip (.*?)</\1Clip>", text, re.S):
        name = minidom.parseString(re.search(r"<Name Value=.*?/>", body)[0]).firstChild.getAttribute("Value")
        notes = [
            (int(pitch), *(round(float(value), 4) for value in fields))
            for events, pitch in re.findall(r'<KeyTrack (.*?)<MidiKey Value="(\d+)"', body, re.S)
            for fields in re.findall(r'Time="(.*?)" Duration="(.*?)" Velocity="(.*?)".*? OffVelocity="(.*?)"', events)
        ]
        span = tuple(float(value) for value in re.findall(r'<Current(?:Start|End) Value="(.*?)"', body))
        yield kind, name, sorted(notes), span


def as_loaded(clip):
    notes = clip.get_all_notes_extended() if clip.is_midi_clip else ()
    fields = ((n.pitch, n.start_time, n.duration, n.velocity, n.release_velocity) for n in notes)
    kind = "Midi" if clip.is_midi_clip else "Audio"
    return kind, clip.name, sorted(tuple(round(value, 4) for value in each) for each in fields)


@pytest.mark.parametrize("name", SETS)
def test_tracks_clips_and_notes_equal_the_files(name):
    song = opened(path_of(name)).song
    saved = re.findall(r"<(Midi|Audio|Group|Return)Track Id(.*?)</\1Track>", xml_of(name), re.S)
    for track, (kind, body) in zip([*song.tracks, *song.return_tracks], saved, strict=True):
        assert track.name == re.search(r'<EffectiveName Value="(.*?)"', body)[1]
        assert (track.is_foldable, track.has_midi_input) == (kind == "Group", kind == "Midi")
        lanes, _, rest = body.partition("<AreTakeLanesFolded")
        slots, _, timeline = rest.partition("<FreezeSequencer")[0].partition("</ClipSlotList>")
        for text, clips, placed in (
            (slots, [slot.clip for slot in track.clip_slots if slot.has_clip], False),
            (timeline, track.arrangement_clips, True),
            (lanes, [clip for lane in track.take_lanes for clip in lane.arrangement_clips], True),
        ):
            expected = sorted(each if placed else each[:3] for each in clips_in_text(text))
            spans = [((clip.start_time, clip.end_time),) if placed else () for clip in clips]
            assert sorted(as_loaded(clip) + span for clip, span in zip(clips, spans, strict=True)) == expected


def test_broom_bap_has_its_tempo_structure_scale_and_selection(broom_bap):
    bars = sorted((cue.time / 4 + 1, cue.name) for cue in broom_bap.cue_points)
    assert bars == [(1, "Intro"), (5, "Hook"), (9, "Verse"), (25, "Hook"), (33, "Verse"), (49, "Hook"), (63, "End")]
    assert (broom_bap.tempo, broom_bap.signature_numerator, broom_bap.signature_denominator) == (88, 4, 4)
    assert (broom_bap.root_note, broom_bap.scale_name) == (11, "Minor")
    assert (broom_bap.name, broom_bap.file_path) == ("Broom Bap", str(path_of("Broom Bap")))
    assert broom_bap.view.selected_track == broom_bap.tracks[10]


def test_broom_baps_bass_has_its_level_group_and_verse(broom_bap):
    bass = named(broom_bap.tracks, "14-Beat That Bass")
    assert (readout(bass.mixer_device.volume), bass.group_track.name) == ("-19.7 dB", "10 Main Buss")
    assert any(clip.start_time < 96 and clip.end_time > 32 for clip in bass.arrangement_clips)


def test_routing_and_automation_flags_load(broom_bap):
    assert named(broom_bap.tracks, "2 Drum Buss").output_routing_type.display_name == "21 All"
    assert broom_bap.tracks[2].output_routing_type.attached_object == broom_bap.tracks[1]
    assert broom_bap.master_track.mixer_device.song_tempo.automation_state == 0
    assert any(send.automation_state == 1 for send in broom_bap.tracks[2].mixer_device.sends)


def test_racks_load_with_pads_samples_and_macros(broom_bap):
    pad = broom_bap.tracks[2].devices[0].drum_pads[36]
    assert (pad.name, pad.chains[0].devices[0].sample.length) == ("Slice 1", 940801)
    rack = named(broom_bap.tracks, "14-Beat That Bass").devices[0]
    operator = named(rack.chains[0].devices, "Beat That Bass")
    assert (rack.parameters[1].value, rack.has_macro_mappings) == (46, True)
    assert readout(named(operator.parameters, "Filter Freq")) == "11.5 kHz"
    assert not all(parameter.is_enabled for parameter in operator.parameters)


def test_a_catalogued_device_loads_in_its_own_units(broom_bap):
    roar = broom_bap.tracks[16].devices[0]
    assert [readout(named(roar.parameters, name)) for name in ("Tone Freq", "Drive")] == ["95.4 Hz", "4.6 dB"]


def test_a_loop_that_starts_late_keeps_its_length():
    song = opened(path_of("Max Test")).song
    assert (song.loop_start, song.loop_length) == (8, 16)


def test_devices_outside_the_catalogue_keep_the_files_values(broom_bap):
    rack = named(broom_bap.tracks, "14-Beat That Bass").devices[0]
    chorus = named(rack.chains[0].devices, "Chorus")
    assert (chorus.parameters[0].name, len(chorus.parameters) > 5) == ("Device On", True)
    assert all(each.min <= each.value <= each.max for each in chorus.parameters)
    shaper = broom_bap.tracks[5].devices[0]
    assert (shaper.name, shaper.class_name) == ("kHs Transient Shaper", "PluginDevice")
    assert "" not in names(shaper.parameters)


@pytest.mark.parametrize("name", SETS[:2])
def test_the_catalogues_paths_and_ranges_fit_real_files(name):
    document = ElementTree.fromstring(xml_of(name))
    devices = [device for chain in document.iter("Devices") for device in chain]
    for model in (model for model in MODELS if model.reads_files):
        for element in (device for device in devices if device.tag == model.class_name):
            # Simpler saves its LFO only while that is on.
            for control in (each for each in model.controls if "SimplerLfo" not in each.saved):
                value = control.from_file(als_xml.to_number(element.find(f"{control.saved}/Manual").get("Value")))
                curve = control.curve
                kept = curve.shown(curve.raw(value))
                assert kept == pytest.approx(value, rel=1e-3, abs=0.51) or value > 1e9, (model.name, control.names)


def test_the_techno_set_has_one_empty_track_and_sidechains_from_its_kick():
    song = opened(path_of("Techno Live Set"), "12.1").song
    empty = [t for t in song.tracks if not (t.devices or t.arrangement_clips or any(s.has_clip for s in t.clip_slots))]
    assert names(empty) == ["8-MIDI"]
    assert named(song.tracks, "Moog Sub 37").has_audio_output
    compressors = [device for track in song.tracks for device in track.devices if device.class_name == "Compressor2"]
    assert {each.input_routing_type.display_name for each in compressors} == {"Kick"}


def test_a_repeat_load_shares_the_reading_but_no_state():
    path = path_of("Broom Bap")
    first, second = opened(path), opened(path)
    assert load_als(path) is load_als(str(path))
    before = second.snapshot()
    first.song.tracks[2].devices[0].chains[0].devices[0].parameters[0].value = 0
    assert first.snapshot() != before == second.snapshot()


def test_per_note_expression_is_kept_where_no_call_can_read_it():
    world = opened(path_of("Broom Bap"))
    clip = world.song.tracks[2].arrangement_clips[0]
    assert any(note.expression for note in world.node(clip).notes)
    assert not hasattr(clip.get_all_notes_extended()[0], "expression")


CLIP = """<ClipSlot><ClipSlot><Value><MidiClip><Name Value="Ünï &amp; co"/>
<Loop><LoopStart Value="1"/><LoopEnd Value="4"/><StartRelative Value="-1"/><LoopOn Value="true"/><OutMarker Value="4"/>
</Loop><Envelopes><Envelopes><ClipEnvelope><EnvelopeTarget><PointeeId Value="{target}"/></EnvelopeTarget><Automation>
<Events><FloatEvent Time="-63072000" Value="1"/><FloatEvent Time="0" Value="0.5011872"/></Events></Automation>
</ClipEnvelope></Envelopes></Envelopes><Notes><KeyTracks><KeyTrack><Notes><MidiNoteEvent Time="-0.5" Duration="1"
Velocity="90" VelocityDeviation="-20" OffVelocity="10" Probability="0.5" IsEnabled="false" NoteId="1"/></Notes>
<MidiKey Value="60"/></KeyTrack></KeyTracks></Notes></MidiClip></Value></ClipSlot></ClipSlot>"""


def test_a_live_11_session_clip_keeps_its_note_fields_and_envelope(tmp_path):
    document = ElementTree.fromstring(xml_of("Max Test"))
    target = document.find(".//MidiTrack//Mixer/Volume/AutomationTarget").get("Id")
    document.find(".//MainSequencer/ClipSlotList")[0] = ElementTree.fromstring(CLIP.format(target=target))
    document.find(".//MasterTrack//TimeSignature/Manual").set("Value", "302")
    (tmp_path / "Set.als").write_bytes(gzip.compress(ElementTree.tostring(document)))
    song = opened(tmp_path / "Set.als").song
    track = song.tracks[0]
    clip = track.clip_slots[0].clip
    (note,) = clip.get_all_notes_extended()
    assert (clip.name, clip.start_marker, clip.loop_start, note.start_time) == ("Ünï & co", 0, 1, -0.5)
    assert (note.mute, note.probability, note.velocity_deviation, note.release_velocity) == (True, 0.5, -20, 10)
    assert clip.automation_envelope(track.mixer_device.volume).value_at_time(2) == pytest.approx(0.7)
    assert (song.signature_numerator, song.signature_denominator) == (6, 8)


def with_envelope(tmp_path, parameter, events):
    document = ElementTree.fromstring(xml_of("Max Test"))
    target = document.find(f".//MidiTrack//Mixer/{parameter}/AutomationTarget").get("Id")
    slot = re.sub("<Events>.*</Events>", f"<Events>{events}</Events>", CLIP.format(target=target))
    document.find(".//MainSequencer/ClipSlotList")[0] = ElementTree.fromstring(slot)
    (tmp_path / "Set.als").write_bytes(ElementTree.tostring(document))
    return opened(tmp_path / "Set.als").song.tracks[0].clip_slots[0].clip.automation_envelopes[0]


def test_a_switchs_envelope_steps_instead_of_sloping(tmp_path):
    events = '<BoolEvent Time="-63072000" Value="true"/><BoolEvent Time="1" Value="false"/>'
    envelope = with_envelope(tmp_path, "Speaker", events + '<BoolEvent Time="3" Value="true"/>')
    assert [envelope.value_at_time(time) for time in (0.5, 2, 3.5)] == [1, 0, 1]


def test_a_curved_envelope_is_not_read_as_straight(tmp_path):
    curve = 'CurveControl1X="0" CurveControl1Y="1" CurveControl2X="0" CurveControl2Y="1"'
    envelope = with_envelope(
        tmp_path, "Pan", f'<FloatEvent Time="0" Value="-1" {curve}/><FloatEvent Time="4" Value="1"/>'
    )
    assert envelope.events_in_range(0, 4)[0].control_coefficients.y1 == 1
    with pytest.raises(NotSimulated):
        envelope.value_at_time(2)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda xml: b"", "is empty"),
        (lambda xml: gzip.compress(xml)[:500], "cut short"),
        (lambda xml: xml[:5000], "cut short"),
        (lambda xml: b"MThd\0\0\0\6", "not a Live Set"),
        (lambda xml: gzip.compress(b"<svg/>"), "is XML, but not a Live Set"),
        (lambda xml: b'<Ableton MinorVersion="12.0"><Operator/></Ableton>', "is XML, but not a Live Set"),
        (lambda xml: xml.replace(b'"11.0_', b'"9.5_'), "Open it in Live 11 or later"),
        (lambda xml: xml.replace(b"Mixer", b"Mixed"), "is damaged"),
        (lambda xml: gzip.compress(bytes(2**20 + 1)), "past the limit of 1 MB"),
    ],
)
def test_a_file_that_is_not_a_set_gets_a_clear_error(tmp_path, monkeypatch, spoil, message):
    monkeypatch.setattr(als_xml, "LARGEST_XML", 2**20)
    (tmp_path / "Bad.als").write_bytes(spoil(xml_of("Max Test").encode()))
    with pytest.raises(SetError, match=f"Bad.als .*{message}"):
        load_als(tmp_path / "Bad.als")


@pytest.mark.parametrize("name", ["missing.als", "."])
def test_a_path_that_is_no_file_gets_a_clear_error(tmp_path, name):
    with pytest.raises(SetError, match="Cannot read"):
        load_als(tmp_path / name)
