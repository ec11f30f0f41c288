import shlex
import sys

from tests.guest import Guest, Post, officially, over_http
from tests.studio import step


def test_it_is_off_and_unloaded_until_the_user_turns_it_on(launch):
    with launch() as live:
        post = Post(live, f"{live.url}mcp", {"authorization": f"Bearer {live.token}"}, {})
        assert ("is off" in post.messages()[0]["error"], post.status) == (True, 403)
        live.call("look")
        assert "LiveSmith.api.door" in sys.modules
        # The list of the user's own servers is read at the start, but no client is loaded until one is needed.
        unwanted = ("LiveSmith.api.mcp", *(f"LiveSmith.extensions.mcp.{name}" for name in ("link", "client")))
        assert [name for name in sys.modules if name.startswith(unwanted)] == []
        assert live.call("set_tempo", tempo=90) == "Set tempo to 90.0 BPM"


def test_a_token_its_permissions_and_its_history_outlast_a_restart(launch, tmp_path):
    with launch(data_dir=tmp_path) as live:
        guest = Guest(live, "Codex", approval="low_risk", scopes=["mixer"])
        guest.start("look").outcome()
    with launch(data_dir=tmp_path, mcp=True) as live:
        guest.live, guest.url = live, live.mcp_url
        assert not guest.start("apply", {"steps": [step("set", "track 1", pan="20L")]}, session="old").outcome()[1]
        assert "leaves out Structure" in guest.start("apply", {"steps": [step("set", "song", tempo=90)]}).outcome()[0]
        assert live.state()["conversation"]["approval"] == "manual"
        assert [item["kind"] for item in guest.show()["items"]] == ["tool", "plan", "tool"]

        async def work(client):
            await client.call_tool("create_midi_track")

        officially(live, over_http(live.mcp_url + "?tools=classic", live.mcp_token), work)
        assert len(live.song.tracks) == 5


def test_a_waiting_plan_opens_the_window_if_none_is_open(launch, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'a').write(sys.argv[1] + ' ')", encoding="utf-8")
    with launch(env={"BROWSER": shlex.join([sys.executable, str(browser)])}) as live:

        def windows():
            return opened.read_text(encoding="utf-8").count("#ticket=") if opened.exists() else 0

        live.until(lambda: windows() == 1)
        post = Guest(live).start("apply", {"steps": [step("set", "song", tempo=90)]})
        assert live.until(lambda: windows() == 2)
        post.close()
