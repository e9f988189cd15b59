"""English days, weeks and dates."""

import re

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, any_of, follows, rule, words
from sched_core.when.grammar.scan.english.clocks import PERIOD, PERIODS
from sched_core.when.grammar.scan.english.words import (
    A_DAY,
    BESIDE_A_TIME,
    MONTH,
    MONTHS,
    NUMBER,
    NUMBER_WORD,
    ORDINAL,
    REQUEST_ENDS,
    TOMORROW,
    UNIT,
    WEEKDAY,
    WEEKDAYS,
    WORKDAY,
    number,
)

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
_HOLIDAYS |= {name.replace("'", "").replace("christmas", "xmas"): day for name, day in _HOLIDAYS.items()}
_INITIALS = {"m": 0, "t": 1, "tu": 1, "w": 2, "th": 3, "f": 4, "sa": 5, "su": 6}
_INITIAL = any_of(_INITIALS)
_AHEAD = {"last": -1, "this": 0, "the": 0, "the current": 0, "current": 0, "next": 1}
_SPANS: dict[str, parts.Unit] = {"week": "week", "wk": "week", "month": "month", "year": "year"}
_SOME_TIME = "(?:^sometime |(?<=remind me )some ?time )"  # then the usual hour will do
_THIS_HOUR = "(?:the current time|this hour)"
_DAY_NUMBER = rf"(?:{ORDINAL}|(?:\d\d?|{NUMBER_WORD}\b)(?![:.]\d| ?[ap]\.?m\b| ?o'?clock| (?:{UNIT}s?|times)\b))"
_SPOKEN_MINUTES = r"(?:fifteen|[a-z]{3,4}ty(?:[ -]five)?) ?[ap]\.? ?m\b"
_PLACE = rf"(?:{ORDINAL}|last|final)"
_AND = r"(?:,? and |, ?| & |/)"
_SPOKEN_YEAR = rf"(?:two thousand(?: and)?|twenty(?= (?:[a-z]+teen|twenty|thirty))) {NUMBER_WORD}"
_YEAR = rf"(?:(?:, ?| )(?P<year>(?:19|20|21)\d\d(?!:)|{_SPOKEN_YEAR}))?"
_STARTS_A_PHRASE = "(?:please|with|for|from|by|so|but|because|we|my|the|an?)(?!-)"
_NOT_A_DATE = (
    r"(?!-class|[ -](?:floor|street|st|ave|avenue|grade|draft|round|time|one|thing|item|page|party|birthday"
    r"|anniversary|half|attempt|try|dose|shift|place)\b)"
)
_DATE_ENDS = (
    r"(?=$|[,.!?]|-(?![a-z])| (?:of|at|and|to|through|every|each|in|next|this|remind|that|about|i"
    rf"|(?!one(?:\W*$| (?:at|to|on|in) )){NUMBER}(?:[ap]m)?)\b)"
)
_MORE_OF_A_DATE = re.compile(rf",? (?:and|(?:the )?{_PLACE})\b| (?:\d|(?:at|of|through|every|each|in|next|this)\b)")
_SOMEONES = rf"\b(?:my|his|for her|their|our|(?!(?:it|that|quarter|{UNIT}|[a-z]*day)')[a-z]+'s) "  # "Pat's 21st"
_SO_MANY = re.compile(  # "the last 5 emails" names no day of a month
    rf"(?:last|(?<!on the )first) {NUMBER} (?![ap]\.?m\b|(?:[a-z]*day|week|weekend|month)s?\b)[a-z]"
)
_MONTH_EDGE = (
    rf"(?P<edge>end|start|beginning)(?: of(?: the)? month"
    rf"|(?= of (?:(?:this|next|every|each) (?:month|quarter)|{MONTH})\b))"
)
_QUARTER_EDGE = "(?P<edge>end|start|beginning) of (?:the|(?P<which>this|next)) quarter"
_THE_REST = "for the (?:rest|remainder) of"
_BEFORE_MONTH = (
    rf"\b(?:every|each|by|until|till|through|thru|from|starting|beginning|between|except|excluding|skipping|now and"
    rf"|{_THE_REST}|{MONTH}(?:,|,? and| to| ?-)) ?"
)


