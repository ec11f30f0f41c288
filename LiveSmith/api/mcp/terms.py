"""What the server inside Live and the bridge outside it have agreed on."""

import math
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

OFFERS_FILE = "mcp-tools.json"
"""The tools as Live last served them, so that the bridge can list them while Live is closed."""
TOKEN_VARIABLE = "LIVESMITH_TOKEN"
STANDARD, CLASSIC = "standard", "classic"

SILENT_WAIT = 50.0
"""Seconds that a call may wait. Clients commonly give up after a minute, and some do not say so."""
INFORMED_WAIT = 230.0
"""The same for a client that has asked to hear of progress."""
LONGEST_WAIT = 3600.0


@dataclass(frozen=True)
class Choices:
    """What a client chooses in the URL's query."""

    tools: str = STANDARD
    wait: float | None = None

    def __post_init__(self) -> None:
        if self.tools not in (STANDARD, CLASSIC):
            raise ValueError(f"tools is {STANDARD} or {CLASSIC}.")
        if self.wait is not None and not 0 < self.wait <= LONGEST_WAIT:
            raise ValueError(f"wait is a number of seconds, above 0 and up to {LONGEST_WAIT:g}.")

    @classmethod
    def read(cls, query: str) -> "Choices":
        given = {name: values[-1].strip().lower() for name, values in parse_qs(query).items()}
        if given.keys() - {"tools", "wait"}:
            raise ValueError("The URL takes only tools and wait, as in /mcp?tools=classic&wait=120.")
        try:
            wait = float(given["wait"]) if "wait" in given else None
        except ValueError:
            wait = math.nan
        return cls(given.get("tools", STANDARD), wait)

    @property
    def path(self) -> str:
        query = urlencode({name: value for name, value in vars(self).items() if value not in (STANDARD, None)})
        return f"/mcp?{query}" if query else "/mcp"

    def error(self, text: str) -> str:
        """Prompts for the classic tools know a failure by its first word."""
        return f"Error: {text}" if self.tools == CLASSIC and not text.startswith("Error") else text

    def patience(self, informed: bool) -> float:
        return self.wait or (INFORMED_WAIT if informed else SILENT_WAIT)
