"""10,000 mixed operations, with mishaps: python -m tests.bench.soak [SEED] [full|lean] [OPERATIONS]"""

import random
import sys
import time

from tests.endurance.soak import soak

ROUNDS = 10


def main(seed="", host="full", operations="10000"):
    seed, began = seed or str(random.randrange(10**6)), time.perf_counter()
    print(f"Seed {seed}, {host} host", flush=True)
    readings = []

    def report(reading):
        readings.append(reading)
        print(f"{time.perf_counter() - began:4.0f} s: {reading}", flush=True)

    rig = soak(seed, ROUNDS, int(operations) // ROUNDS, report=report, host=host)
    for name in sorted({key[0] for key in rig.tally if isinstance(key, tuple)}):
        print(f"{name:24}{rig.tally[name, 'done']:6} done {rig.tally[name, 'refused']:6} refused or stopped")
    print("Found as answered:", ", ".join(f"{count} {name}" for name, count in sorted(rig.ledger.checked.items())))
    print("Grew most, in bytes:", (readings[-1].kinds - readings[0].kinds).most_common(4))
    took = time.perf_counter() - began
    print(f"{rig.tally['operations']} operations and {rig.tally['model requests']} model requests in {took:.0f} s")
    print(*rig.faults[:30], f"{len(rig.faults)} faults", sep="\n")
    return bool(rig.faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
