"""Profiles and sign-ins, through the window's commands."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from fake_live.harness import ApiError, ChatError
from tests.providers import Call, Reply

OLD = {
    "name": "Mine",
    "protocol": "chat",
    "model": "fake-model",
    "small": True,
    "max_output": 900,
    "effort": "low",
    "max_tokens_field": "",
    "idle_limit": None,
    "preset": "custom",
}
"""With an address and a key, a Profile as it was stored when it had one model."""


@pytest.fixture
def live(launch, model, tmp_path, monkeypatch):
    monkeypatch.setenv("LIVESMITH_SIGN_IN_SERVER", model.origin)
    profiles = [OLD | {"base_url": model.base_url, "api_key": model.key}, {"protocol": "unreadable"}]
    (tmp_path / "settings.json").write_text(json.dumps({"format": 1, "profiles": profiles}))
    with launch(data_dir=tmp_path) as live:
        yield live
        shown = json.dumps([live.state(), live.request("profile/list")])
    for path in tmp_path.rglob("*"):
        if path.is_file() and path.name not in ("settings.json", "accounts.json"):
            shown += path.read_text("utf-8")
    assert not [secret for secret in (model.key, "secret-", " ERROR ") if secret in shown]


def profiles(live):
    return live.request("profile/list")["profiles"]


def stored(live, name):
    return (live.data_dir / name).read_text("utf-8")


def sign_in(live, model, **which):
    live.request("sign-in/begin", **which)
    live.until(lambda: live.state()["sign_in"])
    with ThreadPoolExecutor() as browser:
        live.until(browser.submit(model.browse, live.state()["sign_in"]["page"]).done)
    live.until(lambda: not live.state()["sign_in"])


def asked(model, path):
    return [each["body"] for each in model.log if each["path"].startswith(f"/api/accounts/{path}")]


def test_an_old_profile_opens_and_a_conversation_keeps_its_own_choice(live, model):
    model.reset(["a", "b", "c"], models=["fake-model", "big"])
    live.chat("One")
    (mine,) = profiles(live)
    live.request("profile/save", **mine | {"models": [*mine["models"], {"model": "big"}]})
    assert "unreadable" in stored(live, "settings.json")
    live.request("model/choose", profile=mine["id"], model="big", effort="high")
    first = live.state()["conversation"]["id"]
    live.request("conversation/new")
    live.chat("Two")
    live.request("conversation/open", id=first)
    live.chat("Three")
    sent = [[each["body"].get(name) for name in ("model", "max_tokens", "reasoning_effort")] for each in model.requests]
    assert sent == [["fake-model", 900, "low"], ["fake-model", 900, "low"], ["big", None, "high"]]

    for wrong in {"model": "gone"}, {"model": "big", "effort": "huge"}, {"model": "big", "profile": "gone"}:
        with pytest.raises(ApiError, match="Profile"):
            live.request("model/choose", **{"profile": mine["id"]} | wrong)
    for wrong in {"models": "big"}, {"models": [{"model": "x"}] * 51}, {"window": -1}, {"inputs": ["pdf"]}, {"id": []}:
        with pytest.raises(ApiError, match="409"):
            live.request("profile/save", **mine | wrong)
    live.request("profile/save", **profiles(live)[0] | {"name": "Renamed"})
    assert live.state()["profile"]["model"] == "big"

    settings = json.loads(stored(live, "settings.json"))
    settings["profiles"].append(OLD | {"id": "from-a-second-live", "base_url": model.base_url})
    (live.data_dir / "settings.json").write_text(json.dumps(settings))
    live.request("profile/save", **mine | {"base_url": f"{model.origin}/elsewhere"})
    assert [(each["name"], each["has_key"]) for each in profiles(live)] == [("Mine 2", False), ("Mine", False)]


def test_wordless_thinking_and_a_search_that_is_cut_off_leave_nothing_running(live, model):
    live.request("profile/save", **profiles(live)[0] | {"protocol": "responses", "search": True})
    found = {"search": "dub", "pages": [("https://example.com/", "Dub")]}
    model.script(
        Reply("Lost", fault="cut", at=0.3, **found), Reply("Kept", thinking="Hm.", fault="stall", at=0.2, **found)
    )
    live.request("send", text="Search")
    live.until(lambda: live.state()["conversation"]["status"] == "Thinking")
    model.release()
    live.until(lambda: not live.state()["conversation"]["busy"])
    items = live.state()["items"]
    assert [item["state"] for item in items if item["kind"] == "tool"] == ["failed", "done"]
    assert (items[-1]["text"], items[-1]["citations"]) == ("Kept", [{"url": "https://example.com/", "title": "Dub"}])


def test_a_chatgpt_sign_in_is_renewed_revoked_and_belongs_to_one_profile(live, model):
    models = [{"id": "plan", "context_window": 9000_000}, {"id": "hidden", "visibility": "hide"}]
    model.reset([Reply(calls=[Call("look")]), "Seen.", "Again."], models=models, flavour="chatgpt")
    model.sign_in()
    sign_in(live, model, service="chatgpt")
    plan = profiles(live)[0]
    assert [(each["model"], each["abilities"]["context_window"]) for each in plan["models"]] == [("plan", 9000_000)]
    live.request("profile/save", **plan | {"base_url": "https://elsewhere.example", "max_output": 5, "search": True})
    assert profiles(live)[0]["base_url"] == model.base_url
    assert live.chat("Look") == "Seen."
    model.expire("access")
    assert live.chat("Again") == "Again."
    assert [form["grant_type"] for form in asked(model, "oauth/token")] == ["authorization_code", "refresh_token"]

    sign_in(live, model, service="chatgpt")
    live.request("sign-in/end", id=plan["id"])
    assert [(each["name"], each["signed_in"]) for each in profiles(live)[:2]] == [
        ("ChatGPT 2", True),
        ("ChatGPT", False),
    ]
    live.request("profile/delete")
    assert (len(asked(model, "oauth/revoke")), "secret-" in stored(live, "accounts.json")) == (2, False)
    with pytest.raises(ChatError, match="ChatGPT is signed out"):
        live.chat("Anyone?")
    sign_in(live, model, id=plan["id"])
    pages = asked(model, "authorize")
    assert [page["client_id"] for page in pages] == ["dynamic_agent_client", "dynamic_agent_client", "oaiapp_1"]
    assert len({page["ext_agent_host_id"] for page in pages}) == 1

    limit = {"error": {"code": "subscription_sharing_usage_limit_exceeded"}}
    model.script(Reply(status=429, body=json.dumps(limit)))
    with pytest.raises(ChatError, match="plan has reached its limit"):
        live.chat("More")
    assert model.refusals == []
    model.expire("access", "refresh")
    with pytest.raises(ChatError, match="signed out"):
        live.chat("Still there?")
    assert not profiles(live)[0]["signed_in"]
    model.reset()


def test_a_failed_sign_in_leaves_nothing_and_openrouters_gives_a_private_key(live, model):
    for habit in "declines", "free", "withholds", "replays":
        model.sign_in(habit)
        sign_in(live, model, service="chatgpt")
        assert len(profiles(live)) == 1
    assert not (live.data_dir / "accounts.json").exists()
    with pytest.raises(ApiError, match="Only ChatGPT and OpenRouter"):
        live.request("sign-in/begin", service="claude")

    model.reset(["Routed."], flavour="openrouter")
    model.sign_in()
    model.serve("/v1/key", {"data": {}})
    live.request("model/choose", profile=profiles(live)[0]["id"], model=model.model)
    sign_in(live, model, service="openrouter")
    assert live.chat("Hello") == "Routed."
    assert model.requests[0]["headers"]["authorization"].startswith("Bearer sk-or-secret-")
    assert "secret-" not in stored(live, "settings.json")
    live.use_model("chat", model.base_url, model.model, model.key)
    assert "secret-" not in stored(live, "accounts.json")
