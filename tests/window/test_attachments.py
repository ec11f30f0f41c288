import base64
import io
import json
import wave

import pytest
from playwright.sync_api import expect

from LiveSmith.music.notes import Note
from LiveSmith.music.smf import Track, write_midi
from tests.documents.making import aiff, beats, pcm, png, wav
from tests.documents.office import SAMPLES
from tests.providers import Reply

MARKUP = "<img src=x onerror=alert(1)><b>bold.docx"
DRAWING = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2" width="40" height="20"><circle r="2"/></svg>'
TRANSFER = """(target, [type, files, texts]) => {
  const data = new DataTransfer();
  const decoded = (bytes) => Uint8Array.from(atob(bytes), (c) => c.charCodeAt());
  for (const [name, bytes] of files) data.items.add(new File([decoded(bytes)], name));
  for (const [kind, text] of texts) data.setData(kind, text);
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  return target.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


def transfer(target, event, files, texts=()):
    """Whether the browser's own handling goes ahead."""
    return target.evaluate(
        TRANSFER, [event, [[k, base64.b64encode(v).decode()] for k, v in files.items()], list(texts)]
    )


def choose(window, files):
    with window.page.expect_file_chooser() as chooser:
        window.button("Attach files").click()
    chooser.value.set_files([{"name": k, "mimeType": "", "buffer": v} for k, v in files.items()])


def connect(live, provider, **inputs):
    live.request(
        "profile/save",
        protocol="chat",
        base_url=provider.base_url,
        model=provider.model,
        api_key=provider.key,
        inputs=inputs,
    )


@pytest.fixture
def tray(window):
    return window.page.get_by_role("group", name="Attached files")


def first_pending(live):
    return (live.data_dir / live.request("attachments/list")["pending"][0]["path"]).read_bytes()


def test_files_come_by_button_drop_and_paste_and_go_with_the_message(window, live, provider, tray):
    connect(live, provider, image=False)
    choose(window, {MARKUP: (SAMPLES / "lyrics.docx").read_bytes(), "old.doc": b"\xd0\xcf\x11\xe0", "a.tif": b"II*\0a"})
    expect(window.alert).to_contain_text("old.doc: This is an old Office file")
    expect(window.alert).to_contain_text("a.tif: This browser cannot read the image")
    expect(tray.locator("strong")).to_have_text([MARKUP])

    transfer(window.log, "drop", {"slow.rtf": rb"{\rtf1 a" + rb"\b" * 500_000 + b"}"})
    window.button("Stop adding slow.rtf").click()

    transfer(window.log, "dragover", {"stage.svg": DRAWING})
    expect(window.text("Drop to attach")).to_be_visible()
    assert not transfer(window.log, "drop", {"stage.svg": DRAWING})
    assert transfer(window.composer, "paste", {"cells.png": png()}, [("text/html", "<td>1"), ("text/plain", "1")])
    assert not transfer(window.composer, "paste", {"shot.png": png()})
    expect(tray.locator("strong")).to_have_text([MARKUP, "stage.png", "shot.png"])
    expect(tray.get_by_text("This model cannot see images.")).to_have_count(2)
    window.expect_accessible()
    window.ask("Read these")
    expect(window.alert).to_contain_text("Remove stage.png, or choose another model")
    expect(window.composer).to_have_value("Read these")

    connect(live, provider, image=True)
    expect(tray.get_by_text("This model cannot see images.")).to_have_count(0)
    tray.get_by_text("stage.png").click()
    expect(window.page.get_by_role("img", name="stage.png")).to_have_js_property("naturalWidth", 1600)
    window.keyboard.press("Escape")
    window.button("Remove stage.png").click()
    expect(window.composer).to_be_focused()
    window.page.reload()
    expect(tray.locator("strong")).to_have_text([MARKUP, "shot.png"])

    provider.script(Reply("The first words. " * 20, fault="stall"), Reply("Queued done."))
    window.ask("Read these")
    expect(window.log.get_by_role("group", name=MARKUP)).to_be_visible()
    expect(window.log).to_contain_text("first words")
    expect(tray).to_be_hidden()
    assert window.page.locator("b, img[src=x]").count() == 0
    sent = json.dumps(provider.requests[0]["body"], ensure_ascii=False)
    assert "Café lights and 夜色" in sent and base64.b64encode(png()).decode() in sent and "SECRET" not in sent

    # During the response: a message waits for its file, and a later file stays with the draft.
    transfer(window.log, "drop", {"queued.txt": b"For the queue"})
    window.ask("/queue And this")
    expect(window.composer).to_be_empty()
    window.log.get_by_role("group", name="shot.png").get_by_role("button", name="Use again").click()
    expect(tray.locator("strong")).to_have_text(["shot.png"])
    provider.release()
    expect(window.log).to_contain_text("Queued done.")
    queued = json.dumps(provider.requests[1]["body"]["messages"][-1])
    assert "For the queue" in queued and "shot.png" not in queued

    listed = window.open_tab("Context").get_by_role("group", name="Next request")
    expect(listed.locator("strong")).to_have_text(["shot.png"])
    window.expect_accessible()
    listed.get_by_role("button", name="Remove shot.png").click()
    expect(listed).to_contain_text("No files.")


