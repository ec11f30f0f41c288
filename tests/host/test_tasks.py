import threading
import time

import pytest

from LiveSmith.host.crunch import crunch
from LiveSmith.host.tasks import Cancelled, Future, breathe, next_tick, until
from tests.loop import Loop


def test_long_work_gives_the_tick_back_when_its_slice_is_spent():
    loop, steps = Loop(), []

    async def work():
        for index in range(10):
            time.sleep(0.005)
            steps.append(index)
            await breathe()

    loop.scheduler.spawn(work())
    loop.tick()
    assert steps == [0]


def test_next_tick_waits_for_the_next_callback_however_much_time_is_left():
    loop, seen = Loop(), []

    async def work():
        await next_tick()
        seen.append(True)

    loop.scheduler.spawn(work())
    loop.tick()
    assert not seen
    loop.tick()
    assert seen


def test_a_failing_task_is_reported_and_the_others_go_on():
    loop = Loop()

    async def fail():
        raise KeyError("x")

    async def go_on():
        await next_tick()
        return 7

    loop.scheduler.spawn(fail())
    assert loop.run(go_on()) == 7
    assert [type(error) for error in loop.errors] == [KeyError]


def test_a_cancelled_task_can_still_await_while_it_cleans_up():
    loop, seen = Loop(), []

    async def work():
        try:
            await Future()
        finally:
            await next_tick()
            seen.append("tidied")

    task = loop.scheduler.spawn(work())
    task.cancel()
    loop.until(lambda: task.done)
    assert seen == ["tidied"]
    with pytest.raises(Cancelled):
        task.result()


def test_a_condition_gets_one_more_tick_after_a_stall():
    loop, state = Loop(), []
    task = loop.scheduler.spawn(until(lambda: state, timeout=0.01))
    loop.tick()
    time.sleep(0.02)
    loop.tick()
    state.append(True)
    loop.tick()
    assert task.result() is True


def test_a_workers_items_arrive_in_order_and_then_its_error():
    loop, seen = Loop(), []

    def work(job):
        for index in range(1000):
            job.emit(index)
        raise OSError("disk")

    async def read():
        with loop.workers.start(work) as job:
            async for item in job:
                seen.append(item)  # noqa: PERF401

    with pytest.raises(OSError, match="disk"):
        loop.run(read())
    assert seen == list(range(1000))


def test_cancelling_a_reader_frees_its_worker():
    loop, gate = Loop(), threading.Event()

    def work(job):
        job.on_cancel(gate.set)
        gate.wait(30)

    async def read():
        with loop.workers.start(work) as job:
            await anext(job)

    task = loop.scheduler.spawn(read())
    loop.tick()
    task.cancel()
    loop.until(lambda: not loop.workers.busy, timeout=10)
    assert gate.is_set()


def test_a_long_pure_function_is_spread_over_ticks_and_gives_its_result_or_error():
    loop, ticks = Loop(), 0

    def nap():
        time.sleep(0.002)

    def long():
        return len([nap() for _ in range(28)]) // 4

    task = loop.scheduler.spawn(crunch(long))
    while not task.done:
        loop.tick()
        ticks += 1
    assert (task.result(), ticks >= 5) == (7, True)
    with pytest.raises(ZeroDivisionError):
        loop.run(crunch(lambda: 1 / 0))


def test_cancelling_ends_a_pure_function_that_would_run_for_ever():
    loop, started, ended = Loop(), {}, threading.Event()

    def begin():
        started["yes"] = True

    def endless():
        try:
            while True:
                begin()
        finally:
            ended.set()

    task = loop.scheduler.spawn(crunch(endless))
    loop.until(lambda: started)
    task.cancel()
    loop.until(lambda: task.done)
    assert ended.wait(10)


def test_a_task_may_cancel_itself_as_it_ends():
    loop = Loop()

    async def work():
        task.cancel()
        return "done"

    task = loop.scheduler.spawn(work())
    loop.tick()
    assert (task.result(), loop.errors) == ("done", [])


def test_a_function_that_must_finish_outlives_its_task():
    loop, stop, ended = Loop(), threading.Event(), threading.Event()

    def importing():
        while not stop.is_set():
            pass
        ended.set()

    task = loop.scheduler.spawn(crunch(importing, must_finish=True))
    loop.tick()
    task.cancel()
    loop.until(lambda: task.done)
    stop.set()
    assert ended.wait(10)
