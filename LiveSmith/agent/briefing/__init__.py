"""What a model is told: the prompt, the Set, guidance, and as much of the history as fits."""
