"""The gateway's HTTP client, on the standard library alone."""
