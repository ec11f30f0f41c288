import pytest
from playwright.sync_api import expect

from tests.studio import plan

QUIETER = {"do": "set", "at": "Bass", "volume": "-10 dB"}


@pytest.fixture
def propose(window, provider):
    def ask_for(*steps):
        provider.script(plan(*steps), "Noted.")
        window.ask()
        window.expect_plan("Waiting for you")

    return ask_for


def volume(live, track="Bass"):
    return live.track(track)["volume"]["text"]


def test_cancel_leaves_the_set_alone(window, live, propose):
    before = live.set()
    propose(QUIETER)
    expect(window.card.locator(".before")).to_have_text("-7.0 dB")
    expect(window.card.locator(".after")).to_have_text("-10.0 dB")
    window.button("Cancel").click()
    window.expect_plan("Cancelled")
    window.expect_idle()
    assert live.set() == before


def test_only_the_whole_shortcut_applies_a_plan(window, live, propose):
    propose(QUIETER)
    for keys in "Enter", "y", "Space", "Enter", "Shift+Enter", "ControlOrMeta+Enter":
        window.keyboard.press(keys)
    window.button("Remove the waiting message").click()
    assert live.request("state")["items"][-1]["state"] == "pending"
    window.keyboard.press("ControlOrMeta+Shift+Enter")
    window.expect_plan("Applied")
    assert volume(live) == "-10.0 dB"


def test_unticked_steps_are_left_out_and_a_needed_step_stays_ticked(window, live, propose):
    propose({"do": "add_track", "name": "Sub"}, {"do": "add_clip", "at": "Sub/slot 1", "notes": "1| C1/1"}, QUIETER)
    track, clip, level = window.card.get_by_role("checkbox").all()
    track.press("Space")
    expect(window.alert).to_contain_text("needs this step")
    expect(track).to_be_checked()

    for box in clip, track, level:
        box.uncheck()
    expect(window.button("Apply 0 of 3")).to_be_disabled()
    clip.check()
    expect(track).to_be_checked()
    window.button("Apply 2 of 3").click()
    window.expect_plan("Applied")
    expect(window.card.get_by_role("listitem").last).to_contain_text("Skipped")
    assert (len(live.notes("Sub", slot=0)), volume(live)) == (1, "-7.0 dB")


def test_revert_refuses_while_the_same_thing_has_changed_and_keeps_other_edits(window, live, propose):
    propose(QUIETER, {"do": "set", "at": "Keys", "name": "Rhodes"})
    window.button("Apply").click()
    window.expect_idle()
    live.user("rename", track="Rhodes", name="Mine")
    window.button("Revert").click()
    expect(window.alert).to_contain_text("changed or undone since")
    assert volume(live) == "-10.0 dB"

    live.user("rename", track="Mine", name="Rhodes")
    live.user("rename", track="Lead", name="Kept")
    window.button("Revert").click()
    window.expect_plan("Reverted")
    assert volume(live) == "-7.0 dB"
    assert {"Keys", "Kept"} <= {track["name"] for track in live.set()["tracks"]}


def test_a_card_marks_overwrites_warnings_and_what_only_undo_takes_back(window, propose):
    propose(
        {"do": "write_notes", "at": "Drums/slot 2", "notes": "1| Snare: 2 4", "replace": "all"},
        {"do": "set", "at": "Pad", "volume": "-20 dB"},
        {"do": "delete", "at": "Vocal"},
    )
    notes, level, deletion = window.card.get_by_role("listitem").all()
    expect(notes).to_contain_text("Overwrites")
    expect(notes.locator(".gutter span")).to_have_text(["Kick", "Closed Hat", "Snare", "Clap"])
    expect(notes.locator("figcaption span")).to_have_text(["2 new", "15 removed"])
    expect(level.locator(".warning")).to_contain_text("automat")
    expect(deletion).to_contain_text("Undo takes this back")
    window.button("Apply").click()
    expect(window.button("Revert")).to_be_disabled()
    expect(window.card.locator("footer")).to_contain_text("Undo")


def test_a_target_that_changed_during_approval_fails_the_plan(window, live, propose):
    propose(QUIETER)
    live.user("rename", track="Bass", name="Old Bass")
    live.user("rename", track="Lead", name="Bass")
    before = live.set()
    window.button("Apply").click()
    window.expect_plan("Failed")
    expect(window.card).to_contain_text("The Set changed")
    assert live.set() == before


def test_a_plan_of_500_steps_folds_and_keeps_its_buttons_in_view(window, live, propose):
    steps = [{"do": "set", "at": "song", "tempo": 200 + n} for n in range(499)]
    propose(*steps, {"do": "delete", "at": "Vocal"})
    expect(window.card.locator("summary")).to_be_in_viewport()
    more = window.card.get_by_role("button", name="Show all 500 changes")
    expect(more).to_contain_text("Undo takes back")
    more.click()
    expect(window.button("Apply")).to_be_in_viewport()
    window.card.get_by_role("checkbox").nth(499).uncheck()
    window.button("Apply 499 of 500").click()
    window.expect_plan("Applied")
    assert (live.set()["tempo"], live.track("Vocal")["kind"]) == (698, "audio")


def test_scope_refuses_and_approval_stops_asking(window, live, provider):
    window.button("Scope: All scopes").click()
    window.field("Read only").check()
    window.field("MIDI").check()
    window.button("Approval: Manual").click()
    window.field("Low Risk").check()
    provider.script(plan(QUIETER), "I may not.", plan(QUIETER))
    window.ask()
    expect(window.log).to_contain_text("I may not.")
    window.expect_idle()
    assert volume(live) == "-7.0 dB"

    window.button("Scope: MIDI").click()
    window.field("All").check()
    window.ask()
    window.expect_plan("Applied")
    assert volume(live) == "-10.0 dB"


def test_a_timeline_and_a_curve_are_drawn_to_scale(window):
    span = {"start": 32, "end": 96, "bar": 4}
    timeline = span | {"rows": [{"name": "Bass", "color": None, "spans": [[0, 48, 0, "Old"], [64, 96, 1, "New"]]}]}
    curve = span | {"low": "200 Hz", "high": "8 kHz", "before": [], "after": [[64, 0], [96, 1]]}
    draw = """async ([timeline, curve]) => {
        const previews = await import(new URL("chat/previews.js", document.scripts[0].src));
        document.querySelector(".log").append(previews.timeline(timeline), previews.curve(curve));
    }"""
    window.page.evaluate(draw, [timeline, curve])

    def extent(name, shape):
        plot = window.page.get_by_role("img", name=name)
        part, whole = plot.locator(shape).bounding_box(), plot.bounding_box()
        return pytest.approx([(part["x"] - whole["x"]) / whole["width"], part["width"] / whole["width"]], abs=0.03)

    assert extent("Timeline", ".kept rect") == [0, 0.25]
    assert extent("Timeline", ".added rect") == [0.5, 0.5]
    assert extent("Automation", "polyline") == [0.5, 0.5]
    expect(window.log.locator(".ruler").first.locator("text")).to_have_text([str(bar) for bar in range(9, 25, 2)])
