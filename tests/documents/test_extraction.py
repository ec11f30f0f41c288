import codecs
import io
import random
import struct
import zipfile

import pytest

from LiveSmith.documents import pages
from LiveSmith.documents.extraction import ENOUGH_PLAIN, extract
from LiveSmith.documents.formats import Unreadable
from LiveSmith.documents.sound import measure
from LiveSmith.documents.writing import LONGEST
from tests.documents.making import archive, docx, odf, pptx, read, wav, xlsx
from tests.documents.office import SAMPLES, save_all

LYRICS = "Night Drive\nCafé lights and 夜色 🎹\nAm\tF\nHold {on} & go\n"
TABLE = "Double the chorus\n| Part | Key | Bars\n| Verse |  | 16\nThe end"
CUES = """## Sheet Cues 提示
[A1] Cue | BPM | [D1] Double | Due
[A2] Intro \\| Café | 92.5 | [D2] 185 (=B2*2) | 2027-02-01
[B5] 93.5 (=SUM(B2:B3))
## Sheet Gear
[A1] Juno"""
PITCH = "## Slide 1\nAlbum plan 专辑\nNotes: Mention the tour\n## Slide 3\nOut in May"
WRITTEN = {
    "lyrics.docx": f"# {LYRICS}- {TABLE}[1]\n[1] \tFade out",
    "lyrics.odt": f"# {LYRICS}- {TABLE} [Fade out]",
    "lyrics.rtf": f"\t{LYRICS} •\t{TABLE} [\tFade out]",
    "cues.xlsx": CUES,
    "cues.ods": CUES,
    "pitch.pptx": PITCH,
    "pitch.odp": PITCH,
}


@pytest.mark.parametrize("name", WRITTEN)
def test_what_libreoffice_wrote_is_read_without_its_hidden_content(name):
    found = read((SAMPLES / name).read_bytes())
    assert (found.suffix, found.text, found.cut) == (name.partition(".")[2], WRITTEN[name], False)


@pytest.mark.outside
def test_what_the_installed_libreoffice_writes_is_read_alike(tmp_path):
    save_all(tmp_path)
    for name, text in WRITTEN.items():
        assert read((tmp_path / name).read_bytes()).text.split() == text.split()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_word_hides_by_inherited_style_and_a_run_can_show_itself_again():
    styles = (
        '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
        '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
    )
    body = (
        f"""<w:p><w:pPr><w:pStyle w:val="B"/></w:pPr>{run("SECRET")}{run("one", '<w:vanish w:val="0"/>')}</w:p>"""
        '<w:p><w:pPr><w:tabs><w:tab w:val="left"/></w:tabs><w:rPr><w:vanish/></w:rPr></w:pPr>'
        f"""{run("two", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")}"""
        f"""<w:moveFrom>{run("SECRET")}</w:moveFrom><w:ins>{run(" three", '<w:rStyle w:val="Loop"/>')}</w:ins>"""
        "<w:r><w:instrText>SECRET</w:instrText></w:r>"
        f"<w:r><w:Choice><w:txbxContent><w:p>{run('box')}</w:p></w:txbxContent></w:Choice>"
        f"<w:Fallback><w:p>{run('box')}</w:p></w:Fallback></w:r>"
        f"<w:r><w:rPr><w:vanish/></w:rPr><w:drawing><w:p>{run('SECRET')}</w:p></w:drawing></w:r></w:p>"
    )
    assert read(docx(body, styles)).text == "one\ntwo three\nbox"


def test_slides_come_in_their_order_without_hidden_shapes_or_groups():
    def shape(text, hidden=0):
        return f'<sp><nvSpPr><cNvPr hidden="{hidden}"/></nvSpPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>'

    group = f'<grpSp><nvGrpSpPr><cNvPr hidden="1"/></nvGrpSpPr>{shape("SECRET")}</grpSp>'
    found = read(pptx(shape("SECRET", 1) + shape("First"), group + shape("Second")))
    assert found.text == "## Slide 1\nFirst\n## Slide 2\nSecond"


def test_cells_as_excel_stores_them():
    sheet = """<cols><col min="5" max="16384" hidden="1"/></cols><sheetData>
        <row r="1" hidden="1"><c r="A1"><f t="shared" si="0" ref="A1:A2">B1+$C$1</f><v>1</v></c></row>
        <row><c><f t="shared" si="0"/><v>0.30000000000000004</v></c><c><f>NOW()</f><v/></c>
          <c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="inlineStr"><is><t>SECRET</t></is></c></row>
        <row r="9"><c r="A9" t="s"><v>0</v></c><c r="B9" s="1"><v>1</v></c><c r="C9" s="2"><v>0.0025</v></c>
          <c r="D9" t="inlineStr"><is><t>a_x000D_
b</t></is></c></row></sheetData>"""
    strings = "<si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>"
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs>'
    assert read(xlsx(sheet, strings, styles, '<workbookPr date1904="1"/>')).text.split("\n") == [
        "## Sheet S",
        "[A2] 0.3 (=B2+$C$1) | (=NOW(), no stored value) | TRUE | #N/A",
        "[A9] 東京 | 1904-01-02 | 0:03:36 | a\\nb",
    ]


