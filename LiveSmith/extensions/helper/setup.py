"""Builds the helper's environment, for the install command and the button in Settings alike. All of it blocks."""

import os
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ...host.paths import make_private
from ...host.programs import APART, end_tree, search_path
from .environment import REQUIREMENTS, HelperError, home, note_ready

Stage = Literal["looking", "creating", "downloading", "checking"]

MINORS = range(11, 15)
"""The versions of Python 3 for which every pin has a wheel."""
_NAMES = (*(f"python3.{minor}" for minor in reversed(MINORS)), "python3", "python", "py")
_SUITABLE = f"import ensurepip, sys, venv; sys.exit(sys.version_info[1] not in {MINORS} or sys.maxsize < 2**32)"
_PROBE_PATIENCE = 20
_INSTALL = ("--require-hashes", "--only-binary", ":all:", "-r", REQUIREMENTS.name)
_LINES_OF_A_DOWNLOAD = 14


class Setup:
    def __init__(self, data: Path, report: Callable[[Stage, float], None], proxy: str = "") -> None:
        """`report` hears of each stage, and of the share that is done."""
        self._data, self._report = data, report
        # The installers need the user's own mirror and certificate settings.
        self._variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        if proxy:
            for name in ("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy", "PIP_PROXY"):
                self._variables[name] = proxy
        self._running: int | None = None
        self._cancelled = False

    def cancel(self) -> None:
        """From any thread."""
        self._cancelled = True
        if pid := self._running:
            end_tree(pid)

    def run(self, preferred: str | None = None) -> None:
        """Whatever fails, the environment that was there before stays as it was."""
        folder = home(self._data) / f"python-{os.urandom(4).hex()}"
        python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        try:
            self._report("looking", 0)
            self._variables["PATH"] = search_path()
            create, install = self._commands(preferred, str(folder), str(python))
            self._report("creating", 0.1)
            make_private(home(self._data))
            if complaint := self._step(create):
                raise HelperError(f"The helper's environment could not be made: {complaint}")
            self._report("downloading", 0.3)
            if complaint := self._step(install, self._downloading):
                raise HelperError(f"The helper's packages could not be installed. Check the connection. {complaint}")
            self._report("checking", 0.9)
            if complaint := self._step([str(python), "-I", "-c", "import numpy, soundfile"]):
                raise HelperError(f"The helper's packages do not work on this computer: {complaint}")
            note_ready(self._data, python)
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, OSError):
                raise HelperError(f"The helper could not be set up: {error.strerror or error}.") from error
            raise
        for old in home(self._data).glob("python-*"):
            if old != folder:
                shutil.rmtree(old, ignore_errors=True)

    def _downloading(self, lines: int) -> None:
        self._report("downloading", 0.3 + 0.55 * min(lines / _LINES_OF_A_DOWNLOAD, 1))

    def _commands(self, preferred: str | None, folder: str, python: str) -> tuple[list[str], list[str]]:
        """A Python comes before uv, because people who need a mirror have told pip about it."""
        path = self._variables["PATH"]
        for found in *filter(None, [preferred]), *_pythons(path):
            if self._suits(found):
                pip = [python, "-I", "-m", "pip", "install", "--no-input", "--no-user", "--disable-pip-version-check"]
                return [found, "-I", "-m", "venv", folder], [*pip, *_INSTALL]
        if uv := shutil.which("uv", path=path):
            return (
                [uv, "venv", "--no-project", "--python", f">=3.{MINORS[0]},<3.{MINORS[-1] + 1}", folder],
                [uv, "pip", "install", "--python", python, "--compile-bytecode", *_INSTALL],
            )
        raise HelperError(
            f"No Python from 3.{MINORS[0]} to 3.{MINORS[-1]} was found, and no uv. "
            "Install Python from python.org, or uv from docs.astral.sh/uv, then try again."
        )

    def _suits(self, python: str) -> bool:
        self._stop_if_cancelled()
        with suppress(OSError, subprocess.SubprocessError):
            command, quiet = [python, "-I", "-c", _SUITABLE], subprocess.DEVNULL
            return not subprocess.call(
                command, stdin=quiet, stdout=quiet, stderr=quiet, env=self._variables, timeout=_PROBE_PATIENCE, **APART
            )
        return False

    def _step(self, command: list[str], on_line: Callable[[int], None] = lambda _: None) -> str:
        """If it fails, the last that it said."""
        said: deque[str] = deque(maxlen=3)
        with subprocess.Popen(
            command,
            cwd=REQUIREMENTS.parent,
            env=self._variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **APART,
        ) as process:
            assert process.stdout
            self._running = process.pid
            try:
                self._stop_if_cancelled()
                for count, line in enumerate(process.stdout, 1):
                    said.extend(filter(None, [line.decode("utf-8", "replace").strip()[:300]]))
                    on_line(count)
            except BaseException:
                end_tree(process.pid)
                raise
            finally:
                self._running = None
        self._stop_if_cancelled()
        return (" ".join(said) or f"It ended with code {process.returncode}.") if process.returncode else ""

    def _stop_if_cancelled(self) -> None:
        if self._cancelled:
            raise HelperError("Setting up was stopped.")


def _pythons(path: str) -> Iterator[str]:
    for folder in path.split(os.pathsep):
        # Apple's is too old, and running it may open a dialog about developer tools.
        if not (sys.platform == "darwin" and folder == "/usr/bin"):
            yield from filter(None, (shutil.which(name, path=folder) for name in _NAMES))
