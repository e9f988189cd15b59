"""Stand-ins for a model server, a cli agent and an ACP agent."""
