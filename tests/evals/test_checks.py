"""A check is worth something only if it tells a right answer from a near miss."""

import pytest

from tests.evals.reading import Reading, differences
from tests.evals.scenarios import SCENARIOS
from tests.studio import Studio, step

each_scenario = pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)


@pytest.fixture(scope="module")
def live(launch):
    with launch(version="12.4") as running:
        yield running


def answer(scenario, live, parts):
    """Gives the studio, and a function for the verdict on it as it then is."""
    studio = scenario.stage(live)
    before = Reading(studio.world.set)
    if steps := [part for part in parts if not isinstance(part, str)]:
        studio.apply(*steps)
    reply = " ".join(part for part in parts if isinstance(part, str))
    return studio, lambda: scenario.judge(studio, before, reply)


@each_scenario
def test_the_reference_answer_passes_until_one_stray_edit_is_added(live, scenario):
    studio, verdict = answer(scenario, live, scenario.right)
    assert verdict() == ""
    studio.song.master_track.mixer_device.panning.value = 0.1
    assert verdict() == "changed what was not asked: Main/panning"


@each_scenario
def test_a_near_miss_fails(live, scenario):
    _, verdict = answer(scenario, live, scenario.wrong)
    assert verdict() != ""


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (step("set", "Bass", name="Low"), ["Bass/title"]),
        (step("set", "Bass", **{"send B": "-30 dB"}), ["Bass/send B"]),
        (step("set", "Drums/Kick", choke=2), ["Drums/devices/Night Kit/chains/Kick/choke_group"]),
        (step("edit_notes", "Lead/@17", script="bars 1: velocity -1"), ["Lead/@64/notes"]),
        (step("move", "Drums/Compressor", to="Main"), ["+Main/devices/Compressor", "-Drums/devices/Compressor"]),
        (step("add_scene", after="scene 1"), ["+song/scene 9"]),
        (step("add_track", name="Hall", kind="return"), ["+C-Hall"]),
        (step("delete", "Drums"), ["-Drums"]),
    ],
)
def test_an_edit_shows_as_itself_and_not_as_all_that_it_moved_along(live, edit, expected):
    studio = Studio(live, "demo")
    before = Reading(studio.world.set)
    studio.apply(edit)
    studio.tick(2)
    assert differences(before, Reading(studio.world.set, before)) == expected
