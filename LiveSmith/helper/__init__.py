"""The one process outside Live: it decodes and measures audio, and hosts MCP stdio children."""

import os

# Live needs the other cores. This must come before numpy is imported.
for _name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_name, "1")
