"""The tools of the user's MCP servers, as a conversation has them."""
