"""The `sched` command: parse, make one call, render."""
