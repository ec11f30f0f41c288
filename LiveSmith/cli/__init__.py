"""The `livesmith` command. It runs outside Live, and is left out of what is installed there."""
