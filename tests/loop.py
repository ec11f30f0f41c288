"""Runs the product's coroutines outside Live, for tests that need no Set."""

import time

from LiveSmith.host.tasks import SLICE, Scheduler
from LiveSmith.host.workers import Workers


class Loop:
    def __init__(self):
        self.errors = []
        self.scheduler = Scheduler(lambda name, error: self.errors.append(error))
        self.workers = Workers()

    def tick(self):
        self.workers.poll()
        self.scheduler.begin_tick()
        self.scheduler.run(time.perf_counter() + SLICE)

    def until(self, condition, timeout=20):
        deadline = time.perf_counter() + timeout
        while not condition():
            assert time.perf_counter() < deadline, "timed out"
            self.tick()
            time.sleep(0.0005)

    def run(self, coroutine, timeout=20):
        task = self.scheduler.spawn(coroutine)
        self.until(lambda: task.done, timeout)
        return task.result()
