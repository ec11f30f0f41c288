import json
import random

import pytest

from LiveSmith.host import long_json

CHARACTERS = 'ab "\\\n/é鼓🥁u'


def run(coroutine):
    """Its result, and how often it paused."""
    pauses = 0
    while True:
        try:
            coroutine.send(None)
        except StopIteration as end:
            return end.value, pauses
        pauses += 1


def invent(chance, depth=3):
    def text():
        return "".join(chance.choices(CHARACTERS, k=chance.choice((0, 3, 30, 1500))))

    members = range(chance.randrange(5))
    return chance.choice(
        [
            text,
            lambda: chance.choice((None, True, -12, 1.5e-7, 10**20)),
            *[lambda: [invent(chance, depth - 1) for _ in members]] * depth,
            *[lambda: {text(): invent(chance, depth - 1) for _ in members}] * depth,
        ]
    )()


def outcome(read, text):
    try:
        return read(text)
    except ValueError:
        return ValueError


def test_it_agrees_with_json_on_whole_and_damaged_documents(monkeypatch):
    monkeypatch.setattr(long_json, "SLICE", 200)
    chance = random.Random(1)
    for _ in range(150):
        value, is_ascii = invent(chance), chance.random() < 0.5
        encoder = json.JSONEncoder(ensure_ascii=is_ascii)
        assert run(long_json.dump(value, encoder))[0] == encoder.encode(value).encode()
        text = json.dumps(value, ensure_ascii=is_ascii, indent=chance.choice((None, 1)))
        assert run(long_json.load(text.encode(chance.choice(("utf-8", "utf-8-sig", "utf-16")))))[0] == value
        signs = [at for at, sign in enumerate(text) if sign in ',:[]{}"'] or [0]
        for at in chance.choices(signs, k=4):
            damaged = text[:at] + chance.choice(["", " ", *',:]}"\\\n1']) + text[at + chance.randrange(2) :]
            assert outcome(lambda text: run(long_json.load(text))[0], damaged) == outcome(json.loads, damaged)


@pytest.mark.parametrize("value", ["x" * 500_000, "🥁" * 400_000, [{"pitch": 60}] * 3000, [0] * 5000], ids=range(4))
def test_it_pauses_in_long_strings_and_long_lists(value):
    data, pauses = run(long_json.dump({"result": value}))
    assert pauses > 10
    padded = data + b" " * long_json.SLICE
    read, pauses = run(long_json.load(padded))
    assert read == {"result": value}
    assert pauses > 10 or len(data) < 2 * long_json.SLICE


def test_keys_and_strings_are_scrubbed_wherever_a_slice_ends():
    long = "x" * (long_json.SLICE - 1)
    value = {"KEY": ["a KEY", long + "KEY"], 7: (None,)}
    data, _ = run(long_json.dump(value, scrub=lambda text: text.replace("KEY", "?")))
    assert json.loads(data) == {"?": ["a ?", long + "?"], "7": [None]}


@pytest.mark.parametrize("depth", [5000, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(ValueError, match="too deeply"):
        run(long_json.load("[" * depth))
