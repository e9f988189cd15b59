"""An edit in words: "also Saturday", "an hour later", 把8点改到9点."""

from sched_core.when.grammar.edits.reading import amendment_in, read, read_change

__all__ = ["amendment_in", "read", "read_change"]
