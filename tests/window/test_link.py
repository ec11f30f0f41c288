"""Signing in, and going on when Live quits, changes Set or runs another version."""

import shutil
from urllib.parse import urlsplit

from playwright.sync_api import expect

from LiveSmith import __version__
from tests.child_live import child_live
from tests.studio import plan


def test_without_a_valid_token_the_window_points_to_the_launcher_which_signs_it_in(live, open_window):
    for fragment in "", "#token=stale", "#ticket=spent":
        window = open_window(live.url + fragment)
        expect(window.text("Open Live Smith.html")).to_be_visible()
    window.page.goto((live.data_dir / "Open Live Smith.html").as_uri())
    expect(window.composer).to_be_focused()
    assert window.page.url == live.url


def test_the_context_follows_live_and_a_set_change_drops_a_pending_plan(window, live, provider):
    live.user("select", track="Drums", slot=1)
    live.user("play")
    expect(window.context).to_contain_text("Groove")
    expect(window.context).to_contain_text("122 BPM · 4/4")
    expect(window.context.get_by_role("img", name="Playing")).to_be_visible()

    provider.script(plan({"do": "delete", "at": "Bass"}))
    window.ask()
    window.expect_plan("Waiting for you")
    window.composer.fill("Half a thought")
    # The page notes the passing message itself, since a busy test could miss it.
    window.page.evaluate("""() => new MutationObserver(() => {
        window.told ||= document.body.innerText.includes("Live is opening a Set");
    }).observe(document.body, { subtree: true, childList: true, characterData: true })""")
    live.user("reopen", gap=1)
    expect(window.context).to_contain_text("Bass")
    assert window.page.evaluate("() => window.told")
    expect(window.text("Live is opening a Set")).to_have_count(0)
    expect(window.button("Apply")).to_have_count(0)
    expect(window.composer).to_have_value("Half a thought")


def test_the_window_outlasts_live_and_reloads_itself_after_an_update(dist, provider, open_window, tmp_path):
    script, data = shutil.copytree(dist, tmp_path / "LiveSmith"), tmp_path / "data"
    env = {"SSL_CERT_FILE": provider.ca_file}
    with child_live("--script", script, data_dir=data, env=env) as live:
        live.use_model("chat", provider.base_url, provider.model, provider.key)
        window = open_window(live.window_url)
        expect(window.composer).to_be_focused()
    env["LIVESMITH_PORT"] = str(urlsplit(live.url).port)

    gone = window.text("Live is closed or not answering")
    expect(gone).to_be_visible()
    window.ask("Still there?")
    expect(window.alert).to_contain_text("not answering")
    with child_live("--script", script, data_dir=data, env=env):
        expect(gone).to_have_count(0)
        expect(window.alert).to_have_count(0)
        provider.script("Back again.")
        window.composer.press("Enter")
        expect(window.log).to_contain_text("Still there?Back again.")
        window.composer.fill("Half a thought")

    for name, old, new in (
        ("__init__.py", __version__, "99.0.0"),
        ("window/words/en/chat.js", "What are we making?", "New!"),
    ):
        (script / name).write_text((script / name).read_text("utf-8").replace(old, new), "utf-8")
    with child_live("--script", script, data_dir=data, env=env):
        expect(window.text("New!")).to_be_visible()
        expect(window.composer).to_have_value("Half a thought")
        window.open_tab("App")
        expect(window.text("Live Smith 99.0.0")).to_be_visible()
