"""What the soak once found held for good."""

import pytest

from fake_live import ToolError
from tests.endurance.soak import vitals
from tests.extensions.mcp.serving import connect, disconnect, toy
from tests.studio import step


def test_a_servers_failure_does_not_hold_the_conversation_that_met_it(studio):
    connect(studio, command=toy("stdio", "modern"))
    studio.apply(step("set", "Bass", mute=True))
    with pytest.raises(ToolError):
        studio.call("toy__die")
    studio.request("conversation/delete", id=studio.state()["conversation"]["id"])
    studio.open_set("demo", gap=0)
    studio.tick(20)
    assert vitals.read(studio).stale == ""
    disconnect(studio)


def test_deleted_conversations_leave_nothing_behind(studio):
    def churn(times):
        for _ in range(times):
            studio.call("save_artifact", notes="1| C3/1")
            studio.request("pin", kind="track")
            studio.request("conversation/delete", id=studio.state()["conversation"]["id"])
        return vitals.read(studio).kinds

    before, after = churn(studio.script.store.disk.REMEMBERED), churn(3)
    assert [after[kind] - before[kind] for kind in ("PosixPath", "WindowsPath", "Conversation", "Pin")] == [0] * 4
