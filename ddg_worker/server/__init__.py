"""Serves a `Worker` over MCP."""
