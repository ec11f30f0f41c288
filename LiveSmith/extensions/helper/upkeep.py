"""The helper as Settings and Doctor see it."""

from typing import Any

from ...host.tasks import Task
from ...host.workers import Job
from ...workshop import Workshop
from .environment import Environment, HelperError, find_environment
from .link import Helper

_INDEX = "https://pypi.org/"


class Upkeep:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._setting_up: Task[None] | None = None
        self._progress: dict[str, Any] | None = None
        self._failure = ""

    async def environment(self) -> Environment:
        return await self._shop.workers.run(lambda: find_environment(self._shop.disk.folder), "helper")

    async def status(self) -> dict[str, Any]:
        return {"state": (await self.environment()).state, "progress": self._progress, "failure": self._failure}

    def set_up(self) -> None:
        """It goes on when the window closes."""
        if self._progress is None:
            self._failure = ""
            self._show({"stage": "looking", "done": 0})
            self._setting_up = self._shop.scheduler.spawn(self._set_up(), "set up the helper")

    def cancel(self) -> None:
        if self._setting_up:
            self._setting_up.cancel()

    async def examine(self) -> tuple[bool | None, str]:
        """It is no fault to go without the helper."""
        if (await self.environment()).state == "missing":
            return (
                None,
                "Not set up. Only audio and local MCP servers need it. Set it up in Settings, under Extensions.",
            )
        try:
            found = await self._shop.part(Helper).call("check", {})
        except HelperError as error:
            return False, str(error)
        return True, f"Python {found['python']}, numpy {found['numpy']}, libsndfile {found['libsndfile']}."

    async def _set_up(self) -> None:
        shop, route = self._shop, self._shop.settings.current.route

        def work(job: Job[dict[str, Any]]) -> None:
            from .setup import Setup

            try:
                proxy = str(route.proxy_for(_INDEX) or "")
            except ValueError as error:
                raise HelperError(str(error)) from None
            setup = Setup(shop.disk.folder, lambda stage, done: job.emit({"stage": stage, "done": done}), proxy)
            job.on_cancel(setup.cancel)
            setup.run()

        try:
            with shop.workers.start(work, "set up the helper") as job:
                async for progress in job:
                    self._show(progress)
            shop.part(Helper).stop("The helper was set up anew, so this was stopped. Try again.")
        except HelperError as error:
            self._failure = shop.log.scrub(str(error))
        finally:
            self._show(None)

    def _show(self, progress: dict[str, Any] | None) -> None:
        self._progress = progress
        self._shop.tell("helper")
