"""Tab completion: the shells' scripts, and the answers that they ask `sched __complete` for."""
