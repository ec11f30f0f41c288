"""A long, seeded mix of everything that the product does, with mishaps, after which nothing has grown or gone astray.

The seed fixes the operations' order. How they overlap depends on the machine.
"""

import random
import tempfile
from contextlib import ExitStack
from pathlib import Path

import fake_live
from tests.endurance.inside import retry_at_once
from tests.endurance.soak import vitals
from tests.endurance.soak.operations import OPERATIONS, prepare
from tests.endurance.soak.rig import Rig
from tests.extensions.audio.fake_services import fake_services
from tests.extensions.mcp.serving import toy_site
from tests.providers import Provider


def soak(seed, rounds, each, launch=fake_live.launch, report=lambda _: None, **options):
    """Returns the rig, whose `faults` are all that went wrong. The first round warms up, and does each operation."""
    chance = random.Random(seed)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory("", "soak-"))).resolve()
        model, site = stack.enter_context(Provider()), stack.enter_context(toy_site("modern", "apps"))
        options |= {"data_dir": folder / "data", "pace": "fast"}
        with launch("demo", **options) as live:
            rig, readings = Rig(live, random.Random(chance.random()), model, site, folder), []
            stack.callback(rig.close)
            rig.services = stack.enter_context(fake_services())
            retry_at_once(live)
            prepare(rig)
            for number in range(rounds):
                first = [] if number else chance.sample(list(OPERATIONS), len(OPERATIONS))
                for operation in first + chance.choices(
                    list(OPERATIONS), list(OPERATIONS.values()), k=each - len(first)
                ):
                    rig.perform(operation)
                rig.settle()
                rig.audit()
                if number < rounds - 1:
                    rig.clear_away()
                    readings.append(vitals.read(live))
                    report(readings[-1])
            rig.faults += vitals.growth(readings)
            rig.close()
        with launch("demo", **options) as rig.live:
            rig.audit_after_restart()
    return rig
