"""Whatever a parser is given, it gives a sound result or a refusal that was written for people."""

import io
import json
import math
from itertools import pairwise
from pathlib import Path

import pytest

from LiveSmith.agent.chat.markdown import Blocks
from LiveSmith.agent.skills.skill import read_skill
from LiveSmith.documents import pages, sound
from LiveSmith.documents.formats import Unreadable
from LiveSmith.extensions.mcp import rpc
from LiveSmith.music import harmony, score, smf
from LiveSmith.music.notation import format_notes, parse_notes
from LiveSmith.music.notes import MAX_NOTES, MusicError
from LiveSmith.music.time import parse_length, parse_position
from LiveSmith.music.transforms import OPERATIONS, Context, transform
from LiveSmith.net.sse import EventStream
from LiveSmith.workshop import Refusal
from tests import midi_bytes
from tests.documents import making
from tests.endurance import mutation

SAMPLES = Path(making.__file__).with_name("samples")
METERS = ((4, 4), (4, 4), (6, 8), (7, 16), (1, 1), (99, 16))
PADS = {36: "Kick", 38: "Snare", 42: "Closed Hat"}
NOTATION = (
    "/8 v90\n1| A0/8.v110 @2.5 A1 r/4 D1 A0v85",
    "2,4| A2-C3-E3/2 {G7}/2\n| [C3 E3 G3]:1.5 eb2/8t",
    "1-2| Kick: x... ..x. X_o. ....\n1-2| Snare: 2 4v80\n3-6| repeat 1-2",
    "5|2.5 C3/16*4 p50% D3v80-110 off40 mute E3/20",
    "1| @2+1/3 C3:0.25 .52 D3:0.1 ..01 E3:1 // late",
    "0| C1 (Kick): /8 X=110 x.x.X.x.",
)
SELECTIONS = ("", "hats:", "bars 1-2 not kick:", "C1-B2 beats 2 4:", "1|3-2|1 vel<140:", "top length<1/2:", ">C0 <C5:")
CHARTS = ("Am7 Dm7 | G7 | Cmaj7", "F#m7b5/A B7(b9,#11) | Em6/9 % | N.C.", "ii7 V7/V bVIImaj7 I64", "Csus4 Dadd9 E°7 FΔ")


def check_notes(notes):
    assert len(notes) <= MAX_NOTES
    for note in notes:
        assert 0 <= note.pitch < 128 and 0 <= note.velocity < 128, "A note is out of range"
        assert math.isfinite(note.end) and note.duration > 0, "A note has no length"


def test_notation(fuzz):
    for _ in fuzz.rounds(300):
        text, meter = mutation.text(fuzz, fuzz.choice(NOTATION), NOTATION), fuzz.choice(METERS)
        with fuzz.trying((text, meter), MusicError):
            check_notes(notes := parse_notes(text, meter, PADS))
            again = parse_notes(format_notes(notes := notes[:200], meter, PADS), meter, PADS)
            assert sorted(note.pitch for note in again) == sorted(note.pitch for note in notes), "Notes were lost"
    fuzz.verdict()


def test_an_artifacts_parts(fuzz):
    for _ in fuzz.rounds(60):
        whole = f"tempo 90\nmeter 4/4\nlength 8 bars\npart Keys\n{fuzz.choice(NOTATION[:2])}\npart Drums\n{NOTATION[2]}"
        with fuzz.trying(text := mutation.text(fuzz, whole, NOTATION), MusicError):
            written = score.write(score.Score((), 120, (4, 4)), text, "Idea", score.EVERYTHING, {})
            assert math.isfinite(written.tempo)
    fuzz.verdict()