def frames(data):
    with wave.open(io.BytesIO(data)) as file:
        return file.getparams()[:3], file.readframes(file.getnframes())


def test_audio_plays_and_an_excerpt_has_exactly_the_chosen_samples(window, live, provider, tray):
    def select(start, end, verb="Use selected excerpt"):
        tray.get_by_role("button", name="Select excerpt").click()
        window.field("Start (seconds)").fill(start)
        window.field("End (seconds)").fill(end)
        window.button(verb).click()

    connect(live, provider, audio=True)
    samples = beats(4)
    original = wav(pcm(samples, 3), width=3, channels=2)
    choose(window, {"take.wav": original})
    expect(tray).to_contain_text("The model will hear this.")
    expect(tray.locator("smith-player[data-drawn]")).to_contain_text("0:02.0")
    window.button("Play take.wav").click()
    expect(tray.get_by_role("slider")).not_to_have_value("0")

    select("1.5", "9")
    expect(window.alert).to_contain_text("between 0 and 2.00 seconds")
    window.expect_accessible()
    box = window.page.locator("dialog .wave").bounding_box()
    window.page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 20)
    window.page.mouse.down()
    window.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    window.page.mouse.up()
    assert float(window.field("End (seconds)").input_value()) == pytest.approx(1, abs=0.02)
    window.field("Start (seconds)").fill("0.25")
    window.field("End (seconds)").fill("1")
    window.button("Use selected excerpt").click()
    expect(tray).to_contain_text("0:00.25 to 0:01.00")
    assert frames(first_pending(live)) == ((2, 3, 8000), pcm(samples[4000:16000], 3))
    window.button("Use original file").click()
    expect(tray.locator("strong")).to_have_text(["take.wav"])
    assert first_pending(live) == original
    window.button("Remove take.wav").click()

    others = {path.name: path.read_bytes() for path in sorted(SAMPLES.glob("beats.*"))}
    for name, data in {"take.aif": aiff(samples), **others}.items():
        expect(tray).to_be_hidden()
        transfer(window.log, "drop", {name: data})
        expect(tray.locator("smith-player[data-drawn]")).to_be_visible()
        select("0.5", "1", "Use selected excerpt" if name == "take.aif" else "Export selection as WAV and attach")
        expect(tray).to_contain_text("0:00.50 to 0:01.00")
        form, cut = frames(first_pending(live))
        if name == "take.aif":
            assert (form, cut) == ((1, 3, 8000), pcm(samples[4000:8000], 3))
        else:
            assert (form, len(cut)) == ((1, 2, 8000), 8000) and any(cut)
        tray.get_by_role("button", name="Remove").click()
        window.button(f"Remove {name}").click()


def test_attached_midi_shows_its_notes_and_goes_into_live(window, live, tray):
    choose(
        window, {"riff.mid": write_midi([Track("Riff", [Note(60, 0, 1, 100), Note(63, 1, 1, 100)])], 100, (4, 4), 4)}
    )
    tray.get_by_role("button", name="riff.mid MIDI").click()
    viewer = window.page.get_by_role("dialog", name="riff.mid", exact=True)
    expect(viewer).to_contain_text("2 notes")
    window.expect_accessible()
    viewer.get_by_role("button", name="Add to Live").click()
    window.page.get_by_role("dialog").last.get_by_role("button", name="Preview").click()
    expect(viewer).to_have_count(0)
    window.button("Apply").click()
    window.expect_plan("Applied")
    assert '"Riff"' in json.dumps(live.set())
