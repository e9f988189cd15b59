"""Adding, listing, testing and removing channels and agents. Local only, so these take a `Home`."""
