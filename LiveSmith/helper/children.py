"""Runs a program that speaks in lines. Whatever it does, it holds up nobody else and fills no memory."""

import os
import queue
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

from ..extensions.helper import wire
from ..host.programs import APART, end_tree, plain_environment
from .jobs import JobError

STDERR_KEPT = 16 * 1024
STDERR_PERIOD = 0.2
GRACE = 1.0
"""Seconds to exit after stdin closes, and again after being asked to."""
MOST_UNREAD = 4 * wire.LONGEST_LINE
_COMES_WITH = {"npx": "Node.js", "npm": "Node.js", "node": "Node.js", "uvx": "uv"}


class Hosted:
    def __init__(self, command: list[str], env: dict[str, str], cwd: str | None, say: Callable[..., None]) -> None:
        self._process = _start(command, env, cwd)
        self._say = say
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unread = self._ahead = 0
        """What the child has yet to read of ours, and the script of the child's."""
        self._change = threading.Condition()
        self._stderr = b""
        self._stderr_due = False
        self._fault = ""

    def attend(self) -> None:
        self._say("started", pid=self._process.pid)
        _thread(self._feed)
        _thread(self._await_end)

    def write(self, line: bytes) -> None:
        with self._change:
            self._unread += len(line)
        if self._unread > MOST_UNREAD:
            self._give_up("The program stopped reading what it is sent, so it was ended.")
        else:
            self._input.put(line)

    def taken(self, weight: int) -> None:
        with self._change:
            self._ahead -= weight
            self._change.notify()

    def close(self) -> threading.Thread:
        def insist() -> None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE)
            if self._process.returncode is None:
                end_tree(self._process.pid, gently=True)
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(GRACE)
            self._end_all()

        self._input.put(None)
        return _thread(insist)

    def _give_up(self, fault: str) -> None:
        self._fault = self._fault or fault
        self._end_all()

    def _end_all(self) -> None:
        # A process group keeps its number while it has members. Windows may give it to another program at once.
        if sys.platform != "win32" or self._process.returncode is None:
            end_tree(self._process.pid)

    def _feed(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stdin:
            while (line := self._input.get()) is not None:
                stdin.write(line + b"\n")
                stdin.flush()
                with self._change:
                    self._unread -= len(line)

    def _relay(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stdout:
            while line := stdout.readline(wire.LONGEST_LINE + 1):
                if len(line) > wire.LONGEST_LINE:
                    megabytes = wire.LONGEST_LINE >> 20
                    self._give_up(f"The program sent a message of more than {megabytes} MB, so it was ended.")
                    return
                line = line.rstrip(b"\r\n")
                with self._change:
                    self._change.wait_for(lambda: self._ahead < wire.WINDOW or self._process.returncode is not None)
                    self._ahead += wire.weight(line)
                self._say("line", line)

    def _drain(self) -> None:
        with cast(BufferedReader, self._process.stderr) as stderr:
            while piece := stderr.read1(STDERR_KEPT):
                self._stderr = (self._stderr + piece)[-STDERR_KEPT:]
                if not self._stderr_due:
                    self._stderr_due = True
                    threading.Timer(STDERR_PERIOD, self._report_stderr).start()

    def _report_stderr(self) -> None:
        self._stderr_due = False
        self._say("stderr", text=self._stderr.decode("utf-8", "replace"))

    def _await_end(self) -> None:
        readers = [_thread(self._relay), _thread(self._drain)]
        code = self._process.wait()
        self._end_all()
        self._input.put(None)
        self.taken(0)
        for reader in readers:
            reader.join(2 * GRACE)
        text = self._fault or f"The program ended with code {code}."
        self._say("ended", text=text, stderr=self._stderr.decode("utf-8", "replace"))


def _thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _start(command: list[str], env: dict[str, str], cwd: str | None) -> subprocess.Popen[bytes]:
    if not command or not command[0]:
        raise JobError("Name the program to start.")
    try:
        folder = Path(cwd or "~").expanduser()
        if not folder.is_dir():
            raise JobError(f"The working folder {folder} does not exist.")
        variables = plain_environment() | {name.upper() if os.name == "nt" else name: env[name] for name in env}
        program = _locate(command[0], folder, variables["PATH"])
        if program.suffix.lower() in (".cmd", ".bat") and re.search(r'[&|<>^%!"\r\n]', "".join(command[1:])):
            raise JobError(f'Windows runs {program.name} in a shell, so its arguments cannot hold & | < > ^ % ! or ".')
        if "PATH" not in env:
            # npx looks for node on the PATH, and must find the one beside it.
            variables["PATH"] = os.pathsep.join([str(program.parent), variables["PATH"]])
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [str(program), *command[1:]], cwd=folder, env=variables, stdin=pipe, stdout=pipe, stderr=pipe, **APART
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise JobError(f"{command[0]} could not be started: {getattr(error, 'strerror', None) or error}.") from None


def _locate(name: str, folder: Path, path: str) -> Path:
    if Path(name).name != name:
        exact = folder / Path(name).expanduser()
        found = shutil.which(exact.name, path=exact.parent) or (str(exact) if exact.is_file() else None)
    else:
        found = shutil.which(name, path=path)
    if found:
        return Path(found).absolute()
    if name in _COMES_WITH:
        raise JobError(f"{name} was not found. Install {_COMES_WITH[name]}, or give the program's full path.")
    raise JobError(f"{name} was not found. Give the program's full path, with its arguments apart from it.")


def bind_descendants() -> None:
    """Windows has no process groups, so all that this process starts goes in a job that closes when it ends."""
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import HANDLE

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
        limits[4] = 0x2000  # LimitFlags: JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, HANDLE(-1))  # -1 is this process
