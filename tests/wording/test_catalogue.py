import pytest

from tests.wording.catalogue import HOLE, entries, fills_in, missing, stale
from tests.wording.source import messages_in

HELP = "Mend LiveSmith/window/words/zh/python; python -m tests.wording lists these."


def test_every_message_that_a_user_meets_has_an_entry():
    assert [f"{each.file}: {each.pattern}" for each in missing()] == [], HELP


def test_every_entry_is_for_a_text_of_the_source():
    assert stale() == [], HELP


@pytest.mark.parametrize("kind", ["sentences", "headings", "phrases"])
def test_the_chinese_has_the_holes_of_the_english(kind):
    for english, chinese in entries(kind).items():
        holes = HOLE.findall(english)
        assert holes == [str(number) for number in range(len(holes))], english
        assert sorted(HOLE.findall(chinese)) == holes, english
        assert "{" not in HOLE.sub("", chinese), english


def test_the_extractor_gives_each_way_that_a_message_can_read():
    code = '''
def check(name, many):
    """Not a message."""
    log.warning("Nor this")
    hint = "{name} is busy."
    raise Refusal(f"{name} has {'too many' if many else 'no'} parts. " + advice)
'''
    assert [(each.pattern, each.shown) for each in messages_in(code)] == [
        ("{0} is busy.", False),
        ("{0} has too many parts. {1}", True),
        ("{0} has no parts. {1}", True),
    ]


def test_an_entry_may_fill_a_hole_but_not_reword():
    assert fills_in("New audio track {0}", "New {0} track {1}")
    assert not fills_in("Make an audio track {0}", "New {0} track {1}")
