"""The English tables."""

from sched_core.when.grammar.scan.english import clocks, days, rhythm, vague

RULES = [*clocks.LIKE_LENGTHS, *rhythm.RULES, *days.RULES, *vague.RULES, *clocks.RULES]
