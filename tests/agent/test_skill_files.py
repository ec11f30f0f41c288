"""SKILL.md files as people save them."""

import codecs
import random
from contextlib import suppress

import pytest

from LiveSmith.agent.skills.skill import LARGEST_FILE, Skill, read_skill
from LiveSmith.workshop import Refusal

BODY = "# Dub\n\nLeave space, 留白.\n\n---\n\nname: not-this\n  - keep it dry"
ABOUT = 'Café dub: it\'s "deep" in C# minor'
CLEAN = f"---\nname: dub-techno\ndescription: {ABOUT}\n---\n{BODY}\n"
EXPECTED = Skill("dub-techno", ABOUT, BODY)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_every_encoding_and_line_end_gives_the_same_skill(mark, encoding, line_end):
    assert read_skill(mark + CLEAN.replace("\n", line_end).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    "header",
    [
        'name: "dub-techno"\ndescription: "Caf\\u00e9 dub: it\'s \\"deep\\" in\\tC# minor" # why',
        "name: 'dub-techno'\ndescription: 'Café dub: it''s \"deep\"\n  in C# minor'",
        'name: dub-techno\ndescription: >-\n  Café dub: it\'s\n  "deep" in C# minor',
        'name: dub-techno\ndescription: |  # kept\n  Café dub: it\'s\n\n  "deep" in C# minor\nlicense: MIT',
        'description:\n  Café dub: it\'s "deep"\n  in C# minor\n# a comment\nname: dub-techno # short',
        'name: dub-techno\ndescription: Café dub: it\'s\n\t"deep" in C# minor',
        'name: dub-techno\ndescription: "Café d\\\n  ub: it\'s \\"deep\\" in C# minor"',
        f"metadata:\n  name: other\n  description: no\nallowed-tools:\n- Bash\nname: dub-techno\ndescription: {ABOUT}",
        f"Name:\u00a0Dub Techno  \nDescription : \u201c{ABOUT}\u201d",
        f"  name: dub_techno\n  description: {ABOUT}",
        f'"name": dub-techno\n\ndescription\uff1a{ABOUT}\n',
    ],
)
def test_every_spelling_of_the_front_matter_gives_the_same_skill(header):
    assert read_skill(f"\n--- \n{header}\n---\t\n\n{BODY}".encode()) == EXPECTED


def test_a_name_may_be_chinese_or_come_from_outside_and_an_escaped_emoji_is_whole():
    assert read_skill("---\nname: 国风 编曲\n---\nx".encode()).id == "国风-编曲"
    found = read_skill(b'---\ndescription: "\\ud83c\\udfb9 \\U0001F3B9"\n---\nx', "My Keys")
    assert found == Skill("my-keys", "🎹 🎹", "x")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "begins with front matter"),
        (b"# Just notes", "begins with front matter"),
        (b"---\nname: a\nText", "has no end"),
        (b"---\nname: a\n---\n \n", "no instructions"),
        (b"---\ndescription: a\n---\nText", "needs a name"),
        (b"---\nname: " + b"a" * 65 + b"\n---\nText", "at most 64"),
        (CLEAN.encode("cp1252", "ignore"), "Save it as UTF-8"),
        (b"\x89PNG\r\n\0\0", "not UTF-8"),
        (b"{\\rtf1 ---", "rich text"),
        (b"PK\x03\x04", "ZIP"),
        (b"---\nname: a\n---\n" + b"x" * 64_001, "64,000 characters"),
        (b"---\n" + b"a: b\n" * 2000 + b"---\nx", "8,000 characters"),
        (b" " * (LARGEST_FILE + 1), "256 kB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_skill_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_skill(data)


def test_any_header_is_read_as_sendable_text_or_refused():
    chance = random.Random(7)
    pieces = ["name:", "\ndescription: ", *"\"'\\\n |>#:-a\t留", "\\u12", "\\ud800", "\\U99999999", "\\x", "\n  "]
    read = 0
    for _ in range(2000):
        with suppress(Refusal):
            skill = read_skill(f"---\n{''.join(chance.choices(pieces, k=14))}\n---\nx".encode(), "fallback")
            assert f"{skill.id}{skill.description}".encode()
            read += 1
    assert read > 1000
