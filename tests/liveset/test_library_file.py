"""The browser's index on disk, and the time before it is complete."""

import pytest

from fake_live.devices.library import folder, sample_file
from tests.studio import step

INCOMPLETE = "still being read"


def large(live):
    live.world.application.browser.install("packs", folder("Big", (sample_file(f"Clank {n}") for n in range(3000))))


def test_devices_come_first_and_the_next_start_remembers_the_rest(launch, tmp_path, monkeypatch):
    with launch(data_dir=tmp_path) as live:
        large(live)
        monkeypatch.setattr("LiveSmith.liveset.library.MOMENT", 0)
        monkeypatch.setattr("LiveSmith.liveset.browser.READS_A_TICK", 10)
        live.call("apply", steps=[step("add_track", name="Beat", instrument="909 kit")])
        assert INCOMPLETE in live.call("find", query="kit")
        live.until((tmp_path / "browser.jsonl").exists)
    with launch(data_dir=tmp_path, installation=1) as live:
        large(live)
        assert live.call("find", query="clank 2999") == "packs/Big/Clank 2999.wav"
        assert live.world.api_calls["BrowserItem.name"] < 3000


@pytest.mark.parametrize("damage", [lambda text: text[: len(text) // 2], lambda text: "[1]\n" + text, lambda _: ""])
def test_a_damaged_index_is_read_afresh(launch, tmp_path, damage):
    path = tmp_path / "browser.jsonl"
    with launch(data_dir=tmp_path) as live:
        live.call("find", query="kit")
        live.until(path.exists)
        whole = path.read_text(encoding="utf-8")
        path.write_text(damage(whole), encoding="utf-8")
    with launch(data_dir=tmp_path) as live:
        assert "Vinyl Crackle" in live.call("find", query="vinyl")
        live.until(lambda: path.read_text(encoding="utf-8") == whole)
