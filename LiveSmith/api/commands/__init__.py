"""The window's commands and state, a module for each feature. Each registers its own."""

from ...host.modules import import_all

import_all(__name__, __path__)
