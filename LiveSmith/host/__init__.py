"""Life inside Live's interpreter: the tick, its tasks and workers, and what this Live can do."""
