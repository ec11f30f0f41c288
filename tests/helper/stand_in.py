"""A uv and a Python that download nothing: the environment that they make is the one that runs the tests.

Each function returns the shell script that is run in place of the download.
"""

import sys


def stand_in_for_uv(folder):
    return _installer(folder, "uv", f'[ "$1" = venv ] || exec /bin/sh "{folder}/download"', "$5")


def stand_in_for_python(folder):
    return _installer(folder, "python3", '[ "$3" = venv ] || exit 0', "$4")


def _installer(folder, name, unless_creating, target):
    scripts = {
        name: f'{unless_creating}\n/bin/mkdir -p "{target}/bin" && /bin/cp "{folder}/inside" "{target}/bin/python"',
        "inside": f'[ "$3" = pip ] && exec /bin/sh "{folder}/download"\nexec "{sys.executable}" "$@"',
        "download": "",
    }
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in scripts.items():
        (folder / file).write_text(f"#!/bin/sh\n{text}\n")
        (folder / file).chmod(0o755)
    return folder / "download"
