"""The English tables."""

from sched_core.when.grammar.english import clocks, days, rhythm, vague

RULES = [*rhythm.RULES, *days.RULES, *vague.RULES, *clocks.RULES]
