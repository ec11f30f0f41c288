"""The tools. Each module registers its own."""

from ...host.modules import import_all

import_all(__name__, __path__)
