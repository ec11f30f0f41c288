"""From Send until the model has the request, and from its token until the window has it: [full|lean] [SEED]"""

import json
import statistics
import subprocess
import sys

import fake_live
from fake_live.sets import huge_set
from tests.bench import stopwatch


def main(host="full", seed="1"):
    print("| ms | Timer | First send | Later sends, median | Token, median | Token, 95% |\n|---" + "|--:" * 5 + "|")
    for name, song in ("Demo", "demo"), ("Huge", huge_set(int(seed))):
        with fake_live.launch(song, host=host) as live:
            command = [sys.executable, stopwatch.__file__, live.url, live.token]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
                try:
                    # Looking at the child lends the GIL, so it is done seldom.
                    live.until(lambda: live.tick(50) or child.poll() is not None, 120)
                finally:
                    child.kill()
                sends, tokens = json.load(child.stdout).values()
            seconds = live.host.period, sends[0], statistics.median(sends[1:]), statistics.median(tokens)
        cells = (f"{each * 1000:.0f}" for each in (*seconds, statistics.quantiles(tokens, n=20)[-1]))
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
