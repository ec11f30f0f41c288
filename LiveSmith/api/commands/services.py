"""Connections to outside services, and their jobs."""

from ...agent.jobs import consent
from ...agent.jobs.engine import Engine
from ...agent.jobs.job import Stage
from ...extensions.audio.adapters import ADAPTERS
from ...extensions.connections import ServiceError
from ...extensions.services import Services
from ...models.messages import Json
from ...workshop import Workshop
from ..command import command, need, shown, state


@command("service/list")
def listing(shop: Workshop, _: Json) -> Json:
    checkable = [provider for provider, adapter in ADAPTERS.items() if adapter.account]
    return shop.part(Services).connections.directory() | {"checkable": checkable}


@command("service/save")
async def save(shop: Workshop, body: Json) -> None:
    await shop.part(Services).connections.save(body)
    shop.tell("tools")


@command("service/delete")
async def delete(shop: Workshop, body: Json) -> None:
    await shop.part(Services).connections.delete(need(body, "id", str))
    shop.tell("tools")


@command("service/check")
async def check(shop: Workshop, body: Json) -> Json:
    """The figures of the account, as the service names them. It costs nothing."""
    connection = shop.part(Services).connections.working(need(body, "id", str))
    adapter = ADAPTERS.get(connection.provider)
    if not (adapter and adapter.account):
        raise ServiceError(f"{connection.name} has no way to check a key for free.")
    answer = await adapter(shop, connection).ask(*adapter.account)
    figures = [(name, value) for name, value in answer.items() if type(value) in (int, float) and "_id" not in name]
    return {"figures": {connection.scrub(name)[:40]: f"{value:.10g}" for name, value in figures[:6]}}


@command("service/consent")
async def answer(shop: Workshop, body: Json) -> None:
    answers = need(body, "agreed", bool), need(body, "always", bool, False)
    await consent.answer(shown(shop, body), need(body, "item", str), *answers)


@state("jobs")
def jobs(shop: Workshop) -> list[Json]:
    return [job.shown for job in shop.part(Engine).ledger.jobs.values() if job.stage is not Stage.OVER]


@command("job/stop")
async def stop(shop: Workshop, body: Json) -> None:
    engine = shop.part(Engine)
    await engine.stop(engine.get(need(body, "id", str)))


@command("job/resume")
async def resume(shop: Workshop, body: Json) -> None:
    engine = shop.part(Engine)
    await engine.resume(engine.get(need(body, "id", str)))


@command("job/dismiss")
async def dismiss(shop: Workshop, body: Json) -> None:
    engine = shop.part(Engine)
    await engine.dismiss(engine.get(need(body, "id", str)))
