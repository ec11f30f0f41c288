import random

import pytest

from LiveSmith.music.notation import parse_notes
from LiveSmith.music.notes import MusicError, Note
from LiveSmith.music.smf import Track, describe_midi, read_midi, write_midi
from LiveSmith.music.smf.contents import BEND, PRESSURE, PROGRAM
from LiveSmith.music.smf.names import DRUMS
from LiveSmith.music.smf.pedal import sustained
from tests.midi_bytes import END, band, chunk, line, meta, pedal, smf, track
from tests.shared_data import shared

SCALE = [60, 62, 64, 65, 67, 69, 71, 72]
ONE = track([(60, 0, 1)])


def plain(notes):
    return [(note.pitch, note.start, note.duration) for note in notes]


def only_part(*arguments, **options):
    (part,) = read_midi(smf(track(*arguments, **options))).parts
    return part


def test_every_valid_case_is_read_and_described():
    read = {path.stem: read_midi(path.read_bytes()) for path in shared("smf").glob("*.mid") if path.stat().st_size}
    assert len(read) == 54
    assert all(describe_midi(midi, "f1", 600).startswith("MIDI, ") for midi in read.values())
    for name in ("c-major-scale", "non-midi-track", "running-status-sysex", "running-status-metaevent", "vlq-4-byte"):
        assert [note.pitch for note in read[f"test-{name}"].parts[0].notes()] == SCALE
    assert [(read[f"test-2-tracks-type-{n}"].format, len(read[f"test-2-tracks-type-{n}"].parts)) for n in range(3)] == [
        (n, 2) for n in range(3)
    ]
    assert [(part.track, part.channel) for part in read["test-multichannel-chords-0"].parts] == [(1, 1), (1, 2), (1, 3)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>", "not a Standard MIDI File"),
        (b"RIFF\0\0\0\0RMIDdata" + smf(ONE), "RMID"),
        (b"SMF2CLIP" + bytes(16), "MIDI 2.0"),
        (smf(ONE, resolution=0xE728), "SMPTE"),
        (smf(ONE, resolution=0), "header"),
        (smf(ONE, form=3), "header"),
        (smf(ONE)[:10], "cut short"),
        (smf(ONE)[:-3], "cut short"),
        (smf(ONE, ONE)[: -len(ONE)], "cut short"),
        (smf(ONE, chunk(b"\x00\x90\x3c")), "track 2 ends inside an event"),
        (smf(chunk(b"\x00\x3c\x40" + END)), "track 1 holds bytes that are no MIDI event"),
        (smf(chunk(b"\xff" * 9)), "no MIDI event"),
        (smf(*[ONE] * 513), "more than 512 parts"),
        (smf(ONE) + bytes(8 << 20), "at most 8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_its_cause(data, cause):
    with pytest.raises(MusicError, match=cause):
        read_midi(data)


def test_damage_anywhere_gives_a_message_or_a_file_that_can_be_described():
    odd = [meta(0x58, b"\x03\x02\x18\x08"), meta(0x59, b"\xfe\x01"), meta(0x51, b"\x07\xa1\x20"), (0, b"\xc0\x05")]
    chance, whole, refused = random.Random(1), smf(track(line(6), "A", events=odd + pedal(0, 1))), 0
    for _ in range(1000):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice([0, 0xFF, chance.randrange(256)])
        try:
            midi = read_midi(bytes(data))
        except MusicError:
            refused += 1
        else:
            assert describe_midi(midi, "f1")
    assert 0 < refused < 1000


def test_files_as_programs_really_leave_them():
    clean = plain(read_midi(smf(ONE)).parts[0].notes())
    for data in (smf(ONE) + b"\x1a" * 50, bytes(128) + smf(ONE), smf(chunk(ONE[8:-4]))):
        assert plain(read_midi(data).parts[0].notes()) == clean
    names = ["贝斯".encode(), "Flûte".encode("cp1252"), b"Lead\0\n"]
    assert [only_part([(60, 0, 1)], name).label for name in names] == ["贝斯", "Flûte", "Lead"]


def test_notes_that_overlap_never_end_or_have_no_length():
    assert plain(only_part([(60, 0, 2), (60, 1, 2)]).notes()) == [(60, 0, 2), (60, 1, 2)]
    assert plain(only_part([(36, 1, 0)]).notes()) == [(36, 1, 1 / 480)]
    hanging = [(0, b"\x90\x3c\x40"), (480, b"\xb0\x7b\x00"), (480, b"\x90\x3e\x40"), meta(1, b"end", 1440)]
    assert plain(only_part(events=hanging).notes()) == [(60, 0, 1), (62, 1, 2)]


def test_the_pedal_holds_notes_until_it_lifts_or_the_key_is_struck_again():
    notes = [(48, 0, 1), (60, 1, 0.5), (64, 1, 4), (60, 2, 0.5), (67, 4, 0.5), (69, 5, 0.5)]
    part = read_midi(
        smf(track(notes), track(events=pedal(1, 3) + pedal(5, 7)[:1]), track([(1, 0, 9)], channel=2))
    ).parts[0]
    assert part.has_pedal
    held = [(48, 0, 1), (60, 1, 1), (64, 1, 4), (60, 2, 1), (67, 4, 0.5), (69, 5, 0.5)]
    assert plain(sustained(part.notes(), part)) == held


def test_what_is_written_is_read_back():
    notes = [Note(60, 0, 1 / 3, 90, release_velocity=10), Note(60, 1 / 3, 2, 127), Note(62, 5, 1, mute=True)]
    midi = read_midi(write_midi([Track("贝斯", notes, 3, 33), Track("", [Note(36, 0, 1)], 10)], 92.5, (6, 8), 12))
    assert (midi.tempo, midi.meter, midi.length) == (92.5, (6, 8), 12)
    assert [(part.label, part.channel, part.instrument) for part in midi.parts] == [
        ("贝斯", 3, "Finger Bass"),
        ("Drums", 10, "Drums"),
    ]
    assert midi.parts[0].notes() == notes[:2]
    lanes = {64: [(0, 127), (1, 0), (1, 127)], BEND: [(0.5, -8192)], PRESSURE: [(0, 5)], PROGRAM: [(2, 4)]}
    assert read_midi(write_midi([Track("", notes, controls=lanes)])).parts[0].lanes() == lanes
    with pytest.raises(MusicError, match="before bar 1"):
        write_midi([Track("", [Note(60, -1, 1)])])


def test_the_description_gives_the_notes_in_our_notation_with_all_that_surrounds_them():
    midi = read_midi(band(4))
    text = describe_midi(midi, "f1")
    assert text.startswith('MIDI, 4 bars of 4/4, 92 BPM\nPart 1 "Piano": track 2, channel 1, 12 notes, F3 to E4\n')
    assert "CC64 sustain pedal 0 to 127 (8 events)" in text
    drums = text.partition("C1 to F#1\n")[2].partition("\nStep")[0]
    assert plain(parse_notes(drums, pads=DRUMS)) == plain(midi.parts[2].notes())
    assert "127 at 2|1, 0 at 2|4.5" in describe_midi(midi, parts=midi.parts[:1], span=(4, 8))

    changes = [meta(0x51, b"\x07\xa1\x20"), meta(0x51, b"\x0f\x42\x40", 1920), meta(6, b"Drop", 1920), (0, b"\xc0\x21")]
    text = describe_midi(read_midi(smf(track(line(4000), "Bass", events=changes))), "f2", 1000)
    assert len(text) < 1400
    for fact in ("Tempo changes: 60 at 2|1", '"Drop" at 2|1', "Finger Bass", "not shown from bar", '"f2/part N"'):
        assert fact in text
