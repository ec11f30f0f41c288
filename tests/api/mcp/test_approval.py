import pytest

import fake_live
from tests.studio import plan as proposal
from tests.studio import step

FASTER = {"steps": [step("set", "song", tempo=150)], "title": "Faster"}


def waiting_plan(studio):
    return studio.until(lambda: studio.state()["waiting"])[-1]


def cancel(guest, session, number):
    body = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}
    assert guest.post(body, mcp_session_id=session).messages() == []


def test_a_plan_waits_in_its_tokens_conversation_and_is_announced_in_every_other(studio, admit):
    studio.permit(approval="everything")
    guest, before = admit("Codex"), studio.song.tempo
    post = guest.start(
        "apply", FASTER, meta={"progressToken": "p", "io.modelcontextprotocol/clientInfo": {"name": "X"}}
    )
    plan = waiting_plan(studio)
    assert (plan["title"], plan["plan"], plan["conversation"]) == ("Codex", "Faster", guest.id)
    assert (studio.items, studio.song.tempo) == ([], before)
    assert studio.until(lambda: "Codex is waiting for your approval" in studio.messages[-1])
    studio.request("plan/apply", id=plan["id"])
    *progress, answer = post.messages()
    assert progress[0]["params"]["progressToken"] == "p"
    assert "Waiting for the user's approval" in progress[0]["params"]["message"]
    assert (answer["result"]["isError"], studio.song.tempo, studio.state()["waiting"]) == (False, 150, [])
    guest.show()
    studio.revert()
    assert studio.song.tempo == before


def test_each_token_has_its_own_scope_and_mode(studio, admit):
    trusted, reader = admit(approval="everything"), admit(approval="everything", scopes=[])
    assert "Read only" in reader.start("apply", FASTER).outcome()[0]
    assert studio.song.tempo != 150
    assert not reader.start("look").outcome()[1]
    assert not trusted.start("apply", FASTER).outcome()[1]
    assert studio.song.tempo == 150
    assert [item["kind"] for item in trusted.show()["items"]] == ["plan"]


def test_the_users_cancel_reaches_the_client(studio, guest):
    post = guest.start("apply", FASTER)
    studio.request("plan/cancel", id=waiting_plan(studio)["id"])
    assert post.outcome() == ("The user cancelled the plan. Nothing was changed.", True)


ENDINGS = {
    "nobody approved it in the Live Smith window within 0.4 s": lambda studio, guest, post: studio.stall(0.4),
    "its client has gone": lambda studio, guest, post: post.close(),
    "its client cancelled it": lambda studio, guest, post: cancel(guest, "one", 7),
    "the user revoked its client's token": lambda studio, guest, post: studio.request("mcp/revoke", id=guest.id),
    "the user turned MCP off": lambda studio, guest, post: studio.request("settings", mcp=False),
}


@pytest.mark.parametrize("reason", ENDINGS)
def test_an_expired_plan_cannot_land_even_if_its_approval_comes_at_once(studio, guest, reason):
    guest.show()
    before = studio.snapshot()
    post = guest.start("apply", FASTER, session="one", number=7, query="wait=0.4" * ("0.4" in reason))
    plan = waiting_plan(studio)
    ENDINGS[reason](studio, guest, post)
    try:
        studio.request("plan/apply", id=plan["id"])
    except fake_live.ApiError as error:
        assert "no longer waiting" in str(error)
    studio.settle()
    message = f"The plan expired, because {reason}. Nothing was changed."
    assert (studio.card["state"], studio.card["message"]) == ("cancelled", message)
    assert studio.snapshot() == before
    assert "gone" in reason or post.outcome() == (message, True)


def test_ending_a_session_expires_its_plan(studio, guest):
    post = guest.start("apply", FASTER, session="over")
    waiting_plan(studio)
    guest.post(b"", method="DELETE", mcp_session_id="over").messages()
    assert "its client has gone" in post.outcome()[0]
    assert "Send initialize again" in guest.send("ping", session="over").messages()[0]["error"]


def test_a_cancellation_reaches_only_its_own_call(studio, admit):
    guest, other = admit(), admit()
    post = guest.start("apply", FASTER, session="one", number=7)
    plan = waiting_plan(studio)
    for who, session, number in [(other, "one", 7), (guest, "two", 7), (guest, "one", 8)]:
        cancel(who, session, number)
    studio.request("plan/apply", id=plan["id"])
    assert (post.outcome()[1], studio.song.tempo) == (False, 150)


