"""Runs the benchmarks one after another, with a fresh seed, each in a process of its own."""

import argparse
import random
import subprocess
import sys

SEEDED = ("ticks", "features", "latency", "footprint")
BY_HOST = ("peers", "browser", "attachments", "midi", "services")
PLAIN = (
    "conversations",
    "artifacts",
    "guidance",
    "models",
    "server",
    "mcp",
    "mcp_client",
    "apps",
    "plugins",
    "helper",
    "listening",
)
ANALYSIS = ("notation", "harmony", "loudness", "melody")
ALL = (*SEEDED, *BY_HOST, *PLAIN, *ANALYSIS)


def main():
    parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all: {', '.join(ALL)}")
    parser.add_argument("--host", choices=("full", "lean"), help="by default both")
    parser.add_argument("--seed", type=int, default=random.randrange(1000, 10000))
    options = parser.parse_args()
    if unknown := set(options.names) - set(ALL):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    failed = []
    for name in options.names or ALL:
        hosts = [[options.host]] if options.host else [["full"], ["lean"]]
        for arguments in hosts if name in SEEDED + BY_HOST else [[]]:
            command = [f"tests.bench.{name}", *arguments, *([str(options.seed)] if name in SEEDED else [])]
            print(f"\n## {' '.join(command)}\n", flush=True)
            if subprocess.run([sys.executable, "-m", *command], check=False).returncode:
                failed.append(name)
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
