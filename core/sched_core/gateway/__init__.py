"""The other doors to the operations: the REST server, the MCP server and incoming chat."""
