"""Parameters, devices, racks and the browser. The object model calls in through the names exported here."""

from . import compressor, conversions
from .browser import Browser as browser
from .parameter import mixer_parameter
from .placement import delete_device, duplicate_device, find_device_position, insert_device, move_device

__all__ = [
    "browser",
    "compressor",
    "conversions",
    "delete_device",
    "duplicate_device",
    "find_device_position",
    "insert_device",
    "mixer_parameter",
    "move_device",
]
