"""The front end that MCP clients start: `muse mcp`."""