def styled(family, hiding):
    shared = f'<style:style style:name="Base" style:family="{family}">{hiding}</style:style>'
    return shared, f'<style:style style:name="Own" style:family="{family}" style:parent-style-name="Base"/>'


def test_opendocument_hides_by_inherited_styles():
    pages_ = (
        '<draw:page draw:style-name="Own"><text:p>SECRET</text:p></draw:page><draw:page><text:p>B</text:p></draw:page>'
    )
    styles = styled("drawing-page", '<style:drawing-page-properties presentation:visibility="hidden"/>')
    assert read(odf("presentation", pages_, *styles)).text == "## Slide 2\nB"
    body = (
        '<text:p text:style-name="Own">SECRET</text:p><text:section text:display="none"><text:p>SECRET</text:p>'
        '</text:section><text:p>a<text:s text:c="2"/><text:title>b</text:title></text:p>'
    )
    assert read(odf("text", body, *styled("paragraph", '<style:text-properties text:display="none"/>'))).text == "a  b"


def test_repeated_and_folded_cells_keep_their_addresses():
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'.format
    body = f"""<table:table table:name="SECRET" table:style-name="Own"/><table:table table:name="S">
        <table:table-column table:number-columns-repeated="2"/>
        <table:table-column-group table:display="false"><table:table-column/></table:table-column-group>
        <table:table-row-group table:display="false"><table:table-row table:number-rows-repeated="2">
          {cell("", "SECRET")}</table:table-row></table:table-row-group>
        <table:table-row><table:table-cell table:formula="of:=[$S.A1]"/></table:table-row>
        <table:table-row table:number-rows-repeated="1000000">
          {cell('table:number-columns-repeated="999999999"', "x")}</table:table-row></table:table>"""
    found = read(odf("spreadsheet", body, *styled("table", '<style:table-properties table:display="false"/>')))
    assert found.text == "## Sheet S\n[A3] (=$S.A1, no stored value)\n[A4:B1000003] x | [D4:XFD1000003] x"


def test_rich_text_as_textedit_and_a_chinese_wordpad_save_it():
    mac = rb"{\rtf1\ansi\ansicpg1252{\fonttbl\f0\fswiss\fcharset0 Helvetica;}\f0 Caf\'e9\
\uc0\u55356 \u57273  {\v SECRET}\v SECRET\v0 ok{\pict\bin3 }}{}}"
    assert read(mac).text == "Café\n🎹 ok"
    assert read(rb"{\rtf1\deff0{\fonttbl{\f0\fcharset134 \'cb\'ce;}}\'d2\'b9" b"\r\n" rb"\'c9\'ab\par}").text == "夜色"


CSV = 'Cue;BPM\n"Café\n夜色";92,5'


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_is_the_same_however_it_was_saved(encoding, ending):
    assert read(f"{CSV}\n".replace("\n", ending).encode(encoding)).text == CSV


@pytest.mark.parametrize("text", ["BM7 to E", "ID3 tags", "OggS", "MThd is a chunk", "PK", "The ftyp box", "<svg/>"])
def test_text_that_begins_like_another_format_is_text(text):
    assert read(text.encode(), "notes.txt").text == text


