"""From the message that a user submits to the last word of the reply."""
