"""Connections across restarts and Plugin updates, and what is made of strangers' schemas."""

import json
import random
from dataclasses import replace

import pytest

from fake_live import ApiError
from LiveSmith.extensions.mcp.tools import MOST_NODES, plain
from LiveSmith.models.schemas import simplify
from tests.extensions.mcp.serving import connect, settled, status

KEYWORDS = "type properties items required enum const anyOf oneOf allOf $ref default minimum additionalProperties a"


def test_a_restart_knows_the_tools_without_contacting_the_server(launch, site, tmp_path):
    place = site("modern")
    with launch(data_dir=tmp_path) as live:
        connect(live, url=place.url)
    before = len(place.log)
    with launch(data_dir=tmp_path) as live:
        assert live.request("server/list")["servers"][0]["count"] == 13
        assert len(place.log) == before
        assert live.call("toy__echo", text="back") == '{"text": "back"}'


def test_a_packaged_connection_lapses_with_its_package(launch, site):
    place = site("modern")
    with launch() as live:
        live.request("server/list")
        servers = live.script.extensions.mcp.servers
        target = servers.Target(place.url)
        offers = [servers.Offer("kit/toy", "Toy", "Kit", "v1", target, target, {"X-Room": "1"}, ("X-Key",))]

        @servers.offer_source
        async def packaged(_):
            return offers

        def change(**fields):
            offers[0] = replace(offers[0], **fields)
            live.request("server/delete", id="none")  # Any change asks for the offers again.

        change()
        with pytest.raises(ApiError, match="Enter a value for X-Key"):
            live.request("server/save", offer="kit/toy")
        server = connect(live, offer="kit/toy", values={"X-Key": "key-12345"}, url="https://example.com")
        assert live.request("server/save", offer="kit/toy", values={"X-Key": "other"})["name"] == "Toy 2"
        change(values={"X-Room": "2"})
        assert settled(live, server)["state"] == "ready"
        assert (place.log[-1]["x-room"], place.log[-1]["x-key"]) == ("2", "key-12345")
        change(package="v2")
        assert [status(live, server)[key] for key in ("state", "values")] == ["off", []]


def test_references_that_multiply_or_loop_are_cut_short():
    levels = {f"d{n}": {"properties": {key: {"$ref": f"#/$defs/d{(n + 1) % 40}"} for key in "abcd"}} for n in range(40)}
    assert json.dumps(plain({"$defs": levels, "$ref": "#/$defs/d0"})).count("properties") < MOST_NODES


def test_any_schema_becomes_one_that_every_protocol_can_take():
    chance = random.Random(7)
    keys = KEYWORDS.split()
    leaves = [None, True, 3, 10**400, "object", "array", "null", "#/properties/a", "#", "https://example.com/s"]

    def value(depth):
        if depth == 0 or chance.random() < 0.25:
            return chance.choice(leaves)
        if chance.random() < 0.25:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        return {key: value(depth - 1) for key in chance.sample(keys, 4)}

    for _ in range(300):
        schema = plain({"properties": {"a": value(4), "b": value(3)}})
        for narrow in False, True:
            assert list(simplify(schema, narrow)["properties"]) == ["a", "b"]


def test_a_damaged_list_of_connections_is_kept_and_stops_nothing_else(launch, tmp_path):
    (tmp_path / "mcp-servers.json").write_text(damaged := '{"format": 1, "servers": [1]}')
    with launch(data_dir=tmp_path) as live:
        assert "MIDI" in live.call("look")
        with pytest.raises(ApiError, match="is damaged"):
            live.request("server/save", name="Toy", command=["toy"])
    assert (tmp_path / "mcp-servers.json").read_text() == damaged
