"""Runs the command from an installed script folder, where there is no `livesmith` program."""

import sys

from .main import main

sys.exit(main())
