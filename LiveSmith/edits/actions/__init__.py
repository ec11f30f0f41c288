"""The actions. Each module registers its own, so a new action needs no entry anywhere else."""

from ...host.modules import import_all

import_all(__name__, __path__)
