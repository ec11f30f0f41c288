"""The MCP server. Nothing here is loaded while it is off. `terms`, `methods` and `prompts` run outside Live too."""
