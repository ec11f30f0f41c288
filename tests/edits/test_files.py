"""Opening a Set, and saving a working copy."""

import os
import sys

import pytest

from tests.shared_data import shared
from tests.studio import plan, step


@pytest.fixture
def opened(studio, monkeypatch):
    """Stands in for the system, and lists what it was asked to open."""
    paths = []
    monkeypatch.setattr(sys.modules["LiveSmith.host.browser"], "open_document", paths.append)
    return paths


@pytest.fixture
def impatient(studio, monkeypatch):
    monkeypatch.setattr(sys.modules["LiveSmith.edits.actions.files"], "PATIENCE", 0.05)


@pytest.fixture
def techno():
    return shared("sets/Techno Live Set.als").resolve()


@pytest.mark.parametrize("as_asked", [True, False])
def test_opening_always_asks_and_is_reported_from_the_set_that_arrives(studio, opened, techno, as_asked):
    studio.permit(approval="everything")
    with studio.proposing(step("open_set", path=f'"{techno}"')) as answer:
        assert (studio.card["state"], opened) == ("pending", [])
        studio.approve()
        studio.until(lambda: opened)
        studio.open_set(techno if as_asked else None, gap=0.1)
        result = answer()
    assert opened == [str(techno)]
    assert result["is_error"] is not as_asked
    assert ("Live has it open" if as_asked else "an unsaved Set open instead") in result["text"]


def test_a_chat_ends_with_the_opening_and_asks_the_model_nothing_more(studio, opened, techno, model):
    model.script(plan(step("open_set", path=str(techno)), reply=""))
    studio.connect(model)
    studio.request("send", text="Open the techno Set")
    studio.until(lambda: studio.card)
    studio.approve()
    studio.until(lambda: opened)
    studio.open_set(techno, gap=0.1)
    studio.until(lambda: studio.state()["live"]["ready"])
    assert "nothing to change" in studio.apply(step("open_set", path=str(techno)))
    assert (len(model.requests), len(opened)) == (1, 1)


def test_a_set_that_never_opens_is_a_failure_and_lives_question_is_left_to_the_user(studio, opened, impatient, techno):
    studio.world.application.open_dialog("Save changes?", 3)
    assert "has not opened it" in studio.refused(step("open_set", path=str(techno)))
    assert studio.world.application.pressed == ()
    studio.world.application.press_current_dialog_button(1)


def test_a_bad_path_or_company_is_refused_before_the_system_is_asked(studio, opened, techno, tmp_path):
    assert "whole path" in studio.refused(step("open_set", path="Song.als"))
    assert "whole path" in studio.refused(step("open_set", path=__file__))
    assert "no file" in studio.refused(step("open_set", path=str(tmp_path / "Gone.als")))
    assert "only step" in studio.refused(step("open_set", path=str(techno)), step("play"))
    studio.permit(scopes=["structure"])
    assert "leaves out Audio and Mixer" in studio.refused(step("open_set", path=str(techno)))
    assert opened == []


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is an xdg-open")
def test_the_path_reaches_the_systems_opener_as_one_word(tmp_path, monkeypatch):
    from LiveSmith.host.browser import open_document

    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\nprintf "%s|" "$@" > "$0.heard"\n', encoding="utf-8")
    opener.chmod(0o755)
    monkeypatch.setitem(os.environ, "PATH", str(tmp_path))
    path = str(tmp_path / "Drum & Bass; $5 'final'.als")
    open_document(path)
    assert (tmp_path / "xdg-open.heard").read_text(encoding="utf-8") == f"{path}|"


@pytest.mark.parametrize("saves_first", [True, False])
def test_a_working_copy_is_confirmed_by_the_sets_path(studio, tmp_path, saves_first):
    copy = str(tmp_path / "Copy.als")
    studio.permit(approval="everything")
    with studio.proposing(step("save_copy"), step("set", "Bass", mute=True)) as answer:
        assert "Save Live Set As" in studio.changes[0]["after"]
        if not saves_first:
            studio.approve()
            studio.tick(10)
        assert not studio.track("Bass").mute
        studio.world.set.file_path = copy
        if saves_first:
            studio.approve()
        assert f"now working in {copy}" in answer()["text"]
    assert studio.track("Bass").mute


def test_later_steps_do_not_run_until_the_copy_is_saved(studio, impatient):
    assert "not been saved" in studio.refused(step("save_copy"), step("delete", "Bass"))
