"""Whole conversations with a server that refuses what the real ones refuse."""

import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from LiveSmith.models.messages import (
    AssistantMessage,
    CallStarted,
    ErrorKind,
    ModelError,
    Retrying,
    Stop,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    ToolResult,
    ToolResults,
    ToolSpec,
    Usage,
    UserMessage,
    dump,
    load,
)
from tests.providers import PROTOCOLS, Call, Reply
from tests.providers.client import TOOLS, profile_of

STEPS = {"steps": [{"do": "rename", "to": "Bäss 低音 🎸"}]}
WORKING = Reply("Let me see.", "They want a bass line.", [Call("look"), Call("apply", STEPS)], usage=(900, 600, 40))


def answers(message):
    return ToolResults(tuple(ToolResult(call.id, f"{call.name} worked") for call in message.calls))


def stored(message):
    return load(json.loads(json.dumps(dump(message), sort_keys=True)))


def sent(provider):
    return json.dumps(provider.requests[-1]["body"], ensure_ascii=False)


def test_a_turn_with_calls_streams_and_replays_from_storage_over_tls(secure, either, protocol):
    secure.script(WORKING, "Fertig ✓")
    profile = profile_of(secure, protocol)
    first = either.reply(profile, "Bass, please")
    assert (first.text, first.stop, first.usage) == ("Let me see.", Stop.CALLS, Usage(900, 600, 40))
    assert [(call.name, json.loads(call.arguments)) for call in first.calls] == [("look", {}), ("apply", STEPS)]
    assert (either.shown(TextDelta), either.shown(ThinkingDelta)) == (WORKING.text, WORKING.thinking)
    assert either.events[-2:] == [CallStarted("look"), CallStarted("apply")]
    assert stored(first) == first
    second = either.reply(profile, "Bass, please", stored(first), stored(answers(first)))
    assert (second.text, second.stop) == ("Fertig ✓", Stop.END)
    assert WORKING.thinking in sent(secure)


def test_the_server_refuses_a_turn_whose_reasoning_is_left_out(provider, client, protocol):
    provider.script(WORKING, "Done")
    profile = profile_of(provider, protocol)
    first = client.reply(profile, "Go")
    assert client.failure(profile, "Go", replace(first, raw=None), answers(first)).kind is ErrorKind.REJECTED


@pytest.mark.parametrize("arguments", ['{"steps": [', "", "[1]", '{"a": NaN}', '{"a": 1e999}', '{"a": "\\ud83d"}'])
def test_malformed_arguments_reach_the_agent_and_still_replay(provider, client, protocol, arguments):
    provider.script(Reply(thinking="Hm.", calls=[Call("apply", arguments)]), "Sorry")
    profile = profile_of(provider, protocol)
    first = client.reply(profile, "Go")
    assert first.calls[0].arguments == (arguments or "{}")
    assert client.reply(profile, "Go", first, answers(first)).text == "Sorry"


@pytest.mark.parametrize(("before", "after"), list(permutations(PROTOCOLS, 2)))
def test_another_provider_gets_the_text_and_calls_but_no_reasoning(provider, client, before, after):
    provider.script(WORKING, "Done")
    first = client.reply(profile_of(provider, before), "Go")
    client.reply(profile_of(provider, after), "Go", first, answers(first))
    assert WORKING.thinking not in sent(provider)
    assert all(words in sent(provider) for words in ("Let me see.", "低音", "apply worked"))


def test_another_model_of_the_same_provider_gets_no_reasoning(provider, client, protocol):
    provider.reset([WORKING, "Done"], models=["one", "two"])
    first = client.reply(profile_of(provider, protocol, model="one"), "Go")
    client.reply(profile_of(provider, protocol, model="two"), "Go", first, answers(first))
    assert WORKING.thinking not in sent(provider)


def test_a_plan_that_ended_the_turn_and_a_stopped_request_are_both_sent(provider, client, protocol):
    provider.script(WORKING, WORKING, "Done")
    profile = profile_of(provider, protocol)
    first = client.reply(profile, "one")
    history = ["one", first, answers(first), "second wish", "third wish"]
    second = client.reply(profile, *history)
    client.reply(profile, *history, second, answers(second), AssistantMessage("Applied it."), "fourth wish")
    assert sent(provider).count(WORKING.thinking) == 2
    assert all(words in sent(provider) for words in ("second wish", "third wish", "Applied it.", "fourth wish"))


