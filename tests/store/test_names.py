import pytest

from LiveSmith.store.names import file_stem, shortened, stem_of
from LiveSmith.store.works import Version


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Vox.WAV", "Vox"), ("a.b.mp3", "a.b"), ("Take no. 2", "Take no. 2"), ("Mix 1.2", "Mix 1.2"), (".wav", ".wav")],
)
def test_only_an_extension_is_taken_off_a_name(name, stem):
    assert stem_of(name) == stem


def test_any_name_makes_a_file_name_that_every_system_takes():
    assert [file_stem(each) for each in ("../A/B?", "con", "Aux.1", " . ")] == ["_A_B_", "_con", "_Aux.1", ""]
    name = Version("a1.v2", "midi", "夜" * 120, "conversations/c/0.mid", 1, 0).file_name
    assert name.endswith("夜 v2.mid") and len(name.encode()) < 255


@pytest.mark.parametrize(
    ("line", "short"),
    [
        ("Lazy soul", "Lazy soul"),
        ("Lazy soul, in D minor", "Lazy soul…"),
        ("a 写一段慵懒的新灵魂乐贝斯线", "a 写一段慵懒的新灵魂…"),
    ],
)
def test_a_long_title_ends_with_a_whole_word_and_says_that_it_was_cut(line, short):
    assert shortened(line, 12) == short
