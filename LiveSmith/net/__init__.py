"""HTTP in both directions: the client, event streams and the loopback server."""