def _places(text: str) -> tuple[int, ...]:
    return tuple(-1 if word in ("last", "final") else number(word) for word in re.findall(_PLACE, text))


def _year(text: str | None) -> list[parts.Year]:
    if not text:
        return []
    text = f"20{text}" if len(text) == 2 else text
    return [parts.Year(int(text) if text.isdigit() else 2000 + number(re.sub("^(?:two thousand|twenty)", "", text)))]


def _day_numbers(found: Found) -> list[int]:
    return [number(day) for day in re.findall(rf"{ORDINAL}|{NUMBER}", found["days"])]


def _date(found: Found) -> Parts:
    days = [parts.MonthDays((day,)) for day in _day_numbers(found)]
    month = parts.Months((MONTHS[found["month"]],), is_last=found.start("month") > found.start("days"))
    return month, *days, *_year(found["year"])


def _dates(found: Found) -> Parts | None:
    """Days are listed in order. In "March 15, 10 and 2" the last two are hours."""
    days = _day_numbers(found)
    return _date(found) if days == sorted(days) else None


def _slashed_date(found: Found) -> Parts | None:
    month, day = int(found["a"]), int(found["b"])
    if min(month, day) > 12:
        return None
    year = [parts.Year(2000 + int(found["year"]) % 100)] if found["year"] else []
    orders = [(a, b) for a, b in ((month, day), (day, month)) if a <= 12]
    dates: list[Parts] = [(parts.Months((a,)), parts.MonthDays((b,)), *year) for a, b in orders]
    # 3/4 is March in one country and April in the next.
    return (parts.Either(tuple(dates)),) if len(set(dates)) > 1 else dates[0]


def _start_of_range(found: Found) -> Parts | None:
    return _date(found) if int(found["days"]) < int(found["last"]) else None


def _end_of_range(found: Found) -> Parts | None:
    """The 20 of "March 16-20"."""
    in_range = follows(found, rf"{MONTH} {_DAY_NUMBER} ?(?:-|to|through) ?")
    return (parts.MonthDays((number(found[0]),)),) if in_range else None


def _numbers_a_point(found: Found) -> bool:
    """As in "first, remind me at 5" and "2nd, call Ana tomorrow". A date stands beside its month, hour or list."""
    if not (re.fullmatch("first|second|third|last|final|[1-3][a-z]{2}", found[0]) and follows(found, "^|, ")):
        return False
    before, after = found.string[: found.start()], found.string[found.end() :]
    if re.search(rf"month|quarter|\b(?:{MONTH}|{ORDINAL})\b", before) or _MORE_OF_A_DATE.match(after):
        return False
    return found[0].isalpha() or (not before and re.search(rf"\b(?:today|tonight|{TOMORROW})\b", after) is not None)


def _day_of_month(found: Found) -> Parts | None:
    """Alone, "first" and "final" are more often ordinary words."""
    if _SO_MANY.match(found.string, found.start("place")) or follows(found, _SOMEONES):
        return None
    is_bare = found[0].isalpha() and not found.string.startswith((" of ", " and "), found.end())
    if (is_bare and not follows(found, r"^|(?:every|each|on|and|,|day) ")) or _numbers_a_point(found):
        return None
    return (parts.MonthDays(_places(found["place"])),)


def _figured_day(found: Found) -> Parts | None:
    is_placed = follows(found, r"^|every (?:\d+[a-z]{2} )*|and |, |day ") and not _numbers_a_point(found)
    return (parts.MonthDays((int(found["day"]),)),) if is_placed else None


def _for_the_rest(found: Found, span: parts.Day | parts.Relative) -> Parts:
    """In "daily at 1pm list my meetings for the rest of the week", it may be what to work on. The day always is."""
    if follows(found, BESIDE_A_TIME) or re.search(r"minute|hour|\d ?(?:m|min|h|hr)s?\b", found.string):
        return parts.Mark.UNTIL, span
    if isinstance(span, parts.Day):
        return ()
    return (parts.Mark.UNTIL, span) if "remind" in found.string else (parts.Vague.TIME,)


