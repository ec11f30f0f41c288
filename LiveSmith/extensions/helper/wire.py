"""What the script and the helper say to each other. A message is a line: a JSON object, a tab, and a child's line."""

import json
from typing import Any

Json = dict[str, Any]

KEY_VARIABLE = "LIVESMITH_HELPER_KEY"
"""The helper proves with this that it is the one that was started. Arguments are public, and variables are not."""
LONGEST_LINE = 16 * 1024 * 1024
"""Bytes of one message from a child."""
WINDOW = 256 * 1024
"""How far, by `weight`, a child may run ahead of its reader."""


def encode(kind: str, payload: bytes = b"", **fields: Any) -> bytes:
    return b"".join((json.dumps({"kind": kind, **fields}, allow_nan=False).encode(), b"\t", payload, b"\n"))


def decode(line: bytes) -> tuple[Json, bytes]:
    """The line comes without its end."""
    head, _, payload = line.partition(b"\t")
    return json.loads(head), payload


def weight(line: bytes) -> int:
    """Short lines cost Live's thread time too."""
    return len(line) + 1024
