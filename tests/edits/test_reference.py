from tests.edits.reference import PAGE, current_page


def test_the_reference_lists_the_actions_as_they_are_defined(studio):
    assert PAGE.read_text(encoding="utf-8") == current_page(), "Run python -m tests.edits.reference"
