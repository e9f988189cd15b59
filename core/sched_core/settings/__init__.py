"""The home folder and config.toml."""
