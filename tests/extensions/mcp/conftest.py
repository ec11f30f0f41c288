from contextlib import ExitStack

import pytest

from tests.extensions.mcp.serving import disconnect, toy, toy_site


@pytest.fixture
def studio(studio):
    yield studio
    studio.request("stop")
    disconnect(studio)


@pytest.fixture
def site():
    with ExitStack() as stack:
        yield lambda *traits: stack.enter_context(toy_site(*traits))


@pytest.fixture
def target(site):
    """A connection's fields for such as "http modern"."""

    def fields(kind):
        transport, *traits = kind.split()
        return {"url": site(*traits).url} if transport == "http" else {"command": toy("stdio", *traits)}

    return fields
