"""Text as styled spans: parsed once, split to fit, then written in each service's own markup."""
