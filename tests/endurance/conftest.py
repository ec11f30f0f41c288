import os
import random
import re
import reprlib
import time
import traceback
from contextlib import contextmanager

import pytest

LONG = 60
HANG = 3.0
"""Seconds of CPU that no input may cost. Only the long run looks, since no default test is timed."""
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 200
_brief.maxdict = _brief.maxlist = 12


class Fuzz(random.Random):
    """Chance, and the shortest input for each fault, so that one run shows them all."""

    def begin(self, scale):
        self.scale, self.faults, self.taken = scale, {}, 0

    def rounds(self, quick):
        return range(quick * self.scale)

    def note(self, fault, given):
        self.faults[fault] = min(self.faults.get(fault, shown := _brief.repr(given)), shown, key=len)

    @contextmanager
    def trying(self, given, *refusals):
        began = time.process_time()
        try:
            yield
            self.taken += 1
        except refusals as refusal:
            if not 0 < len(str(refusal)) < 4000:
                self.note(f"A refusal is empty or too long: {str(refusal)[:50]!r}", given)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = str(error)[:300] if isinstance(error, AssertionError) else type(error).__name__
            self.note(f"{cause} at {frame.filename}:{frame.lineno}", given)
        if self.scale > 1 and (took := time.process_time() - began) > HANG:
            self.note(f"It took {took:.0f} s", given)

    def note_fault(self, log, given):
        for trace in log.split(" ERROR ")[1:] or [log]:
            places = re.findall(r'File ".*/(LiveSmith/.*)", line (\d+)', trace)
            self.note(f"{re.findall(r'[A-Za-z]+Error', trace)[:1]} at {places[-2:]}", given)

    def read_log(self, studio, given):
        for fault in studio.faults:
            self.note_fault(fault if isinstance(fault, str) else repr(fault), given)
        studio.forgive()

    def verdict(self):
        if self.faults:
            pytest.fail("\n".join(f"{fault}\n    {given}" for fault, given in self.faults.items()), pytrace=False)
        assert self.taken, "Every input was refused, so little was tried."


@pytest.fixture(params=[pytest.param(1, id="quick"), pytest.param(LONG, id="long", marks=pytest.mark.outside)])
def fuzz(request):
    """FUZZ_SEED gives other inputs."""
    fuzz = Fuzz(f"{request.node.name} {os.environ.get('FUZZ_SEED', '')}")
    fuzz.begin(request.param)
    return fuzz


def pytest_collection_modifyitems(items):
    for item in items:
        if "fuzz" in item.fixturenames and item.get_closest_marker("outside"):
            item.add_marker(pytest.mark.timeout(1800))
