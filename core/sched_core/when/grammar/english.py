"""English days, offsets, repetition and bounds. The longest match wins, then the earliest rule."""

import re

from sched_core.when.grammar import english_clocks
from sched_core.when.grammar.english_clocks import PERIOD, PERIODS
from sched_core.when.grammar.english_words import (
    LENGTH, MONTH, MONTHS, NUMBER, ORDINAL, UNIT, UNITS, WEEKDAY, WEEKDAYS, length, number,
)
from sched_core.when.grammar.parts import (
    ONE_DAY, ONE_HOUR, ONE_MONTH, ONE_QUARTER, ONE_WEEK, ONE_YEAR, WEEKEND, WORKING_WEEK, Count, Day, Frequency,
    Interval, Lasting, Length, Mark, MonthDays, Months, Nth, Offset, Period, Relative, Shift, Trust, Unit, Vague,
    Weekdays, Year,
)
from sched_core.when.grammar.rules import Found, Parts, any_of, follows, rule, words

_ADVERBS: dict[str, Parts] = {
    "hourly": (Interval(ONE_HOUR),),
    "half-hourly": (Interval(ONE_HOUR * 0.5),),
    "daily": (Interval(ONE_DAY),),
    "everyday": (Interval(ONE_DAY),),
    "nightly": (Interval(ONE_DAY), Period.EVENING),
    "weekly": (Interval(ONE_WEEK),),
    "biweekly": (Interval(ONE_WEEK * 2),),
    "bi-weekly": (Interval(ONE_WEEK * 2),),
    "fortnightly": (Interval(ONE_WEEK * 2),),
    "monthly": (Interval(ONE_MONTH),),
    "bimonthly": (Vague.TIME,),
    "quarterly": (Interval(ONE_QUARTER, quarters=True),),
    "yearly": (Interval(ONE_YEAR),),
    "annually": (Interval(ONE_YEAR),),
}
_HOLIDAYS = {
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
    "halloween": (10, 31),
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
_AHEAD = {"last": -1, "this": 0, "the": 0, "the current": 0, "next": 1}
_SPANS: dict[str, Unit] = {"week": "week", "month": "month", "year": "year"}

_EVERY = r"(?:(?:once |repeat(?:ing)? |recurring |on )?(?:every|each)(?: single)?)"
_ROUGHLY = r"(?:(?:about|around|roughly|approximately|exactly|like|just) |~)?"
_TIMES = rf"(?P<times>once|twice|thrice|{NUMBER} ?(?:more )?(?:times|x))"
_TOMORROW = r"(?:tomm?orr?ow|tmrw?|tmw|tomo|2morrow)"
_WORKDAY = r"(?:week ?day|work ?day|working day|business day)"
_DAY_NUMBER = rf"(?:{ORDINAL}|\d\d?(?![:.]\d| ?[ap]\.?m\b| ?o'?clock| {UNIT}s?\b| times))"
_PLACE = rf"(?:{ORDINAL}|last|final)"
_AND = r"(?:,? and |, ?| & |/)"
_YEAR = r"(?:,? (?P<year>(?:19|20|21)\d\d)(?!:))?"
_NOT_A_DATE = r"(?! (?:floor|street|st|ave|avenue|grade|draft|round|time|one|thing|item|page|party|birthday|anniversary|half|attempt|try|dose|shift|place)\b)"
_DATE_ENDS = rf"(?=$|[,.!?-]| (?:of|at|and|to|through|every|each|in|next|this|remind|{NUMBER})\b)"
_BEFORE_MONTH = rf"\b(?:every|each|until|till|through|thru|from|starting|beginning|between|except|{MONTH}(?:,|,? and| to| ?-)) ?"


def _times(text: str) -> int:
    return {"once": 1, "twice": 2, "thrice": 3}.get(text) or number(text)


def _frequency(found: Found) -> Parts:
    runs, unit = _times(found["times"]), found["unit"]
    interval = Interval(UNITS[unit]) if unit else _ADVERBS[found["adverb"]][0]
    if isinstance(interval, Interval) and interval.length.seconds and runs:
        return (Interval(interval.length * (1 / runs)),)
    return interval, Frequency(runs)


def _places(text: str) -> tuple[int, ...]:
    return tuple(-1 if word in ("last", "final") else number(word) for word in re.findall(_PLACE, text))


def _date(found: Found) -> Parts:
    days = MonthDays(tuple(number(day) for day in re.findall(rf"{ORDINAL}|\d+", found["days"])))
    return Months((MONTHS[found["month"]],)), days, *([Year(int(found["year"]))] if found["year"] else [])


def _slashed_date(found: Found) -> Parts | None:
    month, day = int(found["a"]), int(found["b"])
    if min(month, day) > 12:
        return None
    if month != day and max(month, day) <= 12:
        return (Vague.TIME,)  # 3/4 is March in one country and April in the next
    year = [Year(2000 + int(found["year"]) % 100)] if found["year"] else []
    return Months((min(month, day),)), MonthDays((max(month, day),)), *year


def _month(found: Found) -> Parts | None:
    """Alone, May and April are more often people."""
    if not found["in"] and not follows(found, _BEFORE_MONTH):
        return None
    return Months((MONTHS[found["month"]],)), *([Year(int(found["year"]))] if found["year"] else [])


def _weekday(found: Found) -> Parts | None:
    if found["day"] in ("sun", "sat", "wed") and follows(found, r"\b(?:the|some|more|i|we|he|she|they) "):
        return None
    return *([Mark.EVERY] if found["plural"] else []), Weekdays((WEEKDAYS[found["day"]],))


def _holiday(found: Found) -> Parts:
    month, day = _HOLIDAYS[found["name"]]
    return Months((month,)), MonthDays((day,))


def _month_edge(found: Found) -> Parts:
    return (MonthDays((-1,) if found["edge"] == "end" else (1,)),)


def _year_edge(found: Found) -> Parts:
    closes = found["edge"] in ("end", "last day")
    return Months((12 if closes else 1,)), MonthDays((-1 if closes else 1,))


RULES = [
    # Offsets
    rule(rf"(?:in|after) {_ROUGHLY}(?P<n>{LENGTH})(?:'?s?'? time| from now| or so)?", lambda m: (Offset(length(m["n"])),)),
    rule(rf"{_ROUGHLY}(?P<n>{LENGTH}) (?:from (?:right )?now|later|hence)", lambda m: (Offset(length(m["n"])),)),
    rule(rf"\+(?P<n>{LENGTH})", lambda m: (Offset(length(m["n"])),), Trust.NOUN),
    rule(rf"(?P<n>{LENGTH}) ago", lambda m: (Shift(length(m["n"]), -1), Offset(Length()))),
    rule(rf"(?P<n>{LENGTH}) (?:before(?:hand)?|earlier|early|prior(?: to)?|ahead(?: of)?|in advance)", lambda m: (Shift(length(m["n"]), -1),)),
    rule(rf"(?:in )?(?P<n>{LENGTH}) (?:after|from(?= (?:today|{_TOMORROW}|this|next|{WEEKDAY})\b))", lambda m: (Shift(length(m["n"]), 1),)),
    rule(rf"(?P<n>an? week|{NUMBER} weeks?)(?= (?:today|{_TOMORROW})\b)", lambda m: (Shift(length(m["n"]), 1),)),
    words(r"(?:on )?the day before", Shift(ONE_DAY, -1)),
    words(r"(?:on )?the day after", Shift(ONE_DAY, 1)),
    # Repetition
    rule(rf"{_EVERY} {_ROUGHLY}(?P<n>{LENGTH})(?: or so)?", lambda m: (Interval(length(m["n"]), counted=True),)),
    rule(rf"(?:at|in) (?P<n>{LENGTH}) intervals", lambda m: (Interval(length(m["n"]), counted=True),)),
    rule(rf"{_EVERY} (?!second (?:{WEEKDAY}|and|day of)\b)(?P<unit>{UNIT})(?: of the (?:week|year))?", lambda m: (Interval(UNITS[m["unit"]]),)),
    rule(rf"{_EVERY} (?P<unit>hour|day|week|month|year) and a half", lambda m: (Interval(UNITS[m["unit"]] * 1.5, counted=True),)),
    rule(rf"(?:{_EVERY} (?:other|alternate)|(?:on )?alternat(?:e|ing)) (?P<unit>{UNIT})s?", lambda m: (Interval(UNITS[m["unit"]] * 2),)),
    rule(rf"{_EVERY} (?P<n>{ORDINAL}) (?P<unit>{UNIT})(?! of)", lambda m: (Interval(UNITS[m["unit"]] * number(m["n"])),)),
    words(rf"(?:{_EVERY} (?:other|alternate)|(?:on )?alternat(?:e|ing))(?= {WEEKDAY}s?\b)", Interval(ONE_WEEK * 2)),
    words(rf"{_EVERY} other(?= (?:morning|afternoon|evening|night))", Interval(ONE_DAY * 2)),
    words(rf"(?:{_EVERY}|of the|of a|once a) quarter", Interval(ONE_QUARTER, quarters=True)),
    words(r"of the month", Interval(ONE_MONTH)),
    rule(rf"{_TIMES} (?:(?:an?|per|each|every) (?P<unit>{UNIT})|(?P<adverb>hourly|daily|weekly|monthly|yearly))", _frequency),
    rule(any_of(_ADVERBS), lambda m: _ADVERBS[m[0]], Trust.NOUN),
    rule(rf"(?:in the |on )?{PERIOD}s", lambda m: (Mark.EVERY, PERIODS[m["period"]]), Trust.NOUN),
    words(_EVERY, Mark.EVERY),
    # Named days
    words(r"(?:later )?today", Day(0)),
    words(r"(?:later )?(?:tonight|tonite)", Day(0), Period.EVENING),
    rule(rf"(?:later )?this {PERIOD}", lambda m: (Day(0), PERIODS[m["period"]])),
    words(_TOMORROW, Day(1)),
    words(rf"(?:on )?(?:the )?day after {_TOMORROW}|overmorrow", Day(2)),
    words(r"(?:the day before )?yesterday|last night", Day(-1)),
    words(r"(?:at )?(?:this|the same) time", Offset(Length())),
    rule(rf"(?:on )?(?P<name>{any_of(_HOLIDAYS)})", _holiday, Trust.NOUN),
    # Weeks
    rule(rf"(?:on )?(?:this )?(?:(?:the )?(?:up)?coming )?(?P<day>{WEEKDAY})(?P<plural>s)?(?:(?<!day)(?<!days)\.)?", _weekday, Trust.NOUN),
    rule(rf"(?:on )?next (?P<day>{WEEKDAY})", lambda m: (Relative("week", 1), Weekdays((WEEKDAYS[m["day"]],)))),
    words(rf"(?:on |during )?{_WORKDAY}s?|during the (?:work ?)?week|m-f", Weekdays(WORKING_WEEK), trust=Trust.NOUN),
    words(r"(?:on )?week ?nights?", Weekdays(WORKING_WEEK), Period.EVENING, trust=Trust.NOUN),
    words(r"(?:(?:on|at|during|over) (?:the )?)?weekend(?:s| days?)?", Weekdays(WEEKEND), trust=Trust.NOUN),
    words(r"mwf", Weekdays((0, 2, 4))),
    rule(r"(?P<which>last|this|next|the current) (?P<span>week|month|year)", lambda m: (Relative(_SPANS[m["span"]], _AHEAD[m["which"]]),)),
    rule(r"(?:the )?(?P<span>week|month|year) after next", lambda m: (Relative(_SPANS[m["span"]], 2),)),
    rule(r"for the rest of (?:the|this) (?P<span>week|month|year)", lambda m: (Mark.UNTIL, Relative(_SPANS[m["span"]], 0))),
    words(r"for the rest of (?:the day|today)", Mark.UNTIL, Day(0)),
    rule(r"(?:the )?end of (?P<which>the|this|next) week", lambda m: (Relative("week", _AHEAD[m["which"]]),)),
    # Dates
    rule(rf"(?:on )?(?P<month>{MONTH})\.? ?(?:the )?(?P<days>{_DAY_NUMBER}(?:(?: and | & ){_DAY_NUMBER}(?! (?:of )?{MONTH}))?){_YEAR}", _date),
    rule(rf"(?:on )?(?:the )?(?P<days>{ORDINAL}|\d\d?)(?: of | |-)?(?P<month>{MONTH})(?! {_DAY_NUMBER}\b){_YEAR}", _date),
    rule(r"(?:on )?(?P<a>\d\d?)(?:/|\.(?=\d+\.\d{4}))(?P<b>\d\d?)(?:[/.](?P<year>(?:20)?\d\d))?", _slashed_date, Trust.NOUN),
    rule(rf"(?P<in>(?:in|of|during) )?(?P<month>{MONTH}){_YEAR}", _month),
    rule(r"in (?P<year>20\d\d)", lambda m: (Year(int(m["year"])),), Trust.NOUN),
    rule(rf"(?:on )?(?:the )?(?P<places>{_PLACE}(?:{_AND}(?:the )?{_PLACE}){{0,4}}) (?:(?P<day>{WEEKDAY})|{_WORKDAY})s?", lambda m: (Nth(_places(m["places"]), WEEKDAYS.get(m["day"])),)),
    rule(rf"(?:on )?(?:the )?(?P<place>{_PLACE})(?: day)?{_DATE_ENDS}", lambda m: (MonthDays(_places(m["place"])),), Trust.NOUN),
    rule(rf"(?:on the|on day|the(?= \d+[a-z])|on(?= \d+[snrt])) (?P<day>\d\d?)(?:st|nd|rd|th)?{_NOT_A_DATE}", lambda m: (MonthDays((int(m["day"]),)),), Trust.NOUN),
    rule(rf"(?P<day>\d\d?)(?:st|nd|rd|th){_NOT_A_DATE}", lambda m: (MonthDays((int(m["day"]),)),) if follows(m, r"^|every |and |, ") else None),
    words(r"(?:on )?the (?:second[ -](?:to[ -])?last|penultimate) day", MonthDays((-2,))),
    rule(rf"(?:at |on )?(?:the )?(?P<edge>end|start|beginning)(?: of(?: the)? month|(?= of (?:(?:this|next|every|each) (?:month|quarter)|{MONTH})\b))", _month_edge),
    rule(r"(?:at |on )?(?:the )?(?P<edge>end|start|beginning|last day|first day) of(?:(?: the)? year|(?= (?:this|next|every|each) year))", _year_edge),
    words(r"(?:at )?month[ -]end", MonthDays((-1,)), trust=Trust.NOUN),
    words(r"(?:in )?the middle of|mid-?month", Vague.TIME),
    # Bounds
    words(r"(?:starting|beginning|commencing|effective)(?: from)?|as of|from|between", Mark.FROM),
    words(r"(?:starting|beginning|from)(?: right)? (?:now(?: on)?|immediately)|going forward", Mark.FILLER),
    words(r"onwards?", Mark.FILLER),
    words(r"to|-|~|through|thru", Mark.TO),
    rule(r"and", lambda m: (Mark.TO,) if follows(m, r"between (?:(?! and ).)*") else None),
    words(r"until|till?|up (?:to|until)|ending|(?:and )?stop(?:ping)?(?: after)?(?= (?:at|on)\b)", Mark.UNTIL),
    words(r"except(?: for)?|excluding|but not|but|not(?= on)|other than|apart from|(?:but )?skip(?:ping)?", Mark.EXCEPT),
    rule(rf"for (?P<n>{LENGTH})(?: straight| in a row)?", lambda m: (Lasting(length(m["n"])),)),
    rule(rf"(?:for|over|during) the next (?:(?P<n>{LENGTH})|(?P<unit>{UNIT}))", lambda m: (Lasting(length(m["n"]) if m["n"] else UNITS[m["unit"]]),)),
    rule(rf"(?:(?:and )?stop(?:ping)? after |for |up to |at most |max |repeat |(?:for )?a total of |only )?(?P<times>twice|thrice|{NUMBER} ?(?:more )?(?:times|runs|occurrences))(?: in total| total| only| max)?", lambda m: (Count(_times(m["times"])),)),
    rule(r"x ?(?P<n>\d{1,4})", lambda m: (Count(int(m["n"])),), Trust.NOUN),
    words(r"sharp|exactly|on the dot|or so|local time|my time|only|inclusive", Mark.FILLER),
    # Words that must not be passed over
    words(r"before|after|by|no later than|since|within", Mark.BEFORE),
    words(r"or|maybe", Mark.OR),
    words(rf"(?:in|after|every) (?:a )?(?:few|several|some|couple(?: of)?|while|bit|so often|now and then)(?: {UNIT}s)?", Vague.TIME),
    words(rf"(?:in|after|every|within) (?:-{NUMBER}|{NUMBER}(?: or | to |-){NUMBER}|{NUMBER} (?:business|working|work)) ?{UNIT}s?|within {LENGTH}", Vague.TIME),
    words(rf"(?:this|next|last) (?:weekend|quarter|{MONTH}|{_WORKDAY})|(?:the )?(?:following|previous) (?:{WEEKDAY}|{UNIT})|after next|some ?time|every other|(?:odd|even)(?:-numbered)? {UNIT}s", Vague.TIME),
    words(r"(?:on )?(?:(?:public|bank|federal|national) )?holidays|(?:on|at) (?:easter|thanksgiving|my birthday|payday)|(?:during|in) (?:the )?(?:business|office|working|work|market) hours|(?:in|during) (?:the )?(?:summer|winter|spring|autumn|fall)", Vague.TIME),
    words(r"(?:after|before|at|around|during) (?:breakfast|(?<!at )lunch|lunch(?! ?time)|dinner|supper|work|school|class|bed(?:time)?|dawn|dusk|sunrise|sunset|meals|(?:the )?market (?:opens?|closes?))(?:(?<!at lunch) ?time)?", Vague.EVENT),
    words(r"first thing|(?:at |by )?(?:the )?(?:end of (?:the )?(?:work ?)?day|eod|cob|close of business)|overnight|during the (?:day|night)|when i (?:wake|get|leave|arrive)", Vague.EVENT),
    rule(LENGTH, lambda m: (Lasting(length(m[0])),), Trust.NUMBER),
    *english_clocks.RULES,
]
