"""Getting text to chat services: `registry` checks and names channels, and `courier` sends through them."""
