import pytest

from tests.extensions.mcp.serving import disconnect
from tests.extensions.plugins.packing import uninstall


@pytest.fixture
def studio(studio):
    yield studio
    studio.request("stop")
    uninstall(studio)
    disconnect(studio)