def test_a_call_that_was_given_up_while_live_stalled_never_starts(studio, admit):
    guest, before = admit(approval="everything"), studio.snapshot()
    guest.start("apply", FASTER).close()
    cancel(guest, "one", 7)
    assert guest.start("apply", FASTER, session="one", number=7).outcome()[0].startswith("Not run")
    assert studio.snapshot() == before


def test_a_running_plan_whose_client_goes_is_taken_back(studio, admit):
    guest, before = admit(approval="everything"), studio.snapshot()
    guest.show()
    post = guest.start("apply", {"steps": [step("set", "song", tempo=150), *[step("seek", to="2")] * 30]})
    studio.until(lambda: studio.song.tempo == 150)
    post.close()
    studio.settle()
    assert studio.card["message"] == "The plan expired, because its client has gone. Stopped. The Set is as it was."
    assert studio.snapshot() == before


def test_changing_the_set_ends_a_waiting_plan_and_keeps_the_conversation(studio, admit):
    guest = admit(scopes=["structure"])
    post = guest.start("apply", FASTER)
    waiting_plan(studio)
    studio.open_set(None, gap=0)
    assert post.outcome()[0].endswith("closed the Set. Nothing was changed.")
    assert studio.song.tempo == 120
    state = guest.show()
    assert (state["conversation"]["scopes"], state["items"][-1]["state"]) == (["structure"], "cancelled")


def test_a_flood_of_calls_is_refused_and_leaves_room_for_the_window_and_other_clients(studio, admit):
    guest, other, posts = admit(), admit(), []
    for who, calls in ((guest, 20), (other, 24)):
        posts += [who.start("apply", FASTER) for _ in range(calls - len(posts))]
        studio.until(lambda calls=calls: len(studio.state()["waiting"]) == calls)
        assert f"{len(posts)} calls are waiting" in who.start("look").outcome()[0]
    for post in posts:
        post.close()
    studio.until(lambda: not studio.state()["waiting"])


def test_a_clients_conversation_keeps_only_its_latest_items(guest):
    for _ in range(105):
        guest.start("look", {"at": "Bass/volume"}).outcome()
    assert len(guest.show()["items"]) == 100


def test_the_user_cannot_chat_in_a_clients_conversation(studio, admit, model):
    studio.connect(model)
    admit("Cursor").show()
    with pytest.raises(fake_live.ApiError, match="belongs to Cursor"):
        studio.request("send", text="Hello")


def test_a_client_is_told_once_that_its_plan_was_reverted(studio, admit):
    guest, other = admit(approval="everything"), admit()
    guest.start("apply", FASTER).outcome()
    guest.show()
    studio.revert()
    assert guest.classic("get_session_info").endswith("}")
    told = ['reverted your plan "Faster"' in who.start("look").outcome()[0] for who in (other, guest, guest)]
    assert told == [False, True, False]


def test_two_clients_and_the_chat_work_at_once(studio, admit, model):
    trusted, asking = admit(approval="everything"), admit()
    studio.connect(model)
    studio.permit(approval="everything")
    stale = asking.start("apply", {"steps": [step("set", "song", tempo=70)]})
    waiting = waiting_plan(studio)
    model.script(proposal(step("add_track", kind="midi", name="Chat"), step("set", "Chat", mute=True)))
    studio.request("send", text="A track")
    posts = [
        trusted.start("apply", {"steps": [step("add_track", kind="midi", name="Client")]}),
        trusted.start("apply", FASTER),
    ]
    assert [post.outcome()[1] for post in posts] == [False, False]
    studio.settle()
    studio.request("plan/apply", id=waiting["id"])
    assert "The Set changed while the plan waited" in stale.outcome()[0]
    assert (studio.song.tempo, studio.track("Chat").mute, studio.track("Client").mute) == (150, True, False)


@pytest.mark.parametrize("ticks", [1, 2, 4, 12])
def test_calls_under_way_never_reach_the_next_set(studio, admit, ticks):
    guest = admit(approval="everything")
    posts = [
        guest.start("load_instrument_or_effect", {"track_index": 0, "uri": "query:Sounds#No"}, query="tools=classic"),
        guest.start("set_tempo", {"tempo": 77}, query="tools=classic"),
        guest.start("apply", {"steps": [*[step("seek", to="2")] * 30, step("set", "song", tempo=150)]}),
    ]
    studio.until(lambda: guest.show()["conversation"]["busy"])
    studio.tick(ticks)
    studio.open_set(None, gap=0)
    assert "closed the Set" in [post.outcome() for post in posts][-1][0]
    studio.settle()
    assert studio.song.tempo == 120