def test_transforms(fuzz):
    notes = parse_notes(f"1| {NOTATION[2].partition('|')[2]}".partition("\n")[0] + "\n2| {Am7}/2 {G}/2", pads=PADS)
    scripts = [f"{each.names.split()[0]} {example}" for each in OPERATIONS for example in each.examples]
    for _ in fuzz.rounds(400):
        steps = "; ".join(f"{fuzz.choice(SELECTIONS)} {fuzz.choice(scripts)}" for _ in range(fuzz.randint(1, 2)))
        with fuzz.trying(script := mutation.text(fuzz, steps, scripts), MusicError):
            check_notes(transform(notes, script, Context(fuzz.choice(METERS), pads=PADS)))
    fuzz.verdict()


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("1-9999| C3/64*64", ""),
        ("1| C3/999*999999999", ""),
        ("1-9999| Kick: /64 x", ""),
        ("1| {C13}/64*64\n2-9999| repeat 1", ""),
        ("1| C3/64*64\n" + "1-2| repeat 1\n" * 60 + "3-9999| repeat 1-2", ""),
        ("1| {C13}:30000", "arpeggiate 1/999"),
        ("1| {C13}/1", "stretch x9000; arpeggiate 1/64"),
    ],
)
def test_a_few_characters_cannot_make_millions_of_notes(text, script):
    with pytest.raises(MusicError):
        transform(parse_notes(text, pads=PADS), script or "mute", Context())


def test_chord_symbols_keys_and_times(fuzz):
    key = harmony.parse_key("Eb major")
    for _ in fuzz.rounds(150):
        with fuzz.trying(chart := mutation.text(fuzz, fuzz.choice(CHARTS), CHARTS), MusicError):
            spans = harmony.parse_progression(chart, meter := fuzz.choice(METERS), key)[:6]
            harmony.format_progression(spans, meter, key)
            check_notes(harmony.generate_part(spans, fuzz.choice(("chords", "bass")), meter=meter))
        for parse, sample in (
            (harmony.parse_chord, fuzz.choice(fuzz.choice(CHARTS).split())),
            (harmony.parse_key, "F# harmonic minor"),
            (parse_position, fuzz.choice(("5|2.5", "9", "3.2.1", "1|2+1/3"))),
            (parse_length, fuzz.choice(("1/8t", "2 beats", "1.5 bars", "4"))),
        ):
            with fuzz.trying(text := mutation.text(fuzz, sample, CHARTS), MusicError):
                result = parse(text)
                assert not isinstance(result, float) or math.isfinite(result)
    fuzz.verdict()


def test_midi_files(fuzz):
    events = [midi_bytes.meta(0x58, b"\x06\x03\x18\x08"), midi_bytes.meta(0x59, b"\xfe\x01"), (9, b"\xe0\x00\x50")]
    events += [midi_bytes.meta(6, b"Verse"), (0, b"\xf0\x02\x7e\xf7"), (0, b"\xc0\x05")]
    samples = [midi_bytes.band(1), midi_bytes.smf(midi_bytes.track(midi_bytes.line(4), "A", events=events), form=0)]
    for _ in fuzz.rounds(250):
        with fuzz.trying(data := mutation.binary(fuzz, fuzz.choice(samples)), MusicError):
            midi = smf.read_midi(data)
            smf.describe_midi(midi).encode()
            for part in midi.parts:
                check_notes(list(part.each(range(part.count))))
    fuzz.verdict()


@pytest.mark.parametrize("name", ["lyrics.docx", "lyrics.odt", "cues.xlsx", "cues.ods", "pitch.pptx", "pitch.odp"])
def test_office_documents(fuzz, name):
    sample = (SAMPLES / name).read_bytes()
    for number in fuzz.rounds(12):
        data = fuzz.choice((mutation.package, mutation.package, mutation.binary))(fuzz, sample)
        with fuzz.trying(f"round {number}", Unreadable):
            assert making.read(data).text
    fuzz.verdict()


def test_a_cell_with_an_empty_address_follows_the_one_before():
    assert "1 | 2" in making.read(making.xlsx('<row r="1"><c r="A1"><v>1</v></c><c r=""><v>2</v></c></row>')).text


