"""Serves a `Service` over MCP."""
