"""Seeded damage to text, bytes and JSON that were valid."""

import copy
import io
import itertools
import re
import zipfile

NUMBERS = (
    *("0", "-1", "1", "2", "0.0", "1/0", "0/0", ".", "128", "999", "9999", "99999", "1000000", "9" * 19, "9" * 400),
    *("9" * 5000, "1e9", "1e999", "0.0000001", "0." + "0" * 400 + "1", "nan", "inf", "-0", "٣", "²", "\uff11", "1_0"),
)
LETTERS = (
    *"|@/:;,.*-+#%=<>[]{}()\\\"'`$&_ \t\n\r",
    "\0",
    "\ud83d",
    "🎹",
    "é",
    "İ",
    "ß",
    "♭",
    "\u2013",
    "\u2028",
    "\ufeff",
)
VALUES = (
    *(None, True, False, 0, -1, 1.5, 2**63, 10**400, 1e308, float("inf"), float("nan")),
    *("", " ", "\0", "a\nb", "\ud83d", "🎹", "²", "../x", "x" * 300, "9" * 5000),
    *([], [None], [[]], [{}], [""], [1], {}, {"": None}, {"a": []}, {"1": {}}),
)
"""None of them is a host's name or a program's."""
_WORD = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)


def text(chance, sample, others=()):
    """`others` lend their words."""
    words = _WORD.findall(sample) or [""]
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        at = chance.randrange(len(words))
        match chance.randrange(8):
            case 0 | 1 | 2:
                numbers = [index for index, word in enumerate(words) if word.isdigit()] or [at]
                words[chance.choice(numbers)] = chance.choice(NUMBERS)
            case 3:
                words[at] = ""
            case 4:
                words.insert(at, chance.choice(LETTERS))
            case 5:
                words[at] = chance.choice(_WORD.findall(chance.choice(others or [sample])) or [""])
            case 6:
                words[at] = "".join(words[at : at + chance.randint(1, 6)])[:20] * chance.choice((2, 2, 9, 300))
            case _:
                words = words[: at + 1] if chance.random() < 0.5 else words[at:]
    return "".join(words)


def utf8(chance, sample):
    return text(chance, sample).encode("utf-8", "surrogatepass")


def binary(chance, sample):
    data = bytearray(sample)
    for _ in range(chance.choice((1, 1, 2, 5))):
        # Headers lie at the ends.
        at = chance.choice((chance.randrange(len(data) + 1), chance.randrange(64), -chance.randrange(120)))
        at %= len(data) + 1
        match chance.randrange(6):
            case 0 | 1:
                data[at : at + 1] = chance.randbytes(1)
            case 2:
                edge = chance.choice((b"\0", b"\xff", b"\0\0\0\0", b"\xff\xff\xff\x7f", b"\x7f\xff\xff\xff"))
                data[at : at + len(edge)] = edge
            case 3:
                del data[at : at + chance.randint(1, 8)]
            case 4:
                data[at:at] = data[at : at + chance.randint(1, 8)] * chance.choice((1, 50))
            case _:
                del data[at:]
    return bytes(data)


def package(chance, sample):
    """A sound ZIP with one part damaged or missing. Most damage is to attributes, so that the XML still parses."""
    with zipfile.ZipFile(io.BytesIO(sample)) as source, zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        name = chance.choice([name for name in parts if name.endswith((".xml", ".rels"))])
        xml, odds = parts.pop(name).decode(), chance.choice((0.02, 0.2))

        def odd(found):
            return found[1] + chance.choice((*NUMBERS, "", "..")) if chance.random() < odds else found[0]

        if (kind := chance.random()) < 0.8:
            parts[name] = re.sub(r'((?<==")|<v>)(?!http|urn|1\.0|UTF)[^"<>]*(?=["<])', odd, xml)
        elif kind < 0.95:
            parts[name] = utf8(chance, xml)
        for name, content in parts.items():
            target.writestr(name, content)
    return buffer.getvalue()


def places(holder):
    """Each list or object with each of its keys, at any depth."""
    for key in range(len(holder)) if isinstance(holder, list) else holder:
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from places(holder[key])


def document(chance, sample, wording=0.3):
    """One value goes missing, takes another type or, with the odds `wording`, is misspelt."""
    root = copy.deepcopy(sample)
    if found := list(places(root)):
        holder, key = chance.choice(found)
        if isinstance(holder[key], str) and chance.random() < wording:
            holder[key] = text(chance, holder[key])
        elif chance.random() < 0.15:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(chance.choice(VALUES))
    return root


def each_type(sample):
    """Every value in turn becomes one of each other type."""
    for number, (holder, key) in enumerate(places(sample)):
        for value in None, 10**400, float("nan"), "\ud83d", [[]], {"a": []}:
            if value != holder[key]:
                root = copy.deepcopy(sample)
                twin, _ = next(itertools.islice(places(root), number, None))
                twin[key] = value
                yield root
