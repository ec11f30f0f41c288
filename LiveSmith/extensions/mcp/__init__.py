"""The Model Context Protocol. `rpc`, `revisions` and `headers` serve both its ends; the rest is the client."""
