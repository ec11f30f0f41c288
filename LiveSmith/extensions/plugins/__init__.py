"""Plugins: installed packages of Skills and MCP servers."""