IDS = st.sampled_from(["a", "b", "functions.look:0", "x" * 70])
TEXTS = st.sampled_from(["", " \n", "words", "half \ud83d"])
CALLS = st.builds(ToolCall, IDS, st.sampled_from(["look", "made.up name"]), st.sampled_from(["{}", "{oops"]))
MESSAGES = st.one_of(
    st.builds(UserMessage, TEXTS),
    st.builds(AssistantMessage, TEXTS, st.lists(CALLS, max_size=2, unique_by=lambda call: call.id).map(tuple)),
    st.builds(ToolResults, st.lists(st.builds(ToolResult, IDS, TEXTS, st.booleans()), max_size=2).map(tuple)),
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(history=st.lists(MESSAGES, min_size=1, max_size=7))
def test_any_history_is_accepted(provider, client, protocol, history):
    provider.reset(["Fine"])
    assert client.reply(profile_of(provider, protocol), *history).text == "Fine"


@pytest.mark.parametrize(("stop", "expected"), [("length", Stop.LENGTH), ("refused", Stop.REFUSED)])
def test_a_reply_that_was_cut_short_keeps_its_text_and_runs_no_call(provider, client, protocol, stop, expected):
    provider.script(replace(WORKING, stop=stop), "Again")
    profile = profile_of(provider, protocol)
    first = client.reply(profile, "Go")
    assert (first.text, first.calls, first.stop) == (WORKING.text, (), expected)
    assert client.reply(profile, "Go", first, "More").text == "Again"


def test_a_reply_of_reasoning_alone_does_not_spoil_the_next_request(provider, client, protocol):
    provider.script(Reply(thinking="Hm."), "Again")
    profile = profile_of(provider, protocol)
    assert client.reply(profile, "Go", client.reply(profile, "Go"), "Well?").text == "Again"


@pytest.mark.parametrize("change", [{"system": "New brief."}, {"tools": TOOLS[:1]}, {"first": "A summary."}])
def test_anthropic_drops_only_the_thinking_whose_prefix_changed(provider, client, change):
    provider.script(WORKING, replace(WORKING, thinking="Fresh thoughts."), "Done")
    profile = profile_of(provider, "anthropic")
    first = client.reply(profile, "Go")
    parts = dict(change)
    history = [parts.pop("first", "Go"), first, answers(first)]
    second = client.reply(profile, *history, **parts)
    client.reply(profile, *history, second, answers(second), **parts)
    assert WORKING.thinking not in sent(provider)
    assert "Fresh thoughts." in sent(provider)


def test_the_server_refuses_thinking_whose_prefix_changed(provider, client):
    provider.script(WORKING, WORKING, "Done")
    profile = profile_of(provider, "anthropic")
    old, new = client.reply(profile, "Go"), client.reply(profile, "Changed")
    forged = replace(old, raw=replace(old.raw, prefix=new.raw.prefix))
    assert "prefix changed" in client.failure(profile, "Changed", forged, answers(old)).message


def test_anthropic_marks_the_system_prompt_and_the_last_two_user_turns_for_the_cache(provider, client):
    provider.script("Done")
    client.reply(profile_of(provider, "anthropic"), "1", AssistantMessage("a"), "2", AssistantMessage("b"), "3")
    body = provider.requests[0]["body"]
    blocks = [*body["system"], *(block for message in body["messages"] for block in message["content"])]
    assert [block["text"] for block in blocks if "cache_control" in block] == ["You help in Live.", "2", "3"]


def test_anthropic_gets_the_key_in_both_of_the_headers_that_its_servers_read(provider, client):
    provider.script("Done")
    client.reply(profile_of(provider, "anthropic"))
    headers = provider.requests[0]["headers"]
    assert (headers["x-api-key"], headers["authorization"]) == (provider.key, f"Bearer {provider.key}")
    assert headers["anthropic-version"] == "2023-06-01"


def test_a_response_that_used_its_whole_limit_was_cut_even_if_it_says_completed(provider, client):
    provider.script(replace(WORKING, usage=(10, 0, 50)))
    message = client.reply(profile_of(provider, "responses", max_output=50))
    assert (message.stop, message.calls) == (Stop.LENGTH, ())


def test_a_paused_turn_is_resumed_and_replays_whole(provider, client):
    paused = Reply("Searching. ", "Look it up.", stop="pause", usage=(10, 0, 1))
    provider.script(paused, Reply(error="overloaded"), replace(WORKING, usage=(20, 10, 2)), "Done")
    profile = profile_of(provider, "anthropic")
    message = client.reply(profile, "Go")
    assert (message.text, message.stop, message.usage) == ("Searching. Let me see.", Stop.CALLS, Usage(30, 10, 3))
    del client.events[: [type(event) for event in client.events].index(Retrying)]
    assert client.shown(TextDelta) == message.text
    client.reply(profile, "Go", stored(message), answers(message))
    blocks = provider.requests[-1]["body"]["messages"][1]["content"]
    kinds = "thinking text server_tool_use web_search_tool_result thinking text tool_use tool_use"
    assert [block["type"] for block in blocks] == kinds.split()
    assert blocks[2]["input"] == {"query": "dub techno"}


def test_pauses_are_capped(provider, client):
    provider.script(Reply("More. ", stop="pause", times=20))
    assert "kept pausing" in client.failure(profile_of(provider, "anthropic")).message
    assert len(provider.requests) == 6


@pytest.mark.parametrize("thinking", ["", "They want a bass line."])
@pytest.mark.parametrize("service", ["gemini", "deepseek", "openrouter"])
def test_a_compatible_service_gets_back_what_it_needs_even_after_a_switch(provider, client, service, thinking):
    provider.reset([replace(WORKING, thinking=thinking), "Done"], flavour=service)
    profile = profile_of(provider, preset=service)
    foreign = AssistantMessage("", (ToolCall("toolu_1", "look", "{}"),))
    history = ["Go", foreign, answers(foreign)]
    first = client.reply(profile, *history)
    assert (first.stop, [call.name for call in first.calls]) == (Stop.CALLS, ["look", "apply"])
    assert client.shown(ThinkingDelta) == ("" if service == "gemini" else thinking)
    assert client.reply(profile, *history, stored(first), answers(first)).text == "Done"


@pytest.mark.parametrize(("model", "marks"), [("anthropic/claude-sonnet-5", 2), ("openai/gpt-5.5", 0)])
def test_openrouter_is_told_what_to_cache_for_claude_alone(provider, client, model, marks):
    provider.reset(["Done"], models=[model])
    client.reply(profile_of(provider, preset="openrouter", model=model))
    assert sent(provider).count("cache_control") == marks


@pytest.mark.parametrize(("counted", "warned"), [(4096, True), (12_000, False)])
def test_a_prompt_that_ollama_cut_is_reported(provider, client, counted, warned):
    provider.script(Reply("Hi", usage=(counted, 0, 1)))
    message = client.reply(profile_of(provider, preset="ollama"), "word " * 10_000)
    assert ("context length" in message.warning) == warned


def test_a_tool_with_an_awkward_name_is_called_by_its_own(provider, client, protocol):
    tools = (ToolSpec("théorie.analyse/" + "x" * 70, "Theory.", {}),)
    provider.script("Hi")
    profile = profile_of(provider, protocol)
    client.reply(profile, tools=tools)
    tool = provider.requests[0]["body"]["tools"][0]
    provider.script(Reply(calls=[Call(tool.get("function", tool)["name"])]), "Done")
    message = client.reply(profile, "Go", tools=tools)
    assert message.calls[0].name == tools[0].name
    assert client.reply(profile, "Go", message, answers(message), tools=tools).text == "Done"


def test_too_many_tools_are_refused_before_sending(provider, client):
    with pytest.raises(ModelError, match="at most 128 tools"):
        client.reply(profile_of(provider), tools=tuple(ToolSpec(f"t{n}", "", {}) for n in range(129)))
    assert provider.log == []


@pytest.mark.parametrize(
    ("wire", "options", "expected"),
    [
        ("chat", {"max_output": 50, "effort": "low"}, {"max_tokens": 50, "reasoning_effort": "low"}),
        ("chat", {"max_output": 50, "max_tokens_field": "max_completion_tokens"}, {"max_completion_tokens": 50}),
        (
            "chat",
            {"max_output": 5, "preset": "openai"},
            {"max_completion_tokens": 5, "prompt_cache_key": "conversation-1"},
        ),
        ("responses", {"max_output": 50}, {"max_output_tokens": 50}),
        ("responses", {"effort": "high"}, {"reasoning": {"effort": "high", "summary": "auto"}}),
        ("responses", {"effort": "none"}, {"reasoning": {"effort": "none"}}),
        ("anthropic", {"max_output": 50}, {"max_tokens": 50}),
    ],
)
def test_a_setting_changes_only_its_own_parameters(provider, client, wire, options, expected):
    provider.script("a", "b")
    client.reply(profile_of(provider, wire))
    client.reply(profile_of(provider, wire, **options))
    usual, changed = (each["body"] for each in provider.requests)
    assert not set(expected) & set(usual) - {"max_tokens"}
    assert changed == usual | expected


YES = {"supported": True}
ADAPTIVE = {"thinking": {"types": {"adaptive": YES}}, "effort": YES | {"low": YES, "high": YES}}
BUDGETED = {"thinking": {"types": {"enabled": YES, "disabled": YES}}}


@pytest.mark.parametrize(
    ("capabilities", "effort", "thinking", "config"),
    [
        (ADAPTIVE, "low", {"type": "adaptive", "display": "summarized"}, {"effort": "low"}),
        (ADAPTIVE, "max", {"type": "adaptive", "display": "summarized"}, {"effort": "high"}),
        (ADAPTIVE, "none", None, None),
        (BUDGETED, "high", {"type": "enabled", "budget_tokens": 6000, "display": "summarized"}, None),
        (BUDGETED, "none", {"type": "disabled"}, None),
    ],
)
def test_anthropic_is_asked_to_think_as_its_model_can(provider, client, capabilities, effort, thinking, config):
    provider.reset(["a", "b"], models=[{"id": provider.model, "max_tokens": 8000, "capabilities": capabilities}])
    for _ in range(2):
        client.reply(profile_of(provider, "anthropic", effort=effort))
    body = provider.requests[-1]["body"]
    assert (body.get("thinking"), body.get("output_config"), body["max_tokens"]) == (thinking, config, 8000)
    assert [each["method"] for each in provider.log] == ["GET", "POST", "POST"]


@pytest.mark.parametrize("data", [{}, {"role": "user"}, {"role": "tool", "results": [{"id": 1}]}, None])
def test_a_damaged_stored_message_is_named(data):
    with pytest.raises(ValueError, match="damaged"):
        load(data)
