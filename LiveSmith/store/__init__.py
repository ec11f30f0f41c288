"""Settings and conversations on disk: versioned, written atomically, and readable by their owner alone."""
