"""English offsets, repetition and bounds."""

import re

from sched_core.model.duration import DAY
from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, any_of, follows, rule, words
from sched_core.when.grammar.scan.english.clocks import PERIOD, PERIODS
from sched_core.when.grammar.scan.english.words import (
    A_DAY,
    AND_A_PART,
    BESIDE_A_TIME,
    LENGTH,
    MONTH,
    NOTICE,
    NUMBER,
    NUMBER_WORD,
    ORDINAL,
    SUBJECT,
    TOMORROW,
    UNIT,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
    WORKDAY,
    length,
    lengths,
    number,
)

_ADVERBS: dict[str, Parts] = {
    "hourly": (parts.Interval(parts.ONE_HOUR),),
    "half-hourly": (parts.Interval(parts.ONE_HOUR * 0.5),),
    "daily": (parts.Interval(parts.ONE_DAY),),
    "everyday": (parts.Interval(parts.ONE_DAY),),
    "nightly": (parts.Interval(parts.ONE_DAY), parts.Period.EVENING),
    "weekly": (parts.Interval(parts.ONE_WEEK),),
    **dict.fromkeys(("biweekly", "bi-weekly", "bi weekly", "fortnightly"), (parts.Interval(parts.ONE_WEEK * 2),)),
    "monthly": (parts.Interval(parts.ONE_MONTH),),
    **dict.fromkeys(("bimonthly", "bi-monthly", "bi monthly", "semi-monthly", "semi-weekly"), (parts.Vague.TIME,)),
    "quarterly": (parts.Interval(parts.ONE_QUARTER, quarters=True),),
    "yearly": (parts.Interval(parts.ONE_YEAR),),
    "annually": (parts.Interval(parts.ONE_YEAR),),
}
_MOST_RUNS_AN_HOUR = 6
_EVER = rf"ever(?= (?:other|\d+|{UNIT}|{WEEKDAY})\b)"  # a slip, but a word too
_BEFOREHAND = (
    r"(?:before(?:hand| hand(?=\W*$|,| and| to | please))?|earlier|early|prior(?: to)?|ahead(?: of(?: time)?)?"
    "|(?:in )?advance)"
)
_CLOCK = r"(?:\bat (?:\d\d?|noon)|\d ?[ap]m|\d:\d\d) "
_LEADS_TO_DAYS = rf"\b(?:me|next|and|or|to|till?|until) (?:for )?|[-~,&] ?|{_CLOCK}for "
_GOES_ON = re.compile(r",| (?:at \d|and |from |every |of )")
_REPEATS = re.compile(r"\b(?:every|each|daily|weekly)")
# Beside these a rate is a dose's: "buy vitamins (1x/day) tomorrow".
_SETTLED = re.compile(
    rf"\bevery\b|(?<!starting )(?<!from )\b(?:today|tonight|{TOMORROW})\b|\bin {LENGTH}"
    rf"|\b{WEEKDAY}s at .*/|\bon {WEEKDAY}\b.*/ ?day"
)
_DAYS = rf"(?:(?:the )?weekend|{WEEKDAY}|{WORKDAY})s?\b"
_THIS_MOMENT = "this (?:moment|minute|second)"
_EVERY = (
    rf"(?:(?:once |repeat(?:ing)? |recurring |on |after (?=every (?:\d|hour)))?(?:eve?ry|{_EVER}|each)(?: single)?)"
)
_FREQUENT = re.compile(r"\b(?:daily|hourly|every (?:\S+ )?(?:day|night|morning|hour|min))")
_ROUGHLY = r"(?:(?:about|around|roughly|approximately|exactly|like|just) |~)?"
_TIMES = rf"(?P<times>once|twice|thrice|{NUMBER} ?(?:more )?(?:times|x))"
_SHARING_A_UNIT = rf"(?P<all>(?:{NUMBER}, ){{0,5}}{NUMBER},? and {NUMBER}) (?P<unit>{UNIT})"  # "1, 3 and 7 days"


def _in_their_unit(found: Found) -> list[parts.Length]:
    return [UNITS[found["unit"]] * number(amount) for amount in re.findall(NUMBER, found["all"])]


