# ruff: noqa: RUF001

import pytest
from playwright.sync_api import expect

from tests.studio import plan, step
from tests.window.gallery import Stage

SENTENCES = {
    "Stopped. The Set is as it was.": "已停止。工程保持原样。",
    "Stopped. Nobody wrote this one.": "已停止。Nobody wrote this one.",
    "Mr. Bass is frozen. The user must unfreeze it first.": "Mr. Bass 已冻结。请先解冻。",
    'The Set has no "x". It has: Dr. Who, Bass.': "工程中没有“x”。现有：Dr. Who, Bass.",
    'Step 2 (set): "solo" of Stop: The pad is empty.': "第 2 步（set）：Stop 的“solo”：该鼓垫是空的。",
    'Kit refused the request. It said: "Stopped. The file is empty."': (
        "Kit 拒绝了请求。对方返回：“Stopped. The file is empty.”"
    ),
    "The file of $& {0} is missing.": "$& {0} 的文件已丢失。",
}
PHRASES = {
    "15 notes (9 notes moved, 6 unchanged)": "15 个音符（移动 9 个音符，6 个不变）",
    "Kick on one.wav, 2 bars, unwarped": "Kick on one.wav，2 小节，未 Warp",
    "Ghost notes": "Ghost notes",
}


@pytest.fixture
def chinese(window, live):
    live.request("settings", language="zh")
    expect(window.page.locator("html[lang=zh-Hans] smith-shell[data-link=online]")).to_be_attached()
    yield window
    live.request("settings", language="system")
    expect(window.page.locator("html[lang=en] smith-shell[data-link=online]")).to_be_attached()


def test_what_python_writes_is_shown_in_chinese_and_names_and_the_model_keep_their_words(chinese, live, provider):
    page, stage = chinese.page, Stage(chinese.page)
    for function, examples in ("sentence", SENTENCES), ("phrase", PHRASES):
        assert stage.use("translation", f"given.map(it.{function})", list(examples)) == list(examples.values())

    box = page.locator("smith-composer textarea")
    steps = step("add_track", name="Sub"), step("set", "Keys", mute=True), step("set", "Bass", name="off")
    provider.script(plan(*steps, reply="Stopped."))
    box.fill("Stopped.")
    box.press("Enter")
    card = page.locator("smith-plan")
    expect(card.locator(".what > :first-child")).to_have_text(["新建 MIDI 轨道 Sub", "Keys 静音", "Bass 名称"])
    expect(card.locator(".after")).to_have_text(["开", "off"])
    expect(card.locator("summary strong")).to_have_text("A plan")
    stage.press("plan.apply")
    expect(page.locator(".assistant li")).to_have_text(
        ["新建 MIDI 轨道 Sub", "Keys 静音：关 → 开", "Bass 名称：Bass → off"]
    )
    expect(page.locator(".user, .assistant p")).to_have_text(["Stopped.", "Stopped."])
    assert "Keys mute: off → on" in live.request("state")["items"][-1]["text"]

    box.fill("/clear now")
    box.press("Enter")
    expect(page.get_by_role("alert").filter(has_text="/clear")).to_contain_text("后面不能带文字")
