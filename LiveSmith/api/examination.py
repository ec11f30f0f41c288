"""Doctor, as the running script sees things."""

from collections.abc import Sequence
from dataclasses import asdict

from ..edits.editor import Editor
from ..extensions.helper.upkeep import Upkeep
from ..models.client import models_of
from ..models.messages import Json, ModelError
from ..models.profiles import Profiles
from ..workshop import Refusal, Workshop


class Examiner:
    def __init__(self, shop: Workshop) -> None:
        self.gaps: Sequence[float] = ()
        """The seconds between the latest ticks."""
        self._shop = shop

    async def examine(self, live_version: str) -> Json:
        shop, gaps, profiles = self._shop, list(self.gaps), self._shop.part(Profiles)
        await shop.load("..host.doctor", __package__)
        from ..host import doctor

        checks = await shop.workers.run(
            lambda: [
                doctor.check_running_folder(),
                doctor.check_live_version(live_version),
                doctor.check_modules(),
                doctor.check_tick_rate(gaps),
                doctor.check_own_log(shop.log.path),
                doctor.check_live_log(live_version),
            ]
        )
        try:
            provider = doctor.Check("Provider", True, await shop.part(models_of).check_tls(profiles.required()))
        except ModelError as error:
            provider = doctor.Check("Provider", False if profiles.active else None, error.message)
        checks += [provider, doctor.Check("Helper", *await shop.part(Upkeep).examine())]
        return {
            "checks": [asdict(check) for check in doctor.scrub(checks, shop.secrets)],
            "report": doctor.report(checks, shop.secrets),
        }


async def probe(editor: Editor, live_version: str) -> Json:
    """Compare this Live with the simulator."""
    from ..host.probes import refusal, run_probes

    async with editor.alone():
        if reason := refusal(editor.song):
            raise Refusal(reason)
        results = await run_probes(editor.song)
    lines = [
        f"{'DIFFERS' if result.ok is False else 'ok' if result.ok else 'skipped'}  {result.name}: {result.detail}"
        for result in results
    ]
    return {"results": [asdict(result) for result in results], "report": "\n".join([f"Live {live_version}", *lines])}
