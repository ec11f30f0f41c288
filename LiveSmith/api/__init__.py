"""What the window talks to."""
