"""The Chinese tables, in simplified characters."""

from sched_core.when.grammar.scan.chinese import clocks, days, rhythm, vague

RULES = [*clocks.RULES, *rhythm.RULES, *days.RULES, *vague.RULES]
