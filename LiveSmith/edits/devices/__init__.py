"""Where a device may stand, and how it gets there."""
