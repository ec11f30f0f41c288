"""The provider's TLS handshake while Live is closed, made by the same client that the script uses."""

from contextlib import closing
from functools import partial
from time import perf_counter, sleep

from ..host.doctor import Check
from ..host.tasks import SLICE, Scheduler
from ..host.workers import Workers
from ..models.client import Models
from ..models.messages import ModelError
from ..models.saved import SavedProfile
from ..net.http import Http
from ..store.settings import Settings


def check_provider(settings: Settings) -> Check:
    check = partial(Check, "Provider")
    if not settings.profiles:
        return check(None, "No model is connected yet.")
    try:
        profile = SavedProfile.read(settings.profiles[0]).default
    except ModelError as error:
        return check(False, f"The saved model cannot be used. Connect it again in the window. {error}")
    # The task's failure is raised by result(), below.
    scheduler, workers = Scheduler(lambda name, error: None), Workers()
    with closing(Http(workers, lambda: settings.route)) as http:
        task = scheduler.spawn(Models(http).check_tls(profile))
        while not task.done:
            workers.poll()
            scheduler.begin_tick()
            scheduler.run(perf_counter() + SLICE)
            sleep(SLICE)
    try:
        return check(True, f"{task.result()} That was this command's Python, not Live's.")
    except ModelError as error:
        return check(False, error.message)
