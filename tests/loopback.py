"""Runs a stand-in server on a thread, for as long as a test needs it."""

import threading
from contextlib import contextmanager


@contextmanager
def serving(server):
    """It gains `url`, and `closing`, an event that tells a handler which hangs to let go."""
    with server:
        server.url, server.closing = f"http://127.0.0.1:{server.server_port}", threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
