"""English time words that name no exact time. Beside a time they must not be passed over."""

import re

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, follows, rule, words
from sched_core.when.grammar.scan.english.clocks import PERIOD, PERIODS
from sched_core.when.grammar.scan.english.words import (
    A_DAY,
    BESIDE_A_TIME,
    LENGTH,
    MONTH,
    NUMBER,
    REQUEST_ENDS,
    SEASON,
    SUBJECT,
    TIME_OF_YEAR,
    UNIT,
    WEEKDAY,
    WORKDAY,
)

_PM = r"\d(?::\d\d)? ?pm"
_SEVERAL_RUNS = r"times,? |(?:alarms|reminders|each (?:alarm|reminder)) (?:(?:to|be|set) )*"
_ITS_DAY = f"(?:on |every |each )?{A_DAY}"
_AFTER_AN_EVENT = re.compile(
    rf"(?:{A_DAY}|tonight|{MONTH} \d|\d(?:st|[nr]d|th| {MONTH})\b).*"
    r"\b(?:(?:remind|wake|ping|alert|notify|nudge) me(?: up)?|(?<=[,.;] )(?:[a-z]+ ){1,4}reminder(?: for)?)"
    r" (?:(?:(?!\bto ).)*(?:\d|[ap]m|noon|and|again|,) )?$"
)
_BEFORE_AN_EVENT = re.compile(rf"(?: at \S+(?: [ap]m)?)? that .*(?:{A_DAY}|{MONTH} \d|\d(?:st|[nr]d|th)\b)")


def _end_of_day(found: Found) -> Parts:
    """Beside a clock time, "at the end of the day" only says the same in other words."""
    has_a_clock = follows(found, f"{_PM} ") or re.match(
        rf"(?:(?: every| each| on)? {A_DAY})? at \d?{_PM}", found.string[found.end() :]
    )
    return (parts.Period.AFTERNOON if has_a_clock and re.match("at the end", found[0]) else parts.Vague.EVENT,)


def _close_of_business(found: Found) -> Parts | None:
    """Beside a clock time or a beat it says nothing more. Before a word it may describe that: "the EOD report"."""
    if re.search(r"\d ?[ap]m|\d:\d|\bat \d|hourly|every (?:\S+ )?(?:hour|min)", found.string):
        return None
    is_expected = follows(found, f"{BESIDE_A_TIME}|{A_DAY} ")
    is_closed = re.match(rf"{REQUEST_ENDS}| {_ITS_DAY}| remind ", found.string[found.end() :])
    if not ((is_expected or is_closed) if found["led"] else (is_expected and is_closed)):
        return None
    return (parts.Mark.BY, parts.CLOSE_OF_BUSINESS) if found["by"] else (parts.CLOSE_OF_BUSINESS,)


def _from_its_event(found: Found) -> Parts | None:
    """As in "the exam is on Friday at 2, remind me that morning"."""
    may_come_first = found[0].startswith("on the") and follows(found, "remind me ")
    is_named_later = may_come_first and _BEFORE_AN_EVENT.match(found.string, found.end())
    if not (is_named_later or _AFTER_AN_EVENT.search(found.string, 0, found.start())):
        return None
    shift = parts.Shift(parts.ONE_DAY, 1) if found.groupdict().get("next") else parts.THAT_DAY
    return (shift, PERIODS[found["period"]]) if found["period"] else (shift,)


