"""Heavy packages that slow checks compare us with. Each set gets an environment of its own, kept between runs."""

import hashlib
import os
import subprocess
import tempfile
import venv
from pathlib import Path


def judge(*pins):
    """The path of a Python that has them."""
    folder = Path(tempfile.gettempdir(), f"livesmith-judge-{hashlib.sha256(repr(pins).encode()).hexdigest()[:12]}")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "ready").exists():
        venv.create(folder, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "-qq", *pins], check=True)
        (folder / "ready").touch()
    return python
