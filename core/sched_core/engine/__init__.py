"""The scheduler loop, the runner, the outbox worker and the file watcher."""