def _offset(found: Found) -> Parts:
    offsets = tuple(map(parts.Offset, lengths(found["n"])))
    return (parts.Vague.TIME,) if offsets[1:] and " and " not in found["n"] else offsets  # "in 3 days, 30 day trial"


def _bare_offset(found: Found) -> Parts | None:
    """With no unit, "in 10" is minutes, but "in 2" may be hours. After "in 14 days" it may be days."""
    if re.search(rf"\b{UNIT}s?\b", found.string[: found.start()]):
        return None
    amount = number(found["n"])
    minutes, hours = ((parts.Offset(unit * amount),) for unit in (parts.ONE_MINUTE, parts.ONE_HOUR))
    return (parts.Either((minutes, hours)),) if amount < 5 or amount % 12 == 0 or amount % 5 else minutes


def _timer_minutes(found: Found) -> Parts | None:
    """A new timer counts minutes, but "the heating timer" is set for an hour."""
    is_new = not follows(found, r"(?:the|my) \w+ timer |remind .*")
    return (parts.Offset(parts.ONE_MINUTE * number(found["n"])),) if is_new else None


def _lasting(found: Found) -> Parts:
    return tuple(map(parts.Lasting, lengths(found["n"])))


def _interval(found: Found) -> Parts:
    return tuple(parts.Interval(each, counted=True) for each in lengths(found["n"]))


def _shift(found: Found, sign: int = -1) -> Parts:
    """In a list, such as "1 hour, 15 minutes and 5 minutes before", no terms add up."""
    return tuple(parts.Shift(each, sign) for each in lengths(found["n"], apart=len(lengths(found["n"])) > 1))


def _listed_shifts(found: Found) -> Parts:
    """Few mean 25 hours by "a day and an hour before", but "a week and a day before" may be 8 days."""
    each = lengths(found["n"], apart=True)
    may_be_a_sum = "," not in found["n"] and len(_shift(found)) == 1 and not each[-1].seconds
    return (parts.Vague.TIME,) if may_be_a_sum else tuple(parts.Shift(lead, -1) for lead in each)


def _nights(found: Found) -> Parts | None:
    lasting = parts.Lasting(parts.ONE_DAY * number(found["n"]), PERIODS[found["period"]])
    return None if _may_be_an_hour(found) else (lasting,)


def _counted_plural(found: Found) -> Parts | None:
    """It is plain words in "book the hall for 4 Mondays", but the number may end a name: "gate 2 weekdays at 3pm"."""
    goes_on = _GOES_ON.match(found.string, found.end()) and not follows(found, "for ")
    return None if goes_on or follows(found, _LEADS_TO_DAYS) or _may_be_an_hour(found) else ()


def _may_be_an_hour(found: Found) -> bool:
    """As the number may in "an alarm for 6 Mondays"."""
    has_no_other = not re.search(_CLOCK, f"{found.string.replace(',', ' ')} ") and not found[0].endswith(" in a row")
    return has_no_other and follows(found, r"\b(?:alarms?|reminder|wake)\b(?:(?! to [a-z]).)*")


def _the_next(found: Found) -> Parts | None:
    """After other words, "the coming week" is what to work on."""
    is_one_day = found["unit"] == "day" and follows(found, "reminder ")
    if is_one_day or (found["coming"] and not follows(found, BESIDE_A_TIME)):
        return None
    return (parts.Lasting(length(found["n"] or f"1 {found['unit']}")),)


def _basis(found: Found) -> Parts | None:
    """At the end of a request that opens with its day, it is the task's: "on Friday ask for pay on a weekly basis"."""
    has_its_day = re.match(r"(?:remind me )?(?:on|every) (?!a )", found.string)
    return None if has_its_day and found.end() >= len(found.string.rstrip(".")) else _ADVERBS[found["adverb"]]


def _times(text: str) -> int:
    return {"once": 1, "twice": 2, "thrice": 3}.get(text) or number(text)


def _frequency(found: Found) -> Parts:
    runs, unit = _times(found["times"]), found["unit"]
    interval = parts.Interval(UNITS[unit]) if unit else _ADVERBS[found["adverb"]][0]
    if runs > _MOST_RUNS_AN_HOUR and found[0].endswith(" every hour") and "remind" in found.string:
        return (parts.Vague.TIME,)  # it may count the deed: "squat 20 times every hour"
    if isinstance(interval, parts.Interval) and interval.length.seconds and runs:
        return (parts.Interval(interval.length * (1 / runs)),)
    return interval, parts.Frequency(runs)


