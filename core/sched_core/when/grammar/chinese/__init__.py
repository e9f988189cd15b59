"""The Chinese tables, in simplified characters."""

from sched_core.when.grammar.chinese import clocks, days, rhythm, vague

RULES = [*clocks.RULES, *rhythm.RULES, *days.RULES, *vague.RULES]
