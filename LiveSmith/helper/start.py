"""What the script runs. Other Remote Scripts lie beside ours, so their folder is on the path only to find us."""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    script = Path(__file__).resolve().parent.parent
    sys.path.insert(0, str(script.parent))
    importlib.import_module(script.name)
    del sys.path[0]
    importlib.import_module(f"{script.name}.helper.server").serve(int(sys.argv[1]))