def _each_day(found: Found) -> Parts | None:
    """With no "at", it counts a day's runs only if so many hours follow: "daily twice, 8am and 8pm"."""
    runs, rest = _times(found["times"]), found.string[found.end() :]
    is_daily = rest.startswith(" at ") or len(re.findall(r"\d ?[ap]m|\d:\d\d(?! ?[ap]m)", rest)) == runs
    return (parts.Frequency(runs),) if is_daily else None


def _daily_limit(found: Found) -> Parts:
    """It is no count of all the runs, but plain words, unless a beat would go beyond it."""
    beat = re.search(f"every ({LENGTH})|every hour|hourly", found.string)
    seconds = length(beat[1] or "1 hour").rough_seconds if beat else DAY
    return () if seconds * _times(found["times"]) >= DAY else (parts.Vague.TIME,)


def _month_of_each_quarter(found: Found) -> Parts:
    first = {"first": 1, "second": 2}.get(found["place"], 3)
    return parts.Mark.EVERY, parts.Months(tuple(range(first, 13, 3)))


def _first_stretch(found: Found) -> Parts | None:
    """Beside the schedule, or after a frequent reminder, it counts from now. Hours on a named day have no start."""
    is_frequent = "remind me" in found.string and _FREQUENT.search(found.string)
    lacks_a_start = length(found["n"]).seconds and re.search(f"da(?:y|ily)|morning|{TOMORROW}", found.string)
    if not (follows(found, BESIDE_A_TIME) or (is_frequent and not lacks_a_start)):
        return None
    is_closed = re.match(r"\W*$|,| to ", found.string[found.end() :])
    return _lasting(found) if is_closed and not lacks_a_start else (parts.Vague.TIME,)


def _within(found: Found) -> Parts | None:
    """As a reminder's only time, it is a deadline. Within days, few want to be told on the last one."""
    rest = found.string[: found.start()] + found.string[found.end() :]
    others = rf"\d|{A_DAY}|{PERIOD}|noon|every|(?:dai|week|month)ly|\b{UNIT}|twice|times|\b{SUBJECT}"
    is_alone = re.search(r"(?:remind me|wake me(?: up)?) +(?:to |\W*$)", rest) and not re.search(others, rest)
    return (parts.Mark.BY, *_offset(found)) if is_alone and length(found["n"]).seconds else None


def _day_after(found: Found) -> Parts:
    """After "and" it is a further day, and moves none."""
    if follows(found, f"(?<!after ){TOMORROW},? and "):
        return (parts.Day(2),)
    return (parts.Vague.TIME if follows(found, "and ") else parts.Shift(parts.ONE_DAY, 1),)


