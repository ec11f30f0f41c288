"""Lists Python's messages that have no Chinese, and entries that have no message: python -m tests.wording"""

import argparse

from tests.wording.catalogue import missing, stale

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--all", action="store_true", help="also texts that may be for a model alone")
for message in missing(parser.parse_args().all):
    print(f"{message.file}:{message.line}: {message.pattern!r}", *message.holes, sep="  ")
for english in stale():
    print(f"no longer in the source: {english!r}")
