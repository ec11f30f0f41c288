"""What was asked and how it was answered, to hold against what the product and the Set have afterwards."""

import itertools
import re
from collections import Counter, defaultdict

MARK = re.compile(r"\b(?:msg|plan|work|echo|file)\d+\b")
ONCE, NEVER, PERHAPS = (1,), (0,), (0, 1)
_IN_THE_SET = {"applied": ONCE, "reverted": NEVER, "cancelled": NEVER, "failed": NEVER, "partial": PERHAPS}


class Ledger:
    """All that is asked for bears a mark of its own, so a second copy shows."""

    def __init__(self):
        self._numbers = itertools.count(1)
        self.owed = defaultdict(dict)
        """By conversation: how often each mark may be found in it."""
        self.echoes = {}
        self.in_closed_sets = Counter()
        self.deleted = set()
        self.checked = Counter()

    def mark(self, kind):
        return f"{kind}{next(self._numbers)}"

    def expect(self, conversation, mark, outcome):
        """`outcome` is True or False as the product answered, and None if the answer never came."""
        self.owed[conversation][mark] = {True: ONCE, False: NEVER, None: PERHAPS}[outcome]

    def excuse(self, conversation, mark):
        self.expect(conversation, mark, None)

    def check_conversation(self, conversation, found):
        found = Counter(found)
        for mark, allowed in self.owed[conversation].items():
            self.checked[mark.rstrip("0123456789")] += allowed == ONCE
            if found[mark] not in allowed:
                yield f"{mark} is in its conversation {found[mark]} times, not {allowed}"
        for mark in found.keys() - self.owed[conversation].keys():
            if any(mark in others for others in self.owed.values()):
                yield f"{mark} landed in another conversation"

    def check_plans(self, cards, in_open_set):
        found = self.in_closed_sets + Counter(in_open_set)
        yield from (f"{mark} was applied {count} times" for mark, count in found.items() if count > 1)
        for card in cards:
            if MARK.fullmatch(mark := card["title"]):
                self.checked[f"plan {card['state']}"] += 1
                if found[mark] not in _IN_THE_SET.get(card["state"], ()):
                    yield f"{mark} is {card['state']} ({card['message']}), and is in the Set {found[mark]} times"

    def check_echoes(self, heard):
        heard = Counter(heard)
        for mark, allowed in self.echoes.items():
            self.checked["echo"] += allowed == ONCE
            if heard[mark] not in allowed:
                yield f"An outside server got {mark} {heard[mark]} times"
        self.echoes.clear()
