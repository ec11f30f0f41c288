"""Doctor, as the running script sees things."""

import importlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ..agent.desk import Refusal
from ..edits.editor import Editor
from ..host.workers import Workers
from ..models.client import Models
from ..models.messages import Json, ModelError
from .profiles import Profiles


async def examine(
    workers: Workers, models: Models, profiles: Profiles, live_version: str, gaps: Sequence[float], log: Path
) -> Json:
    await workers.run(lambda: importlib.import_module("..host.doctor", __package__))
    from ..host import doctor

    checks = await workers.run(
        lambda: [
            doctor.check_running_folder(),
            doctor.check_live_version(live_version),
            doctor.check_modules(),
            doctor.check_tick_rate(gaps),
            doctor.check_own_log(log),
            doctor.check_live_log(live_version),
        ]
    )
    try:
        provider = doctor.Check("Provider", True, await models.check_tls(profiles.required()))
    except ModelError as error:
        provider = doctor.Check("Provider", False if profiles.active else None, error.message)
    checks.append(provider)
    secrets = profiles.settings.current.secrets
    return {
        "checks": [asdict(check) for check in doctor.scrub(checks, secrets)],
        "report": doctor.report(checks, secrets),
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
