"""A uv that downloads nothing: the environment that it makes is the one that runs the tests."""

import sys


def stand_in_for_uv(folder):
    """Returns the shell script that is run in place of the download."""
    folder.mkdir(parents=True, exist_ok=True)
    (download := folder / "download").write_text("")
    (folder / "environment").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (folder / "uv").write_text(f"""#!/bin/sh
[ "$1" = venv ] || exec /bin/sh "{download}"
/bin/mkdir -p "$5/bin" && /bin/cp "{folder}/environment" "$5/bin/python"
""")
    for name in "environment", "uv":
        (folder / name).chmod(0o755)
    return download
