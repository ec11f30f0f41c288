"""From a Live without the helper to a measurement beside a reference."""

import os

import pytest
from playwright.sync_api import expect

from tests.child_live import child_live
from tests.helper.signals import music, write
from tests.helper.stand_in import stand_in_for_python
from tests.providers import Call, Reply


def test_a_mix_is_measured_beside_a_reference(window, provider, tmp_path):
    mix = write(tmp_path / "<b>mix.wav", music(6, 22050, 2, seed=1), 22050)
    master = write(tmp_path / "master.flac", (40 * music(8, 22050, 2, seed=2)).clip(-1, 1), 22050)
    window.page.locator("input[type=file]").first.set_input_files([mix, master])
    expect(window.text("master.flac")).to_be_visible()
    provider.script(Reply(calls=[Call("analyze", {"what": "loudness", "at": ["f1", "f2"]})]), Reply("It is quieter."))
    window.ask("How does my mix compare?")
    plot = window.page.get_by_role("group", name="Measurement")
    expect(plot).to_contain_text("f1 (<b>mix.wav)")
    expect(plot).to_contain_text("Reference · f2 (master.flac)")
    expect(plot.get_by_title("Above 0 dBTP, so it may clip")).to_have_count(1)
    for name in "Loudness over time, LUFS", "Spectrum at equal loudness, dB":
        expect(plot.get_by_role("img", name=name).locator(".line")).to_have_count(2)
    window.expect_idle()
    window.expect_accessible()


@pytest.mark.skipif(os.name == "nt", reason="uses shell scripts")
def test_the_helper_is_offered_when_needed_and_set_up_from_settings(open_window, provider, tmp_path):
    download, go_on = stand_in_for_python(tmp_path / "bin"), tmp_path / "go on"
    env = {"LIVESMITH_HELPER_PYTHON": "", "PATH": f"{tmp_path}/bin:/usr/bin", "SSL_CERT_FILE": provider.ca_file}
    with child_live(env=env) as live:
        live.use_model("chat", provider.base_url, provider.model, provider.key)
        window = open_window(live.window_url)
        window.page.locator("input[type=file]").first.set_input_files(
            write(tmp_path / "mix.wav", music(1, 8000, 1, 1), 8000)
        )
        expect(window.text("mix.wav")).to_be_visible()
        provider.script(Reply(calls=[Call("analyze", {"what": "loudness", "at": ["f1"]})]), Reply("I cannot measure."))
        window.ask("How loud is this?")
        offer = window.page.get_by_role("region", name="That needs the helper")
        expect(offer.get_by_role("button", name="Set up")).to_be_visible()
        window.expect_accessible()

        panel = window.open_tab("Extensions", "Helper")
        expect(panel).to_contain_text("Not set up")
        download.write_text("echo 'ERROR: no route to the index'; exit 1")
        window.button("Set up").click()
        expect(window.alert).to_contain_text("no route to the index")

        download.write_text(f'while [ ! -e "{go_on}" ]; do /bin/sleep 0.05; done')
        for ending in window.button("Cancel").click, go_on.touch:
            window.button("Set up").click()
            expect(panel).to_contain_text("Downloading its packages")
            expect(panel.get_by_role("progressbar")).to_have_attribute("value", "0.3")
            window.expect_accessible()
            ending()
            expect(panel.get_by_role("progressbar")).to_be_hidden()
        expect(window.button("Set up again")).to_be_visible()
        expect(window.alert).to_have_count(0)
        window.button("Back").click()
        expect(offer).to_have_text("The helper is ready. Ask again.")
        provider.script(Reply("It is quiet."))
        window.ask("And now?")
        expect(offer).to_be_hidden()
