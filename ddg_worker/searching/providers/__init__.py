"""Other MCP search servers as engines: `declaring` one, `reaching` it, and reading its `replies`."""
