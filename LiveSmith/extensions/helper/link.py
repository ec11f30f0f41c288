"""`shop.part(Helper)`: starts the helper when it is wanted, and runs jobs and children in it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ... import __version__
from ...host.tasks import Cancelled, Future, Task, breathe, next_tick, until
from ...workshop import Workshop
from . import wire
from .child import Child
from .environment import HelperError

if TYPE_CHECKING:
    from .process import Process

__all__ = ["Child", "Helper", "HelperError", "Progress"]

Progress = Callable[[float], None]
"""Hears the share that is done, from 0 to 1, a few times a second."""

PATIENCE = 30.0
"""Seconds for the helper to greet, or to show that it is still alive."""
IDLE_LIFE = 300.0
_LONGEST_TICK = 0.1
"""A longer gap is Live's or a sleeping computer's, and is not held against the helper."""


@dataclass(frozen=True)
class _Call:
    answer: Future[Any]
    progress: Progress | None


class Helper:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._process: Process | None = None
        self._starting: Task[Process | str] | None = None
        self._numbers = count(1)
        self._calls: dict[int, _Call] = {}
        self._children: dict[int, Child] = {}
        self._closed = False
        shop.closers.append(self._close)

    @property
    def running(self) -> bool:
        return self._process is not None

    async def call(self, job: str, arguments: Mapping[str, Any], progress: Progress | None = None) -> Any:
        """What `run` in helper/jobs/JOB.py returns. Cancelling the caller stops the job."""
        process, number = await self._started(), next(self._numbers)
        try:
            return await self._ask(process, "call", number, progress, job=job, arguments=dict(arguments))
        except Cancelled:
            process.send(wire.encode("cancel", id=number))
            raise

    async def spawn(
        self, command: Sequence[str], env: Mapping[str, str] | None = None, cwd: str | None = None
    ) -> Child:
        """Start a program without a shell. It gets `env` on top of `plain_environment`, and must be closed."""
        process, number = await self._started(), next(self._numbers)
        child = self._children[number] = Child(number, process.send)
        try:
            await self._ask(process, "spawn", number, None, command=list(command), env=dict(env or {}), cwd=cwd)
        except Cancelled:
            child.close()
            raise
        except HelperError:
            self._children.pop(number, None)
            raise
        return child

    def stop(self, reason: str) -> None:
        """End this run with its jobs and children, who are told the reason. The next use starts another."""
        process, self._process = self._process, None
        if process is None:
            return
        process.close(orphans=[child.pid for child in self._children.values() if child.pid])
        for call in self._calls.values():
            call.answer.fail(HelperError(reason))
        for child in self._children.values():
            child.end(reason)
        self._children = {}

    async def _ask(self, process: Process, kind: str, number: int, progress: Progress | None, **fields: Any) -> Any:
        process.send(wire.encode(kind, id=number, **fields))
        call = self._calls[number] = _Call(Future(), progress)
        try:
            return await call.answer
        finally:
            del self._calls[number]

    async def _started(self) -> Process:
        while self._process is None:
            if self._starting is None or self._starting.done:
                self._starting = self._shop.scheduler.spawn(self._start(), "start the helper")
            if isinstance(outcome := await self._starting, str):
                raise HelperError(outcome)
        return self._process

    async def _start(self) -> Process | str:
        """Callers share this task and may all have left, so a failure is its result."""
        module = await self._shop.load(".process", __package__)
        try:
            process: Process = await self._shop.workers.run(lambda: module.Process(self._shop.disk.folder), "helper")
        except HelperError as error:
            self._shop.tell("helper-needed")
            return str(error)
        self._shop.closers.append(process.close)
        await until(lambda: self._closed or process.greeted() or process.ended, PATIENCE)
        if process.version == __version__:
            self._process = process
            self._shop.scheduler.spawn(self._attend(process), "the helper")
            return process
        await self._bury(process, "did not start")
        if process.version:
            return f"The helper is version {process.version}, and Live still runs {__version__}. Restart Live."
        return "The helper did not start. Set it up again in Settings, under Extensions."

    async def _attend(self, process: Process) -> None:
        try:
            await self._listen(process)
        except OSError:
            pass
        finally:
            crashed = self._process is process
            if crashed:
                self.stop("The helper stopped unexpectedly. It starts again when it is next needed, so try again.")
        if not crashed:
            await until(lambda: process.ended, PATIENCE)
        await self._bury(process, "stopped unexpectedly" if crashed else "")

    async def _listen(self, process: Process) -> None:
        """Returns if the helper hangs."""
        silence, last, asked = 0.0, perf_counter(), False
        while True:
            process.flush()
            if (lines := process.read()) is not None:
                silence, asked = 0.0, False
                for line in lines:
                    self._hear(*wire.decode(line))
                await breathe()
                continue
            await next_tick()
            now = perf_counter()
            silence, last = silence + min(now - last, _LONGEST_TICK), now
            if not (self._calls or self._children):
                if silence > IDLE_LIFE:
                    self.stop("The helper was idle.")
            elif not asked and silence > PATIENCE / 3:
                process.send(wire.encode("ping"))
                silence, asked = 0.0, True
            elif silence > PATIENCE:
                return

    def _hear(self, message: wire.Json, payload: bytes) -> None:
        number = message.get("id", 0)
        call, child = self._calls.get(number), self._children.get(number)
        match message["kind"]:
            case "progress" if call and call.progress:
                call.progress(message["done"])
            case "result" if call:
                call.answer.resolve(message["value"])
            case "error":
                if trace := message.get("trace"):
                    self._shop.log.error(where="helper", error=RuntimeError(trace))
                if call:
                    call.answer.fail(HelperError(message["text"]))
                self._children.pop(number, None)
            case "started" if child:
                child.pid = message["pid"]
                if call:
                    call.answer.resolve(None)
            case "line" if child:
                child.hear(payload)
            case "stderr" if child:
                child.stderr = message["text"]
            case "ended" if child:
                child.stderr = message["stderr"]
                self._children.pop(number).end(message["text"])

    async def _bury(self, process: Process, fault: str) -> None:
        process.kill()
        self._shop.closers.remove(process.close)
        if fault:
            self._shop.log.info(f"The helper {fault}. {await self._shop.workers.run(process.last_words)}")
        await until(lambda: process.ended, PATIENCE)

    def _close(self) -> None:
        self._closed, self._process = True, None
