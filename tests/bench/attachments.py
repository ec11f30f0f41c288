"""Ticks while files are uploaded and read: python -m tests.bench.attachments [full|lean]"""

import random
import sys
import tempfile
from pathlib import Path

import fake_live
from tests.bench.ticks import measured
from tests.documents.making import docx, odf, pptx, wav, xlsx
from tests.documents.office import SAMPLES

MB = 1024 * 1024


def files():
    chance = random.Random(1)

    def words(count=12):
        return " ".join(f"{chance.getrandbits(20):x}" for _ in range(count))

    def many(count, make):
        return "".join(make(n) for n in range(count))

    yield "first.docx", (SAMPLES / "lyrics.docx").read_bytes()
    yield "small.xlsx", (SAMPLES / "cues.xlsx").read_bytes()
    yield "100 MB.wav", wav(chance.randbytes(100 * MB), rate=48000, channels=2)
    yield "20 MB.txt", (words() + " 夜色\n").encode() * 250_000
    run = '<w:r><w:rPr><w:b/><w:sz w:val="24"/></w:rPr><w:t>{}</w:t></w:r>'.format
    yield "400 pages.docx", docx(many(16_000, lambda _: f"<w:p>{run(words(6))}{run(words(6))}</w:p>"))
    row = '<row><c t="s"><v>{0}</v></c><c><v>{0}.5</v></c><c><f t="shared" si="0">{1}</f><v>{0}</v></c></row>'.format
    strings = many(30_000, lambda _: f"<si><t>{words(1)}</t></si>")
    yield "30,000 rows.xlsx", xlsx(many(30_000, lambda n: row(n, "" if n else "B1*2")), strings)
    yield (
        "1,000 slides.pptx",
        pptx(*(many(8, lambda _: f"<sp><p><r><t>{words()}</t></r></p></sp>") for _ in range(1000))),
    )
    yield "400 pages.odt", odf("text", many(16_000, lambda _: f"<text:p><text:span>{words()}</text:span></text:p>"))
    cell = '<table:table-cell office:value-type="float" office:value="{0}"><text:p>{0}</text:p></table:table-cell>'
    rows = many(30_000, lambda n: f"<table:table-row>{cell.format(n) * 4}</table:table-row>")
    yield "30,000 rows.ods", odf("spreadsheet", f"<table:table>{rows}</table:table>")
    text = many(16_000, lambda _: rf"\pard\plain\f0\fs24{{\b {words()}}}\par ")
    yield "400 pages and a picture.rtf", rf"{{\rtf1{{\pict {'ab' * 5 * MB}}}{text}}}".encode()


def main(host="full"):
    print("| | Wait, ms | Mean tick, ms | p99 | Worst | API calls |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, fake_live.launch(host=host) as live:
        live.until(lambda: live.state()["live"]["ready"])
        for name, data in files():
            (path := Path(folder, name)).write_bytes(data)
            with measured(live, name):
                added = live.attach(path)
            live.request("attachments/remove", id=added["id"])


if __name__ == "__main__":
    main(*sys.argv[1:])
