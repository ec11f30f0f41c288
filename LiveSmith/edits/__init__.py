"""Changes the Set: one definition per action, and a plan's life cycle."""