LAUGHS = '<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'
REFUSED = {
    "empty": (lambda: b"", "empty"),
    "blank": (lambda: codecs.BOM_UTF8 + b"\r\n", "no text"),
    "windows-1252": (lambda: "Café".encode("cp1252"), "CSV UTF-8"),
    "gbk": (lambda: "曲名,速度".encode("gbk"), "CSV UTF-8"),
    "binary": (lambda: bytes(range(256)), "NUL bytes"),
    "a stray NUL": (lambda: b"Intro\0,92.5,Am", "NUL bytes"),
    "doc": (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "old Office file"),
    "m4a": (lambda: b"\0\0\0 ftypM4A ", "WAV or MP3"),
    "als": (lambda: b"\x1f\x8b\x08", "Live Sets"),
    "zip": (lambda: archive({"a.txt": "a"}), "Archives"),
    "cut docx": (lambda: docx(run("a"))[:-40], "damaged"),
    "cut rtf": (lambda: rb"{\rtf1 {a", "damaged"),
    "bad xml": (lambda: docx("<w:p>"), "damaged"),
    "expanding": (lambda: docx(" " * 9_000_000), "expands"),
    "bzip2": (lambda: docx(run("a"), method=zipfile.ZIP_BZIP2), "unusual"),
    "entities": (lambda: docx(run("&b;"), prolog=LAUGHS), "expands"),
    "one long tag": (lambda: docx(f'<w:p a="{"a" * 600_000}"/>'), "expands"),
    "nested": (lambda: docx("<w:p>" * 300), "expands"),
    "many parts": (lambda: archive(dict.fromkeys(map(str, range(5001)), ""), zipfile.ZIP_STORED), "5,000 parts"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(case):
    make, cause = REFUSED[case]
    with pytest.raises(Unreadable, match=cause):
        read(make())


def zip64(data, filler):
    """The true sizes move to a Zip64 record, and the plain one is filled in as some writers do."""
    end = len(data) - 22
    entries, size, start = struct.unpack("<HLL", data[end + 10 : end + 20])
    wide = struct.pack("<4sQHHLLQQQQ", b"PK\x06\x06", 44, 45, 45, 0, 0, entries, entries, size, start)
    locator = struct.pack("<4sLQL", b"PK\x06\x07", 0, end, 1)
    return data[:end] + wide + locator + data[end : end + 8] + filler * 12 + data[end + 20 :]


def test_a_zip64_document_is_judged_by_its_true_size():
    assert read(zip64(docx(run("Verse")), b"\xff")).text == "Verse"
    with pytest.raises(Unreadable, match="5,000 parts"):
        read(zip64(REFUSED["many parts"][0](), b"\0"))


def test_length_and_time_are_bounded_and_say_so(monkeypatch):
    found = read(b"la " * LONGEST)
    assert (len(found.text), found.cut) == (LONGEST, True)
    assert read(("🎹" * 2 * LONGEST).encode("utf-8-sig")[:ENOUGH_PLAIN]).cut
    cells = "<row>" + '<c t="s"><v>0</v></c>' * 5000 + "</row>"
    assert read(xlsx(cells, f"<si><t>{'a' * 30_000}</t></si>")).cut

    long = docx(f"<w:p>{run('word')}</w:p>" * 2000)
    assert sum(1 for _ in extract(long, "zip")) > 20
    with pytest.raises(Unreadable, match="took more than"):
        read(long, seconds=-1)
    monkeypatch.setattr("LiveSmith.documents.extraction.monotonic", iter(range(1000)).__next__)
    found = read(long, seconds=10)
    assert found.cut and 0 < found.text.count("word") < 2000


@pytest.mark.parametrize("name", WRITTEN)
def test_damage_anywhere_gives_text_or_a_refusal(name):
    data, chance = (SAMPLES / name).read_bytes(), random.Random(name)
    if name.endswith("rtf"):
        parts = {"": data}
    else:
        with zipfile.ZipFile(SAMPLES / name) as file:
            parts = {each: file.read(each) for each in file.namelist() if "slideLayout" not in each}
    refusals = 0
    for _ in range(12):
        damaged = {key: bytes(bytearray(value).replace(*swap(chance))) for key, value in parts.items()}
        for broken in (
            damaged.get("") or archive(damaged, zipfile.ZIP_STORED),
            data[: chance.randrange(9, len(data) - 9)],
        ):
            try:
                assert read(broken).text
            except Unreadable:
                refusals += 1
    assert refusals >= 12


def swap(chance):
    return chance.choice([b'="1"', b'="2"', b'="A1"', b">0<", b'="rId1"']), chance.choice(
        [b'=""', b'="-7"', b'="9e99"']
    )


def test_pages_lose_nothing_and_split_no_character():
    text = ("夜色" * 5000 + "\n" + "line\n" * 5000).encode()
    split = pages.split(text)
    assert "".join(page.decode() for page in split) == text.decode()
    assert max(map(len, split)) <= pages.PAGE and split[-2].endswith(b"line\n")


@pytest.mark.parametrize("suffix", ["mp3", "flac", "ogg"])
def test_compressed_audio_is_measured_from_its_header(suffix):
    with (SAMPLES / f"beats.{suffix}").open("rb") as file:
        sound = measure(file, suffix)
    assert (sound.seconds, sound.sample_rate, sound.channels) == (pytest.approx(2, abs=0.2), 8000, 1)


def test_a_streamed_wav_is_as_long_as_its_samples():
    data = wav(bytes(32_000))
    sound = measure(io.BytesIO(data[:40] + b"\xff" * 4 + data[44:]), "wav")
    assert sound.seconds == pytest.approx(2, abs=0.01)
