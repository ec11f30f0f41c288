"""MIDI continuation: a buffer of sections that follow on from clips of the Set."""
