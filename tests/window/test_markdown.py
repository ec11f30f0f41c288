import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from LiveSmith.agent.chat.markdown import Blocks

LINES = [
    *("", "", "", "Some *text*", "more **text", "ends** here", "# Title", "===", "---", "```", "~~~", "    code"),
    *("- item", "- item", "  - inner", "  indented", "* other", "1. one", "1. one", "7) seven", "-", "> quote", ">"),
    *("a | b", "--|:-:", "| 1 | 2 |", "| 1 | 2 |", "- a | b", "[x]: https://example.com", "[x]", "<b>", "line\r"),
]


def rendered(*pieces):
    blocks = Blocks()
    for piece in pieces:
        blocks.feed(piece)
    return blocks.html


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=24).map("\n".join), st.integers(1, 12))
def test_the_result_is_the_same_however_the_text_is_cut(text, size):
    blocks, shown = Blocks(), []
    for start in range(0, len(text), size):
        changed = blocks.feed(text[start : start + size])
        shown[changed:] = blocks.html[changed:]
    assert shown == rendered(text)


@pytest.mark.parametrize(
    "text",
    ["3. first\n" + "1. *next*\n   - inner\n" * 12 + "\nEnd", "Intro\n\na | b\n--|--:\n" + "1 | 2\n" * 12 + "\nEnd"],
)
def test_a_long_list_or_table_stays_one_block(text):
    assert rendered(*text) == rendered(text)
    assert rendered(text)[-1] == "<p>End</p>\n"


def test_feed_names_the_first_block_that_changed():
    blocks = Blocks()
    assert [blocks.feed(piece) for piece in ("One", " more\n\n", "Two", "\n")] == [0, 0, 1, 2]


def test_tables_and_strikethrough_need_no_inline_style():
    (table,) = rendered("a | b\n--|--:\n~~1~~ | 2")
    assert "<td><s>1</s></td>" in table
    assert '<td class="right">2</td>' in table


@pytest.mark.parametrize(
    "text", ["<img src=x>", "<script>x</script>", "[a](javascript:x)", "[a](/api/state)", "<file:///a>", "![a](data:x)"]
)
def test_markup_and_other_schemes_stay_text(text):
    assert rendered(text) == ["<p>" + text.replace("<", "&lt;").replace(">", "&gt;") + "</p>\n"]


def test_links_and_images_become_links_that_open_apart():
    link = '<a href="https://example.com/a.png" target="_blank" rel="noopener noreferrer">a</a>'
    assert rendered("[a](https://example.com/a.png) ![a](https://example.com/a.png)") == [f"<p>{link} !{link}</p>\n"]
