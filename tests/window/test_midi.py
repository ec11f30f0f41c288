"""The piano roll and Add to Live."""

import re

from playwright.sync_api import expect

from tests.midi_bytes import band, line, smf, track

INK = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 14, canvas.width, canvas.height - 14);
  let coloured = 0;
  for (let at = 0; at < data.length; at += 4) coloured += Math.abs(data[at] - data[at + 2]) > 40;
  return coloured;
}"""
LISTEN = """() => {
  window.heard = [];
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (time) {
    heard.push([Math.round(69 + 12 * Math.log2(this.frequency.value / 440)), time]);
    start.call(this, time);
  };
}"""
METER = """() => {
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      const [meter, samples] = [new AnalyserNode(this.context, { fftSize: 8192 }), new Float32Array(8192)];
      connect.call(this, meter);
      window.peak = () => (meter.getFloatTimeDomainData(samples), Math.max(...samples));
    }
    return connect.call(this, target);
  };
}"""
COMPARE = """async ([before, after]) => {
  const [{ MidiComparison }, { sheet }] = await Promise.all(
    ["midi/viewer.js", "controls.js"].map((path) => import(new URL(path, document.querySelector("script[src]").src))),
  );
  sheet("Comparison", new MidiComparison(before, after, { before: "v1", after: "v2" }));
}"""


def attach(window, name, data):
    window.page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": data})
    card = window.page.get_by_role("group", name=name)
    expect(card.get_by_role("button", name="Add to Live")).to_be_visible()
    return card


def test_an_attached_file_is_seen_heard_and_added_to_live(window, live):
    page, before = window.page, live.set()["tracks"]
    attach(window, "Band.mid", band(16)).locator(".opener").click()
    roll, shown = page.get_by_role("img", name="Piano roll"), page.locator("smith-roll .range")
    expect(roll).to_have_accessible_name("Piano roll, 240 notes. Bars 1\u20134 of 16")
    expect(page.locator("smith-roll figcaption span")).to_have_text(["Piano", "Low <b>end</b>", "Kit"])
    window.expect_accessible()
    assert page.locator("smith-roll canvas").evaluate(INK) > 1000

    window.tab_to(roll)
    for key, bars in [("End", "13-16"), ("ArrowLeft", "12-15"), ("+", "13-14"), ("Home", "1-2"), ("-", "1-4")]:
        window.keyboard.press(key)
        expect(shown).to_have_text(f"Bars {bars} of 16".replace("-", "\u2013"))
    roll.hover()
    page.mouse.wheel(10_000, 0)
    expect(shown).to_have_text("Bars 13\u201316 of 16")
    window.button("Full view").click()
    expect(shown).to_have_text("Bars 1\u201316")

    page.evaluate(METER)
    for part in ("3", "1"):
        window.field("Preview part").select_option(part)
        roll.press("Space")
        page.wait_for_function("() => peak() > 0.02")
        roll.press("Space")
    expect(roll).to_have_accessible_name(re.compile("48 notes"))
    page.evaluate(LISTEN)
    window.button("Play").click()
    page.wait_for_function("() => heard.length >= 6")
    heard = page.evaluate("heard")
    assert [pitch for pitch, _ in heard[:6]] == [69, 72, 76, 65, 69, 72]
    assert abs(heard[3][1] - heard[0][1] - 4 * 60 / 92) < 1e-3
    window.button("Play").click()
    expect(window.button("Play")).to_have_attribute("aria-pressed", "false")

    page.get_by_role("dialog").get_by_role("button", name="Add to Live").click()
    dialog = page.get_by_role("dialog", name="Add to Live")
    expect(window.field("Piano")).to_be_checked()
    expect(window.field("Kit")).not_to_be_checked()
    expect(dialog).to_contain_text("The file is at 92 BPM")
    window.field("Track for Piano").select_option(label="New MIDI track")
    window.field("Kit").check()
    window.field("Turn the sustain pedal into note lengths").check()
    window.expect_accessible()
    window.field("Start").fill("the chorus")
    window.button("Preview").click()
    expect(window.alert).to_contain_text("is not a position")
    window.field("Start").fill("9")
    window.keyboard.press("Enter")

    window.expect_plan("Waiting for you")
    expect(window.card.locator("smith-roll figcaption")).to_have_text(["48 new", "128 new"])
    assert live.set()["tracks"] == before
    window.expect_accessible()
    window.button("Apply").click()
    window.expect_plan("Applied")
    old = [each["name"] for each in before]
    assert [each["name"] for each in live.set()["tracks"] if each["name"] not in old] == ["Piano", "Kit"]
    assert {note["duration"] for note in live.notes("Piano", clip=0)} == {3.5}


def test_a_comparison_sums_up_and_leads_to_each_change(window, live):
    tune, bass = line(512), [(36, 0, 1), (38, 1, 1)]
    edited = [(p + 1, s, d, v) if s in (40, 100) else (p, s, d, v) for p, s, d, v in tune]
    attach(window, "One.mid", smf(track(tune, "Lead"), track(bass, "Bass", 2)))
    attach(window, "Two.mid", smf(track(edited, "Lead"), track([(p - 12, s, d) for p, s, d in bass], "Sub", 2)))
    window.page.evaluate(COMPARE, live.request("attachments/list")["pending"])
    dialog = window.page.get_by_role("dialog")
    expect(dialog.get_by_role("listitem")).to_have_text(
        ["Lead2 pitch changes", "Bass → SubTransposed down 12 semitones"]
    )
    expect(dialog.locator("figcaption span")).to_have_text(["v1", "v2", "in both"])
    for bars in ("11\u201314", "26\u201329", "11\u201314"):
        expect(dialog.locator(".range")).to_have_text(f"Bars {bars} of 32")
        window.button("Focus on the changes").click()
    window.expect_accessible()
    window.field("Preview part").select_option(label="Sub")
    window.page.evaluate(LISTEN)
    window.button("Play as it was before").click()
    window.page.wait_for_function("() => heard.length >= 2")
    assert [pitch for pitch, _ in window.page.evaluate("heard")] == [36, 38]