RULES = [
    rule(
        rf"(?:on )?(?:that|the (?:same|(?P<next>next|following))) (?:{PERIOD}|day)(?={REQUEST_ENDS})", _from_its_event
    ),
    rule(rf"(?:on )?the (?:{PERIOD} of|day of|(?<=on the )day(?: itself)?)(?={REQUEST_ENDS})", _from_its_event),
    words(
        r"(?:(?<=remind me )|(?<=an alarm )(?=when i))(?:(?:right|just|shortly) )?"
        r"(?:before(?! \d\d? to )|after|when)(?= )",
        parts.Vague.TIME,
    ),
    words(r"when it(?:'s| is)(?= \d| noon| [a-z]+ (?:[ap]m|o'clock))"),
    words(
        r"(?:on )?(?:mo|mu|t[uehr]|we|f[ri]|sa|su)[a-z]{0,7}da(?:y[a-z]?|ily)"
        r"|(?:all|for the (?:whole|entire)(?! day)) (?:day|week|month)(?![ -](?:event|meeting))"
        r"|(?:later|earlier) than usual|(?<=day )(?:week|fortnight)"
        r"|on (?:my|his|her|our) [a-z]{0,12}(?:day|anniversary)|on (?!the )(?:(?!every |each )[a-z'.]+ ){1,2}day"
        r"|(?:that|the next|the same) "
        r"(?:day|morning|evening|night)|(?:on )?school (?:day|night)s?",
        parts.Vague.TIME,
    ),
    words(
        rf"(?:for |(?<=[ap]m )(?=the next [a-z0-9 ]+s to ))(?:the next |the first |a )?"
        rf"(?:few|several|some|{NUMBER} (?:business|working|work)) ?{UNIT}s"
        rf"|for the first {UNIT}(?! of)"
        r"|outside (?:of )?(?:business|office|working|work|market) hours",
        parts.Vague.TIME,
    ),
    rule(
        rf"and (?:on )?the (?:next|following) {NUMBER} days(?=\W*$| to | at )",
        lambda m: (parts.Vague.TIME,) if follows(m, f"{A_DAY} |{_PM} ") else None,
    ),
    rule(rf"{LENGTH} apart", lambda m: (parts.Vague.TIME,) if follows(m, _SEVERAL_RUNS) else None),
    words(rf"(?:for )?{LENGTH} (?:sooner|later than)", parts.Vague.TIME),
    words(r"every(?:-[a-z]+)+|(?:every )?week-(?:end|day)s?|every non-[a-z]+", parts.Vague.TIME),
    words(rf"on the (?:first|last) {NUMBER} (?:{WORKDAY}|day)s(?= of (?:every|each) )", parts.Vague.TIME),
    words(
        rf"(?:(?:a few|a couple(?: of)?|some) {UNIT}s|a (?:bit|little)|just|right|shortly) before(?= \d| noon| mid)",
        parts.Vague.TIME,
    ),
    words(r"by|no later than|on or before", parts.Mark.BY),
    words(rf"before|after|since(?! {SUBJECT})|within|when|as soon as", parts.Mark.BEFORE),
    rule(rf"or {NUMBER}", lambda m: (parts.Vague.TIME,) if follows(m, f"{UNIT}s? ") else None),
    # "All Friday" is all day or each week. A weekday cut short counts only after "on": Frida is a name.
    words(
        rf"(?:^|(?<=on ))all {WEEKDAY}|on (?:mon|tues|wednes|thurs|fri|satur|sun)da|mid-?week(?= at |\W*$)",
        parts.Vague.TIME,
    ),
    words(r"or|maybe|no,? wait|actually|i mean", parts.Mark.OR),
    words(
        rf"(?:in|after|every) (?:a )?(?:few|several|some|couple(?: of)?|while|bit|so often|now and then)"
        rf"(?: {UNIT}s)?",
        parts.Vague.TIME,
    ),
    words(
        rf"(?:in|after|every|within) (?:-{NUMBER}|{NUMBER}(?: or | to |-){NUMBER}"
        rf"|{NUMBER} (?:business|working|work)) ?{UNIT}s?|within {LENGTH}",
        parts.Vague.TIME,
    ),
    words(rf"(?:in|after|every) {LENGTH} and (?:a bit|change|then some|a third|two thirds)", parts.Vague.TIME),
    words(rf"(?:in|after) {LENGTH} and {NUMBER}(?=\W*$| to )", parts.Vague.TIME),
    words(
        rf"the weekend (?:before|after)(?=$|[,.]| to )|"
        rf"(?:this|next|last) (?:quarter|{MONTH}|{WORKDAY})|(?:the )?(?:following|previous) "
        rf"(?:{WEEKDAY}|{UNIT})|after next(?! {WEEKDAY}| {UNIT})|some ?time|every other"
        rf"|(?:odd|even)(?:(?:[ -]numbered)? {UNIT}s|[ -]numbered {WEEKDAY}s?)",
        parts.Vague.TIME,
    ),
    words(
        r"(?:on )?(?:(?:public|bank|federal|national) )?holidays|(?:on|at) "
        r"(?:easter|thanksgiving|my birthday|payday)|(?:during|in) (?:the )?"
        rf"(?:business|office|working|work|market) hours|(?:in|during) (?:the )?{SEASON}|during the (?:day|night)"
        r"|(?:daytime|waking hours)(?= only)",
        parts.Vague.TIME,
    ),
    rule(
        "(?:after|before) (?:easter|thanksgiving)",
        lambda m: (parts.Vague.TIME,) if follows(m, BESIDE_A_TIME) and "every" in m.string else None,
    ),
    # Elsewhere these may be the task's: "book a trip for mid April".
    rule(
        f"(?:(?:over|during|through(?:out)?|until) (?:the |this )?{TIME_OF_YEAR}"
        rf"|(?:on )?(?:most|some|certain) (?:{UNIT}|{WORKDAY}|{WEEKDAY}|{PERIOD})s"
        rf"|(?:in )?(?:early|mid|late)[ -]?(?:week|month|{MONTH}))(?=$|[,.]| (?:at|to|every) )",
        lambda m: (parts.Vague.TIME,) if follows(m, BESIDE_A_TIME) else None,
    ),
    words(
        r"(?:after|before|at|around|during) (?:breakfast|(?<!at )lunch|lunch(?! ?time)|dinner|supper|work"
        r"|school|class|bed(?:time)?|dawn|dusk|sunrise|sunset|meals|(?:the )?market (?:opens?|closes?))"
        r"(?:(?<!at lunch) ?time)?",
        parts.Vague.EVENT,
    ),
    rule(
        rf"first thing(?= in the morning| {_ITS_DAY})"
        r"|(?:(?<=day )|(?<=tomorrow ))first thing(?= to |$)",
        lambda m: None if re.search(r"\d", m.string) else (parts.Period.MORNING,),  # a clock time would say more
    ),
    words(rf"first thing(?= (?:on )?{A_DAY} at (?:[4-9]|1[01])\b(?!\S* ?p))", parts.Period.MORNING),
    words(r"first thing|overnight|when i (?:wake|get|leave|arrive)", parts.Vague.EVENT),
    rule(
        r"(?P<led>(?:at|(?P<by>by)) (?:the )?)?"
        r"(?:eod|cob|close of business|end of (?:the )?work ?day|(?<=by )end of day)",
        _close_of_business,
    ),
    rule(  # a week's edge names no day; before one that does, it only says that it repeats
        rf"(?:(?:at|by|near|towards?) )?the (?:end|start|beginning) of"
        rf"(?= (?:every|each) week(?:(?P<day>,? (?:on )?{WEEKDAY})|\b(?! day)))",
        lambda m: (parts.Mark.EVERY if m["day"] else parts.Vague.TIME,),
    ),
    rule(
        r"(?:at |by )?(?:the )?(?:end of (?:the )?(?:work ?)?day|eod|cob|close of business)"
        r"|(?:(?:(?:at|by|on|near|towards?) )?(?:the )?(?:end|close|eve) of|(?<!one )(?<!the )last thing)"
        rf"(?= {_ITS_DAY})",
        _end_of_day,
    ),
]
