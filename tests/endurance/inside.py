"""The running product's own objects, for what no command reveals."""


def app_of(live):
    return live.script._app


def shop_of(live):
    return app_of(live)._service.shop


def registers(live):
    live.state()
    return live.script.api.command.COMMANDS, live.script.api.command.RAW_COMMANDS


def retry_at_once(live):
    """A model's passing failure is otherwise tried again after seconds."""
    models = shop_of(live).part(live.script.models.client.models_of)
    models._waits = (0,) * len(models._waits)
