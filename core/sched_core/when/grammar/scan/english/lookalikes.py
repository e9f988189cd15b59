"""English words of a task that look like time words. They give no parts, and come first so as to win a tie."""

import re

from sched_core.when.grammar.parts import Found, Parts, Rule, any_of, follows, rule, words
from sched_core.when.grammar.scan.english.clocks import PERIODS
from sched_core.when.grammar.scan.english.words import A_DAY, ORDINAL, UNIT

_OBJECT = (
    rf"(?!(?:on|off|up|down|in|out|away|to|for|and|me|alarm|reminder|{any_of(PERIODS)}|{A_DAY}|[a-z]+ly)\b)[a-z'-]+"
)


def _after(lead: str, pattern: str) -> Rule:
    return rule(pattern, lambda m: () if follows(m, lead) else None)


def _street(found: Found) -> Parts | None:
    """As in "at 5th and Pine", unless the sentence has more of a date."""
    return None if re.search(rf"month|\b{ORDINAL}\b", found.string.replace(found[0], "", 1)) else ()


RULES = [
    # Things: "count the till", "an overnight bag", "book 2 nights", "wish Ana a good weekend"
    words(r"(?<=\bthe )(?:till|beginning|ending|skip)(?! of| date| to )|(?<=\ba )skip"),
    words(r"(?:(?<=\bthe )|(?<=\ban |\bmy ))overnight(?= (?!window|slot|hours)[a-z])|overnight oats"),
    _after(r"\bworking |\b(?:book|reserve|stay) \d+ ", "nights"),
    _after(r"\bwish .* an? [a-z]+ |(?<!alarm )\bfor (?:the|a) long ", r"weekend(?=\W*$| at | on )"),
    # Numbers: "give them $5 each", "follow up on the 2 invoices", "send the 2nd reminder", "sleep around 7-8 hours"
    words(r"(?<=\d )(?<!at \d )each(?= (?:on|at) )"),
    words(
        rf"(?:(?<=follow up )|(?<=to check )|(?<=to work ))on the \d\d?(?= (?:(?!this|thanks)[a-z]{{3,}}s|{UNIT})\b)"
        r"|(?<=send )the \d[a-z]{2}(?= reminder)"
    ),
    _after(
        r"\b(?!(?:at|me|us|up|in|for|after|every) )[a-z]+ ",
        rf"around \d\d?(?:-| to )\d\d? (?!hrs){UNIT}s(?! (?:earl|late|before|after|ahead|from))",
    ),
    rule(rf"(?<=\bat ){ORDINAL}(?= and (?!last|remind)[a-z])", _street),
    # A verb's own word: "stop by", "check that it went through", "turn the heating on | every morning"
    _after(r"\b(?:stop|drop|pop|come|swing|pass) ", "by(?= (?:at|on|every) )"),
    _after(r"\b(?:go|goes|(?:has|have|'s|it) gone|went|c[ao]mes?|follow|got) ", "through|thru"),
    _after(
        r"^|[,:] |\b(?:to|and|then|please|you) ",
        rf"(?:(?:turn|switch|put|keep|leave)(?: {_OBJECT}){{0,4}}|log|sign|clock|carry) on(?= (?:every|each) )",
    ),
]