def test_rich_and_plain_text(fuzz):
    rich = (
        r"{\rtf1\ansi\ansicpg1252\uc1{\fonttbl{\f0\fcharset128 A;}}\f0 \'82\'a0\u233?\u-10179?\u-8263?\par"
        r"{\v hidden}{\*\x y}\bin2 ab\trowd a\cell b\row\tab end}"
    )
    for _ in fuzz.rounds(100):
        plain = mutation.binary(fuzz, "Verse\r\né 🎹".encode(fuzz.choice(("utf-8-sig", "utf-16", "utf-16-be"))))
        for data in b"{\\rtf" + mutation.utf8(fuzz, rich[5:]), b"{\\rtf" + mutation.binary(fuzz, rich.encode()), plain:
            with fuzz.trying(data, Unreadable):
                text = making.read(data).text
                assert "".join(page.decode() for page in pages.split(text.encode(), 16)) == text
    fuzz.verdict()


def test_audio_headers(fuzz):
    samples = {kind: (SAMPLES / f"beats.{kind}").read_bytes() for kind in ("flac", "mp3", "ogg")}
    samples |= {"wav": making.wav(bytes(400)), "aiff": making.aiff([0] * 100)}
    for _ in fuzz.rounds(30):
        for kind, sample in samples.items():
            with fuzz.trying(data := mutation.binary(fuzz, sample), Unreadable):
                found = sound.measure(io.BytesIO(data), kind)
                assert math.isfinite(found.seconds) and found.channels > 0 and found.sample_rate > 0
    fuzz.verdict()


def test_skill_files(fuzz):
    samples = [
        '---\nname: "my\\u00e9-skill" # 1\ndescription: >-\n  Two\n  lines\nmeta:\n  - a: 1\n---\nBody',
        "\ufeff---\r\nname: 'it''s'\r\ndescription: \"a \\ud83c\\udfb9 \\x41\\n\"\r\n...\r\n# Body",
    ]
    for _ in fuzz.rounds(200):
        with fuzz.trying(data := mutation.utf8(fuzz, fuzz.choice(samples)), Refusal):
            skill = read_skill(data)
            assert f"{skill.id}{skill.description}".encode() and skill.body
    fuzz.verdict()


def test_markdown_stays_text_however_it_arrives(fuzz):
    sample = "# A\n1. *b* `c` [d](https://e.example)\n   - ![f](g)\n\n> <script>\n\n|a|b|\n|-|-|\n|1|2|\n```\nx\n```"
    for _ in fuzz.rounds(25):
        with fuzz.trying(text := mutation.text(fuzz, sample)):
            blocks, cut = Blocks(), fuzz.randrange(len(text) + 1)
            blocks.feed(text[:cut])
            blocks.feed(text[cut:])
            assert not any("<script" in html or "<img" in html for html in blocks.html)
    fuzz.verdict()


def test_an_event_stream_reads_the_same_wherever_it_is_cut(fuzz):
    sample = "\ufeff: hi\r\nid: 7\r\nretry: 500\r\nevent: a\r\ndata: é\r\ndata:2\r\n\r\ndata: 3\r\rdata: 4\n\ndata: 5\n"

    def read(pieces):
        stream = EventStream()
        return [event for piece in pieces for event in stream.feed(piece)] + stream.flush(), stream.last_id

    for _ in fuzz.rounds(200):
        data = mutation.utf8(fuzz, sample)
        cuts = sorted({0, len(data), *(fuzz.randrange(len(data) + 1) for _ in range(12))})
        with fuzz.trying(data):
            assert read(data[a:b] for a, b in pairwise(cuts)) == read([data])
    fuzz.verdict()


def test_json_rpc(fuzz):
    samples = [
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "look", "_meta": {"progressToken": 1}}},
        {"jsonrpc": "2.0", "id": "a", "result": {"content": []}},
        {"jsonrpc": "2.0", "id": 2, "error": {"code": -32601, "message": "No", "data": {"supported": []}}},
    ]
    for _ in fuzz.rounds(200):
        sample = fuzz.choice(samples)
        for data in json.dumps(mutation.document(fuzz, sample)).encode(), mutation.utf8(fuzz, json.dumps(sample)):
            with fuzz.trying(data, rpc.RpcError):
                line = rpc.encode(rpc.decode(data))
                assert b"\n" not in line and rpc.encode(rpc.decode(line)) == line
    fuzz.verdict()
