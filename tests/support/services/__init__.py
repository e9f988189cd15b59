"""Loopback stand-ins for chat services. Each enforces its service's documented rules: see `base`."""
