import sys

import pytest

from LiveSmith.host import paths


@pytest.mark.parametrize(
    ("platform", "chosen", "folder"),
    [
        ("darwin", "", "Library/Application Support/Live Smith"),
        ("win32", "", "Roaming/Live Smith"),
        ("linux", "", ".local/share/live-smith"),
        ("darwin", "~/mine", "mine"),
    ],
)
def test_the_data_folder_follows_the_system(tmp_path, monkeypatch, platform, chosen, folder):
    monkeypatch.setattr(sys, "platform", platform)
    for name, value in {"HOME": tmp_path, "APPDATA": tmp_path / "Roaming", "LIVESMITH_DATA": chosen}.items():
        monkeypatch.setenv(name, str(value))
    assert paths.data_dir() == tmp_path / folder