def _month(found: Found) -> Parts | None:
    """Alone, May and April are more often people."""
    is_closed = found["year"] or re.match("$|[,.]| (?:to|at|remind) ", found.string[found.end() :])
    is_a_bound = is_closed and follows(
        found, rf"(?:\bfrom (?:{MONTH} \w+|today|tomorrow|now) to|\d ?(?:[ap]m)? before) "
    )
    if not (found["in"] or is_a_bound or follows(found, _BEFORE_MONTH)):
        return None
    return parts.Months((MONTHS[found["month"]],)), *_year(found["year"])


def _weekday(found: Found) -> Parts | None:
    if found["day"] in ("sun", "sat", "wed") and follows(found, r"\b(?:the|some|more|i|we|he|she|they|mr)\.? "):
        return None
    day = parts.Weekdays((WEEKDAYS[found["day"]],), coming=bool(found["this"]))
    return (parts.Mark.EVERY, day) if found["plural"] else (day,)


def _initials(found: Found) -> Parts | None:
    """Days as a timetable lists them, each later than the last: m/w/f, but not w/m."""
    days = [_INITIALS[initial] for initial in re.findall(_INITIAL, found[0])]
    if "-" in found[0]:
        return parts.Weekdays((days[0],)), parts.Mark.TO, parts.Weekdays((days[1],))
    is_word = found[0] in ("m/f", "t/f", "w/f", "m/w", "m/t", "t/w")  # these stand for other things too
    return None if is_word or days != sorted(set(days)) else (parts.Weekdays(tuple(days)),)


def _holiday(found: Found) -> Parts:
    month, day = _HOLIDAYS[found["name"]]
    return parts.Months((month,)), parts.MonthDays((day,))


def _month_edge(found: Found) -> Parts:
    return (parts.MonthDays((-1,) if found["edge"] == "end" else (1,)),)


def _listed_edge(found: Found) -> Parts:
    """The first in "the start and the end of every month"."""
    return _month_edge(found) if found["edge"] != "middle" and found["month"] else (parts.Vague.TIME,)


def _quarter_edge(found: Found) -> Parts:
    return parts.quarter_edge(_AHEAD.get(found["which"]), is_end=found["edge"] == "end")


def _year_edge(found: Found) -> Parts:
    closes = found["edge"] in ("end", "last day")
    return parts.Months((12 if closes else 1,)), parts.MonthDays((-1 if closes else 1,))


