"""Other MCP search servers as engines. Only `connection`, `hosted` and `child` import the SDK."""
