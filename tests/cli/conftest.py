import sys
from xml.sax.saxutils import quoteattr

import pytest

from LiveSmith.cli.main import main


class Computer:
    """A home folder with Live's preferences as macOS or Windows lays them out."""

    def __init__(self, home, capsys):
        self.home, self.data, self._capsys = home, home / "data", capsys

    def preferences(self, version="12.4.1", windows=False):
        mac, pc = f"Library/Preferences/Ableton/Live {version}", f"Roaming/Ableton/Live {version}/Preferences"
        folder = self.home / (pc if windows else mac)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def live(self, version="12.4.1", parent="Music/Ableton", name="User Library", windows=False):
        """Returns where this Live looks for the script."""
        library = self.home / parent / name
        library.mkdir(parents=True, exist_ok=True)
        config = f"""<?xml version="1.0" encoding="UTF-8"?>
<Ableton><ContentLibrary>
    <LibraryProject Id="9"><ProjectName Value="A Pack" /><ProjectPath Value="/Packs" /></LibraryProject>
    <UserLibrary>
        <LibraryProject Id="0">
            <ProjectLocation />
            <ProjectName Value={quoteattr(name)} />
            <ProjectPath Value={quoteattr(library.parent.as_posix())} />
        </LibraryProject>
    </UserLibrary>
</ContentLibrary></Ableton>"""
        file = self.preferences(version, windows) / "Library.cfg"
        file.write_text(config, encoding="utf-8", newline="\r\n" if windows else "\n")
        return library / "Remote Scripts" / "LiveSmith"

    def copy(self, folder, version="0.0.1"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "__init__.py").write_text(f'"""Live Smith."""\n__version__ = "{version}"\n', encoding="utf-8")
        return folder

    def run(self, *arguments):
        status = main([str(argument) for argument in arguments])
        return status, "".join(self._capsys.readouterr())


@pytest.fixture
def computer(tmp_path, monkeypatch, capsys):
    computer = Computer(tmp_path / "Zoë Müller", capsys)
    computer.data.mkdir(parents=True)
    for name, value in {"HOME": "", "USERPROFILE": "", "APPDATA": "Roaming", "LIVESMITH_DATA": "data"}.items():
        monkeypatch.setenv(name, str(computer.home / value))
    monkeypatch.setenv("LIVESMITH_HELPER_PYTHON", sys.executable)
    monkeypatch.delenv("ONEDRIVE", raising=False)
    return computer