RULES = [
    # Named days
    words(r"(?:later )?(?:today|tday|2day(?! [a-z]))", parts.Day(0)),
    words(rf"(?:later |{_SOME_TIME})?(?:tonight|tonite)", parts.Day(0), parts.Period.EVENING),
    rule(rf"(?:later |{_SOME_TIME})?this {PERIOD}", lambda m: (parts.Day(0), PERIODS[m["period"]])),
    words(f"(?:{_SOME_TIME})?{TOMORROW}", parts.Day(1)),
    words(rf"(?:on )?(?:the )?day after {TOMORROW}|overmorrow", parts.Day(2)),
    words("yesterday", parts.Day(-1)),
    words("the day before yesterday", parts.Day(-2)),
    words("last night", parts.Day(-1), parts.Period.EVENING),
    words(rf"(?<=, )this time(?= (?!every|each|next|on |{A_DAY})[a-z])"),  # on this occasion
    words(r"(?:at )?this(?: same)? time(?: of (?:day|year))?", parts.THIS_TIME),
    words(r"(?:at )?(?:the )?same time", parts.SAME_TIME),
    words(f"(?<=tomorrow )at {_THIS_HOUR}|(?:at|for) {_THIS_HOUR}(?= tomorrow| next )", parts.THIS_TIME),
    rule(rf"(?:on )?(?P<name>{any_of(_HOLIDAYS)})", _holiday, parts.Trust.NOUN),
    words(
        r"(?:on |(?<=from )|(?<= to )|(?<=until ))new year'?s(?=$|[,.]| at | to )",
        parts.Either(((parts.Months((12,)), parts.MonthDays((31,))), (parts.Months((1,)), parts.MonthDays((1,))))),
        trust=parts.Trust.NOUN,
    ),
    # Weeks
    rule(
        rf"(?:on |(?:on |(?<=for ))a (?=\w+(?:$|[,.]| at )))?"
        rf"(?P<this>(?:this (?!{WEEKDAY}(?:,? and|,| to| through| ?-) ?{WEEKDAY}))?"
        r"(?:(?:the )?(?:up)?(?<!\bis |\bbe |'[sm] )(?<!'re )(?<!\bare )coming )?)"
        rf"(?P<day>{WEEKDAY})(?P<plural>s|'s(?= at | and |$))?(?:(?<!day)(?<!days)\.)?",
        _weekday,
        parts.Trust.NOUN,
    ),
    rule(
        rf"(?:on )?the (?:first (?=\w+ after)|last (?=\w+ before))?(?P<day>{WEEKDAY}) (?:before|(?P<after>after))"
        rf"(?={REQUEST_ENDS}| {MONTH} \d| (?:the )?\d\d?(?:st|[nr]d|th| {MONTH})| {any_of(_HOLIDAYS)})",
        lambda m: (parts.Shift(parts.ONE_WEEK, 1 if m["after"] else -1, WEEKDAYS[m["day"]]),),
    ),
    words(rf"this(?= {WEEKDAY}(?:,? and|,| to| through| ?-) ?{WEEKDAY})", parts.Relative("week", 0)),
    rule(
        rf"(?:on )?next (?P<day>{WEEKDAY})(?:(?<=day)s)?",
        lambda m: (parts.Relative("week", 1), parts.Weekdays((WEEKDAYS[m["day"]],))),
    ),
    words(
        rf"(?:on |during )?(?:all )?{WORKDAY}s?|during the (?:work ?)?week|(?<=\bday )of the work(?:ing)? ?week|m-f",
        parts.Weekdays(parts.WORKING_WEEK),
        trust=parts.Trust.NOUN,
    ),
    words(r"(?:on )?week ?nights?", parts.Weekdays(parts.WORKING_WEEK), parts.Period.EVENING, trust=parts.Trust.NOUN),
    words(
        r"(?:(?:on|at|during) (?:the )?)?week[ -]?end(?:s| days?)?",
        parts.Weekdays(parts.WEEKEND),
        trust=parts.Trust.NOUN,
    ),
    rule(
        r"(?:for |over |on )?(?P<which>this|next)(?: coming)? weekend|(?:over|for) the weekend",
        lambda m: (parts.Relative("week", _AHEAD[m["which"] or "this"]), parts.Weekdays(parts.WEEKEND)),
    ),
    # It may be one day or both, and of one week or each.
    rule(
        rf"(?:(?:on )?the {_PLACE} )?weekend(?= (?:in|of) (?:{MONTH}|the month|every|each)\b)",
        lambda m: None if follows(m, "every |each ") else (parts.Vague.TIME,),
    ),
    words(r"mwf", parts.Weekdays((0, 2, 4))),
    words(r"tth", parts.Weekdays((1, 3))),
    rule(rf"{_INITIAL}(?:[/,]{_INITIAL}){{1,6}}|{_INITIAL}(?: {_INITIAL}){{2,6}}|(?:m|su)-(?:th|sa)", _initials),
    rule(
        r"(?:all (?:of )?|this (?=next)|on (?=next week [a-z]+day))?"
        r"(?P<which>last|this|next|the current|(?<=\d[a-z]{2} of )current) (?P<span>week|wk|month|year)",
        lambda m: (parts.Relative(_SPANS[m["span"]], _AHEAD[m["which"]]),),
    ),
    words("this (?:up)?coming week", parts.Either(((parts.Relative("week", 0),), (parts.Relative("week", 1),)))),
    rule(r"(?:the )?(?P<span>week|month|year) after next", lambda m: (parts.Relative(_SPANS[m["span"]], 2),)),
    rule(
        f"{_THE_REST} (?:the|this) (?P<span>week|month|year)",
        lambda m: _for_the_rest(m, parts.Relative(_SPANS[m["span"]], 0)),
    ),
    rule(f"{_THE_REST} (?:the day|today)", lambda m: _for_the_rest(m, parts.Day(0))),
    words(rf"{_THE_REST}(?= {MONTH}\b)", parts.Mark.UNTIL),
    rule(  # as a bound; elsewhere it may be the task's: "book a trip in late May"
        rf"(?:in )?(?:early|mid|late)[ -]?{MONTH}",
        lambda m: (parts.Vague.TIME,) if follows(m, _BEFORE_MONTH) else None,
    ),
    rule(
        r"(?:the )?end of (?:(?P<which>the|this|next) week|week(?=$|[,.]| to | at ))",
        lambda m: (parts.Relative("week", _AHEAD[m["which"] or "the"], is_end=True),),
    ),
    words("(?:at |(?<=by ))eow", parts.Relative("week", 0, is_end=True), trust=parts.Trust.NOUN),
    # Dates
    rule(r"(?<=\bdate )(?P<a>\d\d?)/(?P<b>\d\d?)(?:/(?P<year>(?:20)?\d\d))?(?= time \d)", _slashed_date),
    rule(
        rf"(?:on )?(?P<month>{MONTH})(?:\.|,(?= {ORDINAL}| \d\d?(?:$| at | to )))? ?(?:the )?"
        rf"(?P<days>{_DAY_NUMBER}(?:(?: and | & ){_DAY_NUMBER}(?! (?:of )?{MONTH}))?){_YEAR}",
        _date,
    ),
    rule(
        rf"(?:on )?(?P<month>{MONTH}) (?P<days>{_DAY_NUMBER}(?:, {_DAY_NUMBER}){{1,8}}"
        rf"(?:,? and {_DAY_NUMBER}(?! in the| at night| (?:of )?{MONTH})|(?= and {MONTH}))){_YEAR}",
        _dates,
    ),
    rule(
        rf"(?:on |at (?=\d\d? {MONTH} at |(?:1[3-9]|[23]\d) {MONTH}(?:$|[,.]| to )))?"
        rf"(?:the )?(?P<days>{ORDINAL}|\d\d?|(?<=on ){NUMBER_WORD})"
        rf"(?: of | |[/-]|(?<=[a-z]), (?={MONTH}(?:$|,| at )))?"
        rf"(?P<month>{MONTH})(?! {_DAY_NUMBER}\b(?! {_SPOKEN_MINUTES})){_YEAR}",
        _date,
    ),
    rule(
        r"(?:on )?(?P<a>\d\d?)(?: ?/ ?|\.(?=\d+\.\d{4}))(?P<b>\d\d?)(?:[/.](?P<year>(?:20)?\d\d))?",
        _slashed_date,
        parts.Trust.NOUN,
    ),
    rule(rf"(?:^|on |(?<=ing |til )|(?<=from ))(?P<month>{MONTH})[/-](?P<days>\d\d?){_YEAR}", _date),
    rule(
        rf"(?:on )?(?P<days>\d\d?)[/-](?P<month>{MONTH})[/-](?P<year>(?:20)?\d\d)(?![:.]\d| ?[ap]m)",
        _date,
    ),
    # The first day of "6 to 20 April".
    rule(
        rf"(?P<days>\d\d?)(?=(?:-| to | and )(?P<last>\d\d?)(?:th|st|[nr]d)? (?P<month>{MONTH})\b(?! \d\d?\b){_YEAR})",
        _start_of_range,
    ),
    rule(r"(?:on )?(?P<a>\d\d?)-(?P<b>\d\d?)-(?P<year>20\d\d)", _slashed_date, parts.Trust.NOUN),
    rule(r"(?<=until )(?P<a>\d\d?)-(?P<b>\d\d?)(?:-(?P<year>\d\d))?(?=$| to )", _slashed_date),
    words(rf"on (?:20\d{{6}}|\d\d?{MONTH}\d\d)", parts.Vague.TIME),
    rule(r"on (?P<a>\d\d?)[-.](?P<b>\d\d?)(?:[-.](?P<year>(?:20)?\d\d)|\.)?(?= at |$| to )", _slashed_date),
    rule(
        rf"(?P<in>(?:in|of|during|throughout|(?:for|in|during) (?:the )?month of) )?"
        rf"(?P<month>{MONTH})(?! {_DAY_NUMBER}\b){_YEAR}",
        _month,
    ),
    rule(
        rf"this (?P<month>{MONTH})(?=$|[,.]| (?:at|to|every) )",
        lambda m: (
            (parts.Months((MONTHS[m["month"]],)), parts.Relative("year", 0)) if follows(m, r"(?:days?|ly) ") else None
        ),
    ),
    rule(
        "january|february|july|september|october|november|december",  # the others are also names and words
        lambda m: (parts.Months((MONTHS[m[0]],)),),
        parts.Trust.NOUN,
    ),
    rule(
        r"(?:in |(?<=until )|(?<=through )|(?<=from )|(?<= of ))(?P<year>20\d\d)",
        lambda m: (parts.Year(int(m["year"])),),
        parts.Trust.NOUN,
    ),
    rule(
        rf"(?:on )?(?:the )?(?P<places>{_PLACE}(?:{_AND}(?:the )?{_PLACE}){{0,4}}) "
        rf"(?:(?P<day>{WEEKDAY})|{WORKDAY})s?",
        lambda m: (parts.Nth(_places(m["places"]), WEEKDAYS.get(m["day"])),),
    ),
    rule(
        rf"(?:on )?(?:the )?(?P<place>{_PLACE})(?: day)?{_DATE_ENDS}",
        _day_of_month,
        parts.Trust.NOUN,
    ),
    # Before a word that starts another phrase, an ordinal counts no noun: "on the tenth with Jon".
    rule(
        rf"(?:on |(?<=[ap]m, ))the (?P<place>{ORDINAL})(?= {_STARTS_A_PHRASE}\b)",
        _day_of_month,
        parts.Trust.NOUN,
    ),
    # With no "to" after it, it is a date or counts a noun: "remind me on the first pay the rent", "… sunny day".
    words(rf"(?<=remind me )on the (?=[a-z]){ORDINAL}{_NOT_A_DATE}", parts.Vague.TIME),
    rule(
        rf"(?:on the|on day|the(?= \d+[a-z])|on(?= \d+(?:[snrt]|$| of \w+ month\b))) "
        rf"(?P<day>\d\d?)(?:st|nd|rd|th)?{_NOT_A_DATE}",
        lambda m: (parts.MonthDays((int(m["day"]),)),),
        parts.Trust.NOUN,
    ),
    rule(rf"(?P<day>\d\d?)(?:st|nd|rd|th){_NOT_A_DATE}", _figured_day),
    rule(_DAY_NUMBER, _end_of_range),
    words(
        r"(?:on )?(?:the )?(?:(?:second|2nd)[ -](?:to[ -])?(?:the )?last|penultimate)(?: day|(?= of ))",
        parts.MonthDays((-2,)),
    ),
    # After a bare "the", a noun may follow: "send the end of month report".
    rule(f"the {_MONTH_EDGE}", _month_edge, parts.Trust.NOUN),
    rule(f"the {_QUARTER_EDGE}", _quarter_edge, parts.Trust.NOUN),
    rule(f"(?:at |on )?(?:the )?{_MONTH_EDGE}", _month_edge),
    rule(f"(?:at |on )?(?:the )?{_QUARTER_EDGE}", _quarter_edge),
    rule(
        r"(?:at |on )?(?:the )?(?P<edge>end|start|beginning|middle)"
        r"(?=(?:(?:,|,? and) (?:at )?(?:the )?(?:end|start|beginning|middle)){1,2} of "
        rf"(?:(?:the|this|next|every|each) (?:(?P<month>month)|quarter|year|week|(?<!the )day)|{MONTH})\b)",
        _listed_edge,
    ),
    rule(
        r"(?:at |on )?(?:the )?(?P<edge>end|start|beginning|last day|first day) of"
        r"(?:(?: the)? year|(?= (?:this|next|every|each) year))",
        _year_edge,
    ),
    words(
        r"(?:at )?month[ -]end|(?:at |(?<=by )|(?<=until )|(?<=remind me ))eom",
        parts.MonthDays((-1,)),
        trust=parts.Trust.NOUN,
    ),
    words(r"(?:in )?the middle of|mid-?month", parts.Vague.TIME),
    words(
        rf"(?:on )?(?:the )?(?:{ORDINAL}[ -](?:to[ -])?last {WEEKDAY}"
        rf"|(?:first|last) {NUMBER} days(?= of (?:every|each|the month|{MONTH}\b)))"
        rf"|(?:in )?the (?:{_PLACE} )?week(?= of {MONTH}\b)|(?<=week )and next(?=$|[,.]| at | to )",
        parts.Vague.TIME,
    ),
]
