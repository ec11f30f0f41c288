"""Skills: instructions for a way of working, which the user gives to a conversation or to one request."""
