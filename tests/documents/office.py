"""Has LibreOffice save the flat sources in samples/ in each format: python -m tests.documents.office renews them."""

import subprocess
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")
FORMATS = {"lyrics.fodt": ("docx", "odt", "rtf"), "cues.fods": ("xlsx", "ods"), "pitch.fodp": ("pptx", "odp")}


def save_all(folder):
    with tempfile.TemporaryDirectory() as profile:
        soffice = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        for source, suffixes in FORMATS.items():
            for suffix in suffixes:
                command = [*soffice, "--convert-to", suffix, "--outdir", folder, SAMPLES / source]
                subprocess.run(command, check=True, capture_output=True)


if __name__ == "__main__":
    save_all(SAMPLES)
