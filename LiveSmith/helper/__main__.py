"""Runs one of the helper's jobs on a file, and prints the result as JSON."""

import argparse
import json
import sys

from .jobs import JobError, run_job


def main() -> int:
    parser = argparse.ArgumentParser("python -m LiveSmith.helper", description=__doc__)
    parser.add_argument("job", choices=("measure", "melody"))
    parser.add_argument("file", help="WAV, AIFF, FLAC, MP3 or Ogg")
    options = parser.parse_args()
    try:
        print(json.dumps(run_job(options.job, {"path": options.file}, lambda _: None)))
    except JobError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
