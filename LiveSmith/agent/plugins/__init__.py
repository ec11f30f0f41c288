"""What Plugins and local MCP servers add to a conversation: Skills, files in and out, and continuations."""
