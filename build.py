#!/usr/bin/env python3
"""Builds, installs, demonstrates and tests Live Smith. Each command sets up what it needs, and nothing more."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 (macOS ships 3.9, which must get this sentence and not a traceback)
    sys.exit("Live Smith needs Python 3.11 or later to build, and this is " + sys.version.split()[0] + ".")

import argparse
import importlib.util
import os
import shutil
import subprocess
from pathlib import Path

from vendor.fill import digest, fill, is_current, mark_current

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = TOOLS / ("python.exe" if os.name == "nt" else "python")
JAVASCRIPT = ROOT / "tests" / "javascript"

USAGE = """\
python3 build.py            dist/LiveSmith/ and dist/LiveSmith.zip
python3 build.py setup      .venv/ with the development tools, and LiveSmith/_vendor/
python3 build.py install    into Live's User Library (--to DIR for another place)
python3 build.py demo       the product in a simulated Live, with its window (takes a .als)
python3 build.py doctor     name what is wrong with an installation
python3 build.py test       every check (--outside and --every-live for the slow ones; the rest goes to pytest)

This file shadows `python -m build`. Make a wheel with `pip wheel .`"""

STATIC_CHECKS = {
    "lint": ["ruff", "check", "."],
    "format": ["ruff", "format", "--check", "."],
    "types": ["mypy"],
    "layers": ["lint-imports", "--no-logo"],
    "JavaScript lint": ["npm", "--prefix", str(JAVASCRIPT), "--silent", "run", "lint"],
    "JavaScript types": ["npm", "--prefix", str(JAVASCRIPT), "--silent", "run", "types"],
}
PARALLEL = ("-n", "auto", "--maxprocesses=4", "--dist=worksteal")
IN_LIVE = [
    f"tests/{name}" for name in ("agent", "api", "edits", "extensions", "listening", "liveset", "store", "test_app.py")
]


def run(program: str | Path, *arguments: str | Path, check: bool = True) -> int:
    """In the checkout, with the development tools first on PATH."""
    path = os.pathsep.join([str(TOOLS), os.environ.get("PATH", os.defpath)])
    command = [shutil.which(str(program), path=path) or program, *arguments]
    return subprocess.run(command, cwd=ROOT, env={**os.environ, "PATH": path}, check=check).returncode


def venv_python() -> Path:
    if not (PYTHON.exists() and shutil.which("pip", path=TOOLS)):
        run(sys.executable, "-m", "venv", VENV)
    return PYTHON


def fill_vendor() -> None:
    fill(lambda: Path(sys.executable) if importlib.util.find_spec("pip") else venv_python())


def pip_install(pins: str) -> None:
    print(f"Installing vendor/{pins} into .venv", flush=True)
    run(venv_python(), "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", ROOT / "vendor" / pins)


def venv_inputs() -> str:
    # The folder counts too: a .venv that has been moved no longer works.
    return f"{digest(ROOT / 'vendor' / 'development.txt')} {VENV}"


def is_set_up() -> bool:
    return PYTHON.exists() and is_current(VENV, venv_inputs())


def setup() -> None:
    if not is_set_up():
        pip_install("development.txt")
        mark_current(VENV, venv_inputs())
    fill(venv_python)


def setup_javascript() -> None:
    if not (shutil.which("npm") or shutil.which("npm", path=TOOLS)):
        pip_install("node.txt")
    inputs = digest(JAVASCRIPT / "package-lock.json")
    if not is_current(JAVASCRIPT / "node_modules", inputs):
        run("npm", "--prefix", JAVASCRIPT, "ci", "--no-audit", "--no-fund", "--ignore-scripts")
        mark_current(JAVASCRIPT / "node_modules", inputs)


def setup_browser() -> None:
    from LiveSmith.host.browser import find_chromium

    if not find_chromium():
        run(PYTHON, "-m", "playwright", "install", "--only-shell", "chromium")


def dist() -> Path:
    fill_vendor()
    from LiveSmith.cli.install import place

    target = ROOT / "dist" / "LiveSmith"
    place(target)
    shutil.make_archive(str(target), "zip", target.parent, target.name)
    return target


def test(arguments: list[str]) -> int:
    """Runs every check even after one has failed, so that one run shows all that is wrong."""
    parser = argparse.ArgumentParser("build.py test", allow_abbrev=False, epilog="Other arguments go to pytest.")
    parser.add_argument("--outside", action="store_true", help="only the slow tests, and those that download")
    parser.add_argument("--every-live", action="store_true", help="the product's tests on each version and host")
    options, for_pytest = parser.parse_known_args(arguments)
    setup()
    setup_browser()
    dist()
    pytest = [str(PYTHON), "-m", "pytest", "-q"]
    if options.outside:
        checks = {"outside tests": [*pytest, "-m", "outside", "--timeout=1800", *for_pytest]}
    elif options.every_live:
        checks = {
            f"Live {version}, {host} host": [
                *pytest,
                *PARALLEL,
                *IN_LIVE,
                "--live",
                version,
                "--host",
                host,
                *for_pytest,
            ]
            for version in ("12.1", "12.2", "12.3", "12.4")
            for host in ("full", "lean")
        }
    else:
        setup_javascript()
        checks = {
            **STATIC_CHECKS,
            "tests": [*pytest, *PARALLEL, *for_pytest],
        }
    failed = []
    for name, command in checks.items():
        print(f"\n== {name}", flush=True)
        if run(*command, check=False):
            failed.append(name)
    print(f"\nFailed: {', '.join(failed)}." if failed else "\nEvery check passed.")
    return 1 if failed else 0


def main(arguments: list[str]) -> int:
    match arguments:
        case []:
            print(f"Built {dist()} and LiveSmith.zip beside it.")
        case ["setup"]:
            setup()
        case ["test", *rest]:
            return test(rest)
        case ["install" | "demo" | "doctor", *_]:
            fill_vendor()
            if arguments[0] == "demo" and is_set_up():
                os.environ.setdefault("LIVESMITH_HELPER_PYTHON", str(PYTHON))
            from LiveSmith.cli.main import main as livesmith

            return livesmith(arguments, "build.py")
        case _:
            print(USAGE)
            return 0 if arguments[0] in ("-h", "--help") else 2
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setting up stopped, for the reason above, at: {' '.join(map(str, error.cmd))}")
    except KeyboardInterrupt:
        sys.exit(130)
