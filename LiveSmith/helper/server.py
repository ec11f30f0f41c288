"""Serves the script that started this process, until its socket closes."""

import os
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import Any

from .. import __version__
from ..extensions.helper import wire
from .children import Hosted, bind_descendants
from .jobs import JobError, Json, run_job

PROGRESS_PERIOD = 0.2


class _Stopped(BaseException):
    pass


class Server:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._writing = threading.Lock()
        self._jobs: set[int] = set()
        self._children: dict[int, Hosted] = {}

    def run(self) -> None:
        try:
            with suppress(OSError):
                for line in self._connection.makefile("rb"):
                    if line.endswith(b"\n"):
                        self._hear(*wire.decode(line[:-1]))
        finally:
            self._jobs.clear()
            for closing in [child.close() for child in list(self._children.values())]:
                closing.join()

    def _say(self, kind: str, payload: bytes = b"", **fields: Any) -> None:
        message = wire.encode(kind, payload, **fields)
        with self._writing, suppress(OSError):
            self._connection.sendall(message)

    def _hear(self, message: Json, payload: bytes) -> None:
        number = message.get("id", 0)
        child = self._children.get(number)
        match message["kind"]:
            case "ping":
                self._say("pong")
            case "call":
                self._jobs.add(number)
                threading.Thread(target=self._work, args=(number, message), daemon=True).start()
            case "cancel":
                self._jobs.discard(number)
            case "spawn":
                self._spawn(number, message)
            case "line" if child:
                child.write(payload)
            case "taken" if child:
                child.taken(message["weight"])
            case "close" if child:
                child.close()

    def _work(self, number: int, message: Json) -> None:
        told = time.monotonic()

        def progress(done: float) -> None:
            nonlocal told
            if number not in self._jobs:
                raise _Stopped
            if time.monotonic() - told > PROGRESS_PERIOD:
                told = time.monotonic()
                self._say("progress", id=number, done=round(float(done), 3))

        try:
            self._say("result", id=number, value=run_job(message["job"], message["arguments"], progress))
        except _Stopped:
            pass
        except JobError as error:
            self._say("error", id=number, text=str(error))
        except Exception as error:  # One job's fault must not take the others, or the children, with it.
            text = f"The helper failed with {type(error).__name__}. The log has the details."
            self._say("error", id=number, text=text, trace=traceback.format_exc())
        self._jobs.discard(number)

    def _spawn(self, number: int, message: Json) -> None:
        def say(kind: str, payload: bytes = b"", **fields: Any) -> None:
            if kind == "ended":
                del self._children[number]
            self._say(kind, payload, id=number, **fields)

        try:
            self._children[number] = child = Hosted(message["command"], message["env"], message["cwd"], say)
        except JobError as error:
            say("error", text=str(error))
        else:
            child.attend()


def serve(port: int) -> None:
    bind_descendants()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    connection = socket.create_connection(("127.0.0.1", port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"{os.environ.pop(wire.KEY_VARIABLE)} {__version__}\n".encode())
    with suppress(SystemExit):
        Server(connection).run()
    # A job may be waiting for a drive that has gone.
    os._exit(0)
