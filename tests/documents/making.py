"""Small files as other programs write them."""

import io
import math
import struct
import wave
import zipfile
import zlib
from dataclasses import replace

from LiveSmith.documents.extraction import extract
from LiveSmith.documents.formats import HEAD, identify

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "text", "table", "draw", "presentation")
)


def read(data, name="file", **limits):
    steps = extract(data, identify(data[:HEAD], name)[1], **limits)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return replace(end.value, text=end.value.text.decode())


def archive(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def links(*pairs):
    found = (
        f'<Relationship Id="r{n}" Type="{RELATIONSHIPS}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(pairs)
    )
    return f"<Relationships>{''.join(found)}</Relationships>"


def docx(body, styles="", prolog="", **options):
    parts = {
        "_rels/.rels": links(("officeDocument", "word/document.xml")),
        "word/_rels/document.xml.rels": links(("styles", "styles.xml")),
        "word/styles.xml": f'<w:styles xmlns:w="urn:w">{styles}</w:styles>',
        "word/document.xml": f'{prolog}<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>',
    }
    return archive(parts, **options)


def xlsx(sheet, strings="", styles="", settings=""):
    parts = {
        "_rels/.rels": links(("officeDocument", "/xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": links(
            ("worksheet", "/xl/s.xml"), ("sharedStrings", "t.xml"), ("styles", "f.xml")
        ),
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONSHIPS}">{settings}<sheets><sheet name="S" r:id="r0"/>'
        '<sheet name="SECRET" state="veryHidden" r:id="r0"/></sheets></workbook>',
        "xl/s.xml": f"<worksheet>{sheet}</worksheet>",
        "xl/t.xml": f"<sst>{strings}</sst>",
        "xl/f.xml": f"<styleSheet>{styles}</styleSheet>",
    }
    return archive(parts)


def pptx(*slides):
    """The first slide is in the last part, as after reordering."""
    names = [f"slides/slide{len(slides) - n}.xml" for n in range(len(slides))]
    order = "".join(f'<sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    parts = {
        "_rels/.rels": links(("officeDocument", "ppt/presentation.xml")),
        "ppt/_rels/presentation.xml.rels": links(*(("slide", name) for name in names)),
        "ppt/presentation.xml": f'<presentation xmlns:r="{RELATIONSHIPS}"><sldIdLst>{order}</sldIdLst></presentation>',
    }
    return archive(parts | {f"ppt/{name}": f"<sld>{slide}</sld>" for name, slide in zip(names, slides, strict=True)})


def odf(kind, body, styles="", automatic=""):
    parts = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "styles.xml": f"<office:document-styles {ODF}><office:styles>{styles}</office:styles></office:document-styles>",
        "content.xml": f"<office:document-content {ODF}><office:automatic-styles>{automatic}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
    }
    return archive(parts)


def beats(seconds, rate=8000):
    """Samples from -1 to 1 of a tone that is struck twice a second."""
    return [0.8 * math.exp(-8 * (n / rate % 0.5)) * math.sin(n / 5) for n in range(round(seconds * rate))]


def wav(frames, rate=8000, width=2, channels=1):
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((channels, width, rate, 0, "NONE", ""))
        file.writeframes(frames)
    return buffer.getvalue()


def pcm(samples, width=2, order="little"):
    return b"".join(int(each * 2 ** (8 * width - 1)).to_bytes(width, order, signed=True) for each in samples)


def aiff(samples):
    """Mono, 24 bits, 8,000 Hz."""
    common = struct.pack(">hLhHQ", 1, len(samples), 24, 16383 + 12, 8000 << 51)
    chunks = ((b"COMM", common), (b"SSND", bytes(8) + pcm(samples, 3, "big")))
    body = b"AIFF" + b"".join(name + struct.pack(">L", len(data)) + data for name, data in chunks)
    return b"FORM" + struct.pack(">L", len(body)) + body


def png(width=48, height=32):
    rows = b"".join(
        b"\0" + bytes(v for x in range(width) for v in (x * 5 % 256, y * 7 % 256, 180)) for y in range(height)
    )
    chunks = (b"IHDR" + struct.pack(">LLBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">L", len(each) - 4) + each + struct.pack(">L", zlib.crc32(each)) for each in chunks
    )


PDF = b"%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"
