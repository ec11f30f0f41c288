"""Importing the modules fills the register."""

from tests.evals.scenario import SCENARIOS
from tests.evals.scenarios import arranging, conduct, mixing, notes, requests

__all__ = ["SCENARIOS", "arranging", "conduct", "mixing", "notes", "requests"]