RULES = [
    rule(  # a rate, and no offset
        f"in an? {UNIT}", lambda m: (parts.Vague.TIME,) if follows(m, "(?:multiple|several|many|few) times ") else None
    ),
    # Offsets
    rule(
        rf"(?:in|after) {_ROUGHLY}(?P<n>{LENGTH})(?:'?s?'? time| from now| or so)?",
        _offset,
    ),
    rule(  # with its "an" left out
        rf"(?<=me |up )in (?P<n>hour{AND_A_PART}?)(?: or so)?(?=\W*$| to )",
        lambda m: (parts.Offset(length(f"an {m['n']}")),),
    ),
    rule(
        rf"in (?P<n>(?:an|{NUMBER}) (?:hour|hr)s?) (?P<minutes>[1-5]\d)(?=\W*$| to [a-z])",
        lambda m: (parts.Offset(length(f"{m['n']} {m['minutes']} minutes")),),
    ),
    rule(  # after an earlier length, it counts from that one
        rf"in another (?={NUMBER})(?P<n>{LENGTH})",
        lambda m: (parts.Vague.TIME, *_offset(m)) if re.search(LENGTH, m.string[: m.start()]) else _offset(m),
    ),
    rule(rf"(?:in|after) {_SHARING_A_UNIT}s", lambda m: tuple(map(parts.Offset, _in_their_unit(m)))),
    rule(
        rf"{_ROUGHLY}(?P<n>{LENGTH}) (?:from (?:(?:right )?now|{_THIS_MOMENT})|later(?! than)|hence)",
        _offset,
    ),
    rule(
        rf"(?:^|(?<=please ))wait (?:for )?{_ROUGHLY}(?P<n>{LENGTH}),? (?:and then|then|and)",
        _offset,
    ),
    rule(rf"(?:when|once) (?P<n>{LENGTH}) (?:ha(?:s|ve) (?:passed|elapsed)|(?:is|are) up)", _offset),
    rule(
        rf"(?<=timer )for (?P<n>[1-9]\d?|{NUMBER_WORD})(?=(?: please)?\W*$)",
        _timer_minutes,
    ),
    rule(  # with no task, "remind me in 15" is a snooze, which has its own unit
        rf"(?:(?<=\bme )|(?<=\bme up ))(?!(?<=remind me )in \S+$)in {_ROUGHLY}(?P<n>[1-9]\d?|{NUMBER_WORD})"
        rf"(?=\W*$| to (?!{NUMBER}\b))",
        _bare_offset,
    ),
    rule(rf"(?:within|in (?:the )?next) (?P<n>{LENGTH})(?: from now)?(?=\W*$| to )", _within),
    rule(rf"\+(?P<n>{LENGTH})", _offset, parts.Trust.NOUN),
    # Several lead times
    rule(rf"(?P<n>(?:a|{NUMBER}) (?:day|week|month)s?(?:,|,? and) {LENGTH}) {_BEFOREHAND}", _listed_shifts),
    rule(rf"{_SHARING_A_UNIT}s? {_BEFOREHAND}", lambda m: tuple(parts.Shift(each, -1) for each in _in_their_unit(m))),
    rule(rf"(?P<n>{LENGTH}) ago", lambda m: (*_shift(m), parts.THIS_TIME)),
    rule(
        rf"(?:in (?={LENGTH} advance))?(?P<n>{LENGTH})(?:(?<=min)\.|(?<=mins)\.|(?<=hr)\.|(?<=hrs)\.)? "
        rf"{_BEFOREHAND}(?:(?<=before) th(?:at|en)(?=\W*$))?",
        _shift,
    ),
    rule(
        rf"(?:in )?(?P<n>{LENGTH}) (?:after|from(?= (?:today|{TOMORROW}|this|next|{WEEKDAY}|{MONTH} \d+\w*)\b))",
        lambda m: (parts.Vague.TIME,) if follows(m, r"(?:\d|[ap]m) and ") else _shift(m, 1),
    ),
    rule(rf"(?:in )?(?P<n>{LENGTH}) from (?:then|that(?: day| date)?)(?=\W*$| to | at )", lambda m: _shift(m, 1)),
    rule(
        rf"(?P<n>an? (?:week|fortnight)|{NUMBER} weeks?)(?= (?:today|{TOMORROW}|(?:on |this )?{WEEKDAY})\b)",
        lambda m: None if follows(m, "by |of ") else _shift(m, 1),
    ),
    rule(
        rf"(?<= a )(?P<n>{LENGTH})(?= heads[ -]?up| warning| notice| reminder)",
        lambda m: _shift(m) if follows(m, r"[,.;] (?:please )?(?:give me|set) a ") else None,
    ),
    rule(
        rf"with (?:an? )?(?P<n>{LENGTH})(?:'s?)? (?:advance )?(?:warning|notice|heads[ -]?up)(?=\W*$| to )",
        lambda m: _shift(m) if follows(m, _CLOCK) and "remind" in m.string else None,
    ),
    rule(
        rf"(?<=give me )(?P<n>{LENGTH})(?:'s?)?(?= {NOTICE})",
        lambda m: _shift(m) if follows(m, "(?:^|[,.;] | and |please )give me ") else None,
    ),
    words(r"(?:(?:^|(?<=me |up ))in|(?<=timer )for) [0-3]:\d\d(?! ?[ap]m)", parts.Vague.TIME),
    words(rf"(?:in|every|for) {LENGTH} n a half", parts.Vague.TIME),
    words(rf"(?:plus|minus|less|give or take) {LENGTH}", parts.Vague.TIME),
    rule(rf"(?P<n>{NUMBER}) nights from (?:now|tonight)", lambda m: (parts.Day(number(m["n"])), PERIODS["night"])),
    words(rf"{NUMBER} (?:{WEEKDAY}|weekend|{PERIOD})s from (?:now|today)", parts.Vague.TIME),
    words(r"(?:on )?the day before", parts.Shift(parts.ONE_DAY, -1)),
    words(r"the week before", parts.Shift(parts.ONE_WEEK, -1)),
    rule(r"(?:on )?the day after(?: that(?= at \d| to |\W*$))?", _day_after),
    # Repetition
    rule(rf"{_EVERY} {_ROUGHLY}(?P<n>{LENGTH})(?: or so)?", _interval),
    rule(
        rf"(?:at|in|(?<=alarm )for) (?P<n>{LENGTH}) (?:intervals|(?:interval|frequency)(?=\W*$| +(?:to|from|on|\d)))",
        _interval,
    ),
    rule(  # in a prompt it may be the work's: "set the job to run at intervals of 5 minutes"
        rf"at (?:an? )?(?:intervals?|frequency) of (?P<n>{LENGTH})",
        lambda m: _interval(m) if re.search("remind|wake|alarm", m.string) else None,
    ),
    rule(
        rf"{_EVERY} (?!second (?:{WEEKDAY}|and|day of)\b|{WORKDAY}|week (?:night|end))"
        rf"(?P<unit>{UNIT})(?: of the (?:week|year))?",
        lambda m: (parts.Interval(UNITS[m["unit"]]),),
    ),
    rule(
        rf"{_EVERY} (?P<unit>hour|day|week|month|year)(?P<part>{AND_A_PART})",
        lambda m: (parts.Interval(length(f"1 {m['unit']}{m['part']}"), counted=True),),
    ),
    rule(
        rf"(?:{_EVERY} (?:other|alternate)|(?:on )?alternat(?:e|ing)) (?!{WORKDAY})(?P<unit>{UNIT})s?",
        lambda m: (parts.Interval(UNITS[m["unit"]] * 2),),
    ),
    rule(
        rf"{_EVERY} (?P<n>{ORDINAL}) (?P<unit>{UNIT})(?! of)",
        lambda m: (parts.Interval(UNITS[m["unit"]] * number(m["n"])),),
    ),
    words(
        rf"(?:{_EVERY} (?:other|alternate)|(?:on )?alternat(?:e|ing))(?= (?:{WEEKDAY}|weekend)s?\b)",
        parts.Interval(parts.ONE_WEEK * 2),
    ),
    words(rf"{_EVERY} {ORDINAL}(?= weekend)", parts.Vague.TIME),
    words(rf"{_EVERY} other(?= (?:morning|afternoon|evening|night))", parts.Interval(parts.ONE_DAY * 2)),
    rule(
        r"(?:of|in) the (?P<place>first|second|third|last|final) month of (?:every|each|the) quarter",
        _month_of_each_quarter,
    ),
    words(rf"(?:{_EVERY}|of the|of a|once a) quarter", parts.Interval(parts.ONE_QUARTER, quarters=True)),
    words(
        r"(?:7|seven) days a week|everyday of the week|(?:on )?all days(?= (?:at|except|but|other|apart) |$)",
        parts.Interval(parts.ONE_DAY),
    ),
    rule("per day", lambda m: (parts.Interval(parts.ONE_DAY),) if follows(m, r"\d ?[ap]\.?m\.? ") else None),
    words(rf"{NUMBER} (?:days|nights) (?:a|per) (?:week|month)", parts.Vague.TIME),
    words(r"of the month|(?<=\d(?:st|nd|rd|th) )of month(?![ -]end)", parts.Interval(parts.ONE_MONTH)),
    rule(
        rf"{_TIMES} (?:(?:an?|per|each|every) (?P<unit>{UNIT})"
        rf"|(?P<adverb>hourly|daily|weekly|monthly|yearly))",
        _frequency,
    ),
    rule(rf"{_TIMES} ?/ ?(?P<unit>{UNIT})", lambda m: None if _SETTLED.search(m.string) else _frequency(m)),
    rule(rf"(?:(?<=daily )|(?<=every day )){_TIMES}(?= at |,? \d)", _each_day),
    words("every half hourly", *_ADVERBS["half-hourly"]),
    rule(any_of(_ADVERBS), lambda m: _ADVERBS[m[0]], parts.Trust.NOUN),
    rule(rf"on an? (?P<adverb>{any_of(_ADVERBS)}) basis", _basis),
    rule(rf"(?:repeat(?:ing|s)?|recurring) (?P<adverb>{any_of(_ADVERBS)})", lambda m: _ADVERBS[m["adverb"]]),
    rule(rf"(?:in the |on )?{PERIOD}s", lambda m: (parts.Mark.EVERY, PERIODS[m["period"]]), parts.Trust.NOUN),
    words(r"(?:bi|semi|half)[ -]?(?:annual|year)ly", parts.Vague.TIME),
    words(_EVERY, parts.Mark.EVERY),
    # Bounds
    words(
        r"(?:starting|beginning|commencing|effective)(?: from)?|as (?:of|from)|from|between"
        r"|(?:but )?not (?:until|till)",
        parts.Mark.FROM,
    ),
    rule(
        r"(?:the )?first(?: one| dose)?(?= at )",
        lambda m: (parts.Mark.FROM,) if follows(m, r"(?:hour|minute)s?, ") else None,
    ),
    words("annual(?= (?:reminder|alarm|alert))", parts.Interval(parts.ONE_YEAR), trust=parts.Trust.NOUN),
    words(
        r"(?:starting|beginning|from)(?: right)? (?:now(?: on)?|immediately)|(?:going|moving) forward",
        parts.Mark.FILLER,
    ),
    words(
        r"onwards?|thereafter|with no end(?: date)?|indefinitely|forever"
        r"|(?:until|till?) (?:further notice|(?:i )?(?:cancel|delet|stop)\w*(?: it| th\w+ reminder)?(?=\.?$))",
        parts.Mark.FILLER,
    ),
    rule(r"on(?=$|[,.]| to )", lambda m: (parts.Mark.FILLER,) if follows(m, f"from {A_DAY} ") else None),
    rule(r"after that(?=$|[,.]| to )", lambda m: (parts.Mark.FILLER,) if follows(m, rf"(?:{UNIT}s?|ly) ") else None),
    words(r"to(?= repeat| recur)"),
    words(r"to|-|~|through|thru", parts.Mark.TO),
    rule(r"and", lambda m: (parts.Mark.TO,) if follows(m, r"between (?:(?! and ).)*") else None),
    words(
        r"(?:until|till?|up (?:to|until))(?: and including)?|between now and|ending"
        r"|(?:and )?stop(?:ping)?(?: after)?(?= (?:at|on)\b)"
        rf"|stopping(?= {MONTH} \d| {A_DAY})",
        parts.Mark.UNTIL,
    ),
    rule(
        rf"(?:(?P<starts>start|begin)|end|finishe?|stop)s?"
        rf"(?= (?:on |next )?(?:today|{TOMORROW}|{WEEKDAY}|week|month|(?:{MONTH}|the) \d\w*)(?:$|[,.]))",
        lambda m: (
            (parts.Mark.FROM if m["starts"] else parts.Mark.UNTIL,) if follows(m, r", |\d ?(?:[ap]m)? ") else None
        ),
    ),
    words(rf"(?:do(?:n'?t| not)|never) skip(?= {_DAYS})|no {_DAYS} (?:off|excepted)", parts.Vague.TIME),
    # These lead to what is kept, where "but" alone leads to what is left out.
    words(rf"but (?:only|just)|but(?=(?: on)? {_DAYS}(?:(?:,|,? and| to) {_DAYS})* only)"),
    words(rf"but(?=(?: on| also)+ {_DAYS}| {_DAYS} (?:too|as well))", parts.Vague.TIME),  # and these may do either
    words(
        rf"except(?: for)?|excl(?:uding|\.)?|not including|but not|but|other than|apart from|(?:but )?skip(?:ping)?"
        rf"|with the exception of|unless it(?:'s| is)(?: an?)?"
        rf"|not(?= (?:on|in|this|next|today|weekends?|{TOMORROW}|{WEEKDAY}s?)\b)",
        parts.Mark.EXCEPT,
    ),
    rule(
        rf"(?:minus|without|no|never|bar(?:ring)?|besides|save(?: for)?|aside from|outside(?: of)?)"
        rf"(?= (?:on |the )?(?:weekends?|{WEEKDAY}(?:s|$|,| and| at | \d)|\d\d?(?::\d\d)? ?(?:[ap]m)? ?(?:to|-)))",
        lambda m: (parts.Mark.EXCEPT,) if follows(m, rf"(?:,|\d ?(?:[ap]m)?|{UNIT}s?|daily|hourly) ") else None,
    ),
    rule(
        rf"(?<!with )(?:minus|no|never)(?= (?:on )?(?:weekend|{WEEKDAY})s\W*$)",
        lambda m: (parts.Mark.EXCEPT,) if re.search("every ?(?:week)?day|daily", m.string) else None,
    ),
    rule(
        r"(?:excluded|excepted|off)(?=$|[,.)])",
        lambda m: (
            (parts.Mark.EXCEPTED,)
            if follows(m, r"(?:[,(] ?[a-z ]*|(?:\d|[ap]m) (?!day)[a-z]*)(?:day|weekend)s? ")
            else None
        ),
    ),
    rule(  # before a text: "daily at 8 weekends off take the pills"
        "excluded|excepted|(?<=weekends )off(?![ -](?:to|site|peak)\\b)",
        lambda m: (parts.Mark.EXCEPTED,) if follows(m, r"(?:every|daily) [^,]{1,18},? [a-z]+(?:day|end)s ") else None,
    ),
    rule(
        rf"with (?:(?P<day>{WEEKDAY})|weekend)s off(?=$|[,.])",
        lambda m: (parts.Mark.EXCEPT, parts.Weekdays((WEEKDAYS[m["day"]],) if m["day"] else parts.WEEKEND)),
    ),
    rule(rf"(?<=, )(?:an? )?(?P<n>{NUMBER}[ -](?:day|week)) course(?=\W*$)", _lasting),
    rule(rf"(?P<n>{NUMBER} (?:day|week|month)s) (?:straight|in a row)", _lasting),
    rule(  # with no plural and no repetition, it describes a noun: "for 6 month checkup"
        r"for (?!1 )\d+[ -](?:day|week|month|year)"
        r"(?= (?!(?:to|at|and|in|from|starting|straight|only|please|later)\b)[a-z])",
        lambda m: None if _REPEATS.search(m.string) else (),
    ),
    rule(
        rf"for (?!(?:\d|(?<=alarm for ))\d{{3}} ?h)(?:a total of )?(?P<n>(?>{LENGTH}))"
        r"(?: straight| in a row|(?: in)? total)?"
        rf"(?! (?:from (?:now|{_THIS_MOMENT}|today|{TOMORROW})(?! on)|later|{_BEFOREHAND}\b"
        r"|(?:past|after) (?:\d|the hour)))",
        _lasting,
    ),
    rule(  # after a deed, it is the deed's: "renew it for another year"
        rf"for (?:another|a further) (?P<n>{LENGTH})", lambda m: _lasting(m) if follows(m, BESIDE_A_TIME) else None
    ),
    rule(  # with no repetition, "for 2 weeks from today" is one day
        rf"for (?P<n>{LENGTH})(?= from (?:now|today|{TOMORROW}))",
        lambda m: _lasting(m) if _REPEATS.search(m.string, 0, m.start() or len(m.string)) else None,
    ),
    rule(
        rf"(?:for|over|during) (?:the |(?=next \d))(?:next|(?P<coming>coming)) "
        rf"(?:(?P<n>{LENGTH})|(?P<unit>{UNIT}{AND_A_PART}?))",
        _the_next,
    ),
    words(f"(?:until|till|through|thru) (?:the )?end of(?= {A_DAY})", parts.Mark.UNTIL),
    rule(
        rf"(?:(?:of|in) each )?of the next (?P<n>{NUMBER} (?:week|month)s)(?!'| of )",
        lambda m: _lasting(m) if follows(m, rf"\b(?:{ORDINAL}(?: day)?|last day|{WEEKDAY}s?) ") else None,
    ),
    rule(
        rf"(?:with)?in the next (?P<n>{NUMBER} (?:day|week|month)s)(?= to |,? remind )",
        lambda m: _lasting(m) if _REPEATS.search(m.string, 0, m.start()) and follows(m, f"{_CLOCK}|daily ") else None,
    ),
    rule(rf"for the first (?P<n>{NUMBER} {UNIT}s)", _first_stretch),
    rule(rf"(?<=[ap]m )(?:the )?next (?P<n>{NUMBER} (?:day|week|month)s)", _lasting),
    rule(
        rf"(?:(?:and )?stop(?:ping)? after |for |up to |at most |max |repeat |(?:for )?a total of |only )?"
        rf"(?P<times>twice|thrice|{NUMBER} ?(?:more )?(?:times|runs|occurrences))"
        rf"(?: in total| total| only| max)?",
        lambda m: (parts.Count(_times(m["times"])),),
    ),
    rule(rf"(?:up to|at most|max|no more than) {_TIMES} (?:(?:an?|per|each) day|daily)", _daily_limit),
    rule(
        rf"(?:for the next|(?<=[ap]m )for) (?P<n>{NUMBER})(?= weekends)",
        lambda m: (parts.Lasting(parts.ONE_WEEK * number(m["n"])),),
    ),
    rule(
        rf"every (?P<n>{NUMBER}) {PERIOD}s",
        lambda m: (parts.Interval(parts.ONE_DAY * number(m["n"])), PERIODS[m["period"]]),
    ),
    rule(
        rf"(?:for )?(?P<n>{NUMBER}) (?:sessions|doses|reminders|rounds) in (?:total|all)",
        lambda m: (parts.Count(number(m["n"])),),
    ),
    rule(
        rf"for (?P<n>{NUMBER}) (?:doses|reminders)(?! of)",
        lambda m: (parts.Count(number(m["n"])),) if follows(m, BESIDE_A_TIME) and _REPEATS.search(m.string) else None,
    ),
    rule(
        rf"(?:for (?:the )?|(?<=remind me )(?:on )?the )next (?P<n>{NUMBER})"
        rf"(?= (?:{WEEKDAY}|weekday|(?:{WEEKDAY} )?{PERIOD})s\b)",
        lambda m: (parts.Count(number(m["n"]), of_days=True),),
    ),
    rule(  # with no clock time beside it, the number may be one: "an alarm for 6 Mondays"
        rf"for (?P<n>{NUMBER})(?: more| consecutive)?(?= (?:{WEEKDAY}|weekday)s\b(?P<at> at \d)?)",
        lambda m: (parts.Count(number(m["n"]), of_days=True),) if m["at"] or follows(m, _CLOCK) else None,
    ),
    rule(rf"(?:for |(?=.* in a row))(?P<n>{NUMBER})(?: more| consecutive)? {PERIOD}s(?: in a row)?", _nights),
    rule(rf"{NUMBER} (?:{PERIOD}|week(?:end|day)|{WEEKDAY})s", _counted_plural),
    rule(
        rf"(?P<n>{NUMBER})(?= (?:new |sep[ae]rate )?(?:alarms|reminders)\b)",
        lambda m: (parts.Frequency(number(m["n"])),) if follows(m, r"^(?:\w+ ){0,3}") else None,
    ),
    rule(r"x ?(?P<n>\d{1,4})", lambda m: (parts.Count(int(m["n"])),), parts.Trust.NOUN),
    words(rf"just(?= on (?:week|{WEEKDAY}(?:s|(?:,|,? and| to| ?-) ?{WEEKDAY})))", parts.Mark.EVERY),
    words(r"sharp|on the dot|or so|(?<=hours )of the day", parts.Mark.FILLER),
    words(r"exactly|only|inclusive", parts.Mark.FILLER, trust=parts.Trust.NOUN),
    words(r"a second(?= alarm| reminder)"),
    rule(f"{LENGTH}(?! end)", lambda m: (parts.Lasting(length(m[0])),), parts.Trust.NUMBER),
]
