"""A plan in a conversation: its sources, its card, and what the user does with it."""
