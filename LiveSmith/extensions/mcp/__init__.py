"""The Model Context Protocol, as both its ends need it. No socket anywhere."""
