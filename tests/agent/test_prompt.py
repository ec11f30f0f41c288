"""What every request carries, as a provider receives it."""

import json

import pytest

from tests.evals.sets import broom_bap
from tests.providers import Call, Reply
from tests.studio import plan, step
from tests.tokens import tokens


def first_request(studio, model, small):
    """The system prompt, the tools and the user's message."""
    studio.request("conversation/new")
    studio.connect(model, small=small)
    model.script("Hello.")
    studio.chat("Hello")
    body = model.requests[-1]["body"]
    tools = [{key: tool["function"][key] for key in ("name", "description", "parameters")} for tool in body["tools"]]
    return body["messages"][0]["content"], tools, body["messages"][1]["content"]


@pytest.mark.parametrize(("small", "budget"), [(False, 2700), (True, 2150)])
def test_the_system_prompt_and_the_tools_keep_to_their_budget(studio, model, small, budget):
    system, tools, _ = first_request(studio, model, small)
    sizes = tokens(system), tokens(json.dumps(tools, separators=(",", ":"), ensure_ascii=False))
    print(f"system prompt {sizes[0]}, tools {sizes[1]}, in all {sum(sizes)}")
    assert sum(sizes) <= budget


def test_a_small_model_gets_fewer_tools_and_actions_and_a_shorter_outline(open_studio, model):
    studio = open_studio(broom_bap)
    (system, tools, told), (small_system, small_tools, small_told) = (
        first_request(studio, model, small) for small in (False, True)
    )
    assert [tool["name"] for tool in small_tools] == ["apply", "guide", "look"]
    assert all(tool in tools for tool in small_tools)
    assert ("\narrange(" in system, "\narrange(" in small_system, "\nset(" in small_system) == (True, False, True)
    print(f"outline {tokens(told)}, in small-model mode {tokens(small_told)}")
    assert tokens(small_told) < 0.6 * tokens(told)
    assert all(track.name[:20] in small_told for track in studio.song.tracks)


def test_a_small_model_can_read_up_on_an_action_that_it_was_not_taught_and_use_it(studio, model):
    studio.connect(model, small=True)
    model.script(Reply(calls=[Call("guide", {"topics": ["add_locator"]})]), plan(step("add_locator", "3", name="Fill")))
    studio.chat("Mark bar 3 as Fill")
    messages = model.requests[-1]["body"]["messages"]
    assert "add_locator" in messages[0]["content"].partition("Read guide first for:")[2]
    assert messages[-1]["content"].startswith("add_locator(")
    assert (8, "Fill") in [(cue.time, cue.name) for cue in studio.song.cue_points]
