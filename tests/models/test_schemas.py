import copy

import pytest

from LiveSmith.models.messages import ToolSpec
from LiveSmith.models.schemas import simplify
from tests.providers.client import STEP, TOOLS, profile_of

AWKWARD = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "$defs": {"tree": {"type": "object", "properties": {"child": {"$ref": "#/$defs/tree"}, "n": {"type": "integer"}}}},
    "allOf": [
        {"properties": {"pattern": {"type": "string", "pattern": "a+", "maxLength": 9999}}, "required": ["pattern"]}
    ],
    "oneOf": [
        {"properties": {"mode": {"const": "solo"}}, "required": ["mode"]},
        {"properties": {"tree": {"$ref": "#/$defs/tree"}}},
    ],
    "properties": {
        "list": {"type": "array"},
        "gain": {"type": ["number", "null"], "exclusiveMinimum": 0},
        "either": {"type": ["number", "string"], "description": "A level."},
        "maybe": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "bars": {"type": "integer", "enum": [4, 8]},
        "rows": {"type": "object", "additionalProperties": {"type": "string", "pattern": "b"}},
        "anything": True,
    },
}


@pytest.mark.parametrize(("wire", "flavour"), [("chat", ""), ("responses", ""), ("anthropic", ""), ("chat", "gemini")])
def test_an_awkward_schema_is_accepted_and_left_unchanged(provider, client, wire, flavour):
    provider.reset(["Fine"], flavour=flavour)
    tools = (ToolSpec("odd", "Odd.", copy.deepcopy(AWKWARD)), *TOOLS)
    assert client.reply(profile_of(provider, wire, preset=flavour), tools=tools).text == "Fine"
    assert tools[0].schema == AWKWARD


def test_a_root_of_choices_becomes_one_object_that_requires_only_what_all_do():
    simple = simplify(AWKWARD)
    assert set(simple["properties"]) == {"pattern", "mode", "tree", *AWKWARD["properties"]}
    assert simple["required"] == ["pattern"]
    assert simple["properties"]["mode"] == {"enum": ["solo"]}
    assert simple["properties"]["tree"]["properties"]["n"] == {"type": "integer"}


def test_an_open_object_stays_open():
    assert simplify(TOOLS[0].schema)["properties"]["steps"]["items"] == STEP


def test_for_gemini_an_open_object_is_json_text_that_still_names_its_keys():
    step = simplify(TOOLS[0].schema, narrow=True)["properties"]["steps"]["items"]
    assert step["type"] == "string"
    assert all(words in step["description"] for words in ("JSON object", '"do"'))


def test_for_gemini_what_cannot_be_a_keyword_is_said_another_way():
    properties = simplify(AWKWARD, narrow=True)["properties"]
    assert properties["bars"] == {"type": "integer", "description": "One of [4, 8]."}
    assert (properties["gain"], properties["maybe"]) == ({"type": "number"}, {"type": "string"})
    assert [choice["type"] for choice in properties["either"]["anyOf"]] == ["number", "string"]
