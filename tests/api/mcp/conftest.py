import pytest

from tests.guest import Guest


@pytest.fixture
def admit(studio):
    """Add clients, which are revoked afterwards."""
    yield lambda *name, **permissions: Guest(studio, *name, **permissions)
    for client in studio.request("mcp/list")["clients"]:
        studio.request("mcp/revoke", id=client["id"])


@pytest.fixture
def guest(admit):
    return admit()
