"""Start a process tree, capture its output, end it."""
