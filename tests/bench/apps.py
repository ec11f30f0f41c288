"""An MCP App's requests, and their cost to Live's thread: python -m tests.bench.apps"""

from functools import partial

import fake_live
from tests.bench.mcp_client import measure
from tests.extensions.mcp.serving import connect, toy_site


def main():
    with fake_live.launch() as live, toy_site("apps") as site:
        live.state()
        server, views = connect(live, url=site.url)["id"], []
        measure(live, "open", lambda: views.append(live.request("app/open", server=server, tool="pads")["id"]))

        def call(name, arguments, at_once=1):
            for number in range(at_once):
                params = {"name": name, "arguments": arguments}
                live.request(f"app/send?{views[0]}", jsonrpc="2.0", id=number, method="tools/call", params=params)
            while at_once:
                at_once -= len(live.request(f"app/answers?{views[0]}")["answers"])

        notes = [{"pitch": n % 128, "start": n / 4, "length": 0.25} for n in range(10_000)]
        measure(live, "call", partial(call, "raw", {}), 20)
        measure(live, "8 calls at once", partial(call, "raw", {}, 8), 10)
        measure(live, "10,000 notes there and back", partial(call, "raw", {"notes": notes}))
        measure(live, "12 MB result", partial(call, "huge", {"size": 2_000_000}))
        measure(live, "idle", lambda: live.tick(300))


if __name__ == "__main__":
    main()
