"""English clock times and parts of the day."""

import re
from dataclasses import replace

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Found, Parts, any_of, follows, rule, words
from sched_core.when.grammar.scan.english.words import (
    BESIDE_A_TIME,
    DIGIT_WORD,
    LENGTH,
    MONTH,
    NUMBER_WORD,
    TOMORROW,
    UNIT,
    WEEKDAY,
    number,
)

PERIODS = {
    name: period
    for names, period in {
        "morning morn": parts.Period.MORNING,
        "afternoon arvo": parts.Period.AFTERNOON,
        "evening": parts.Period.BEFORE_MIDNIGHT,
        "night nite": parts.Period.EVENING,
    }.items()
    for name in names.split()
}
PERIOD = rf"(?:(?:early|late|mid)[ -]?)?(?P<period>{any_of(PERIODS)})(?: ?time(?= alarm|\W*$))?"

_ROUGHLY = r"(?:around|about|approx(?:imately)?|exactly|precisely|roughly|like)"
_AT = rf"(?:at (?:{_ROUGHLY} )?|at(?=\d)|(?:at |(?<=me )|(?<=up ))sharp (?=\d)|@ ?|around |~ ?(?!\d+[分个小秒天点时]))"
_HOUR = rf"(?P<hour>\d\d?|{NUMBER_WORD})"
_MINUTE_WORD = rf"(?:oh?[ -]{DIGIT_WORD}|(?!{DIGIT_WORD}\b){NUMBER_WORD})"
_SPOKEN = rf"{_HOUR}(?:[ .-]?(?P<minute>(?<![\d-])[0-5]\d|{_MINUTE_WORD}))?"
_HALF = r"(?: ?[.:]? ?(?P<half>[ap])(?: ?\. ?m(?: ?\.)?| ?m))"
_SHORT_HALF = r"(?: ?\.? ?(?P<half>[ap])(?: ?\. ?m(?: ?\.)?| ?m|(?<=\d[ap])))"
_COLON = r"(?::|;(?=[0-5]\d)|: (?=\d\d ?[ap]m))"  # with its slips
_AFTER_A_DAY = "(?:(?<=day |ily )|(?<=tomorrow ))"
_OCLOCK = (
    r"(?:[ ,]?o['’ ]?clock| 0clock|(?<=\d) clock"  # with no o, it may be a verb: "at 4 clock out"
    r"(?=$|[,.]| (?:to|today|tomorrow|(?:of )?this|in the (?:mor|aft|eve)[a-z]+)\b))"
)
_NO_MORE_DIGITS = r"(?![.:/]\d|,\d\d\d| ?%|\+| hundred| thousand)"
_MINUTES_PAST = rf"(?P<past>half|(?:a )?quarter|three[ -]quarters|(?:\d\d?|{NUMBER_WORD})(?: min(?:ute)?s?)?)"
_MINUTES_TO = (
    rf"(?P<past>(?:a )?quarter|five|ten|twenty(?:[ -]five)?|(?<=at )2[05](?= to \d\b)"
    rf"|(?:\d\d?|{NUMBER_WORD}) min(?:ute)?s?)"
)
_NAMED_HOUR = rf"(?:(?P<named>noon|midday|midnight)|{_HOUR}{_OCLOCK}?{_HALF}?){_NO_MORE_DIGITS}"
_BEFORE_NIGHT = (
    rf"days?|weekend|christmas|halloween|eve|{MONTH}|{TOMORROW}|\d[a-z]+|(?:every|each)(?: [a-z]+)?"
    rf"|\b(?:{WEEKDAY}|at|for|the|this|late|[ap]m|and|set|me)"
)
# Before a name, "St" is a saint's: "at 5 visit St Mary".
_AFTER_A_STREET = (
    rf"\W*$|,| \d| (?:at|[oi]n|to|this|next|every|each|daily|weekly|to(?:day|night)|{TOMORROW}|{WEEKDAY}|{MONTH})\b"
)
_ITEM = re.compile(r"(?<![\d.:])(?<!at )([1-9])[.)、](?= ?[^\d\s])")
_HALVES: dict[str | None, parts.Half] = {"a": "am", "p": "pm"}

MIDNIGHT = parts.Clock(0, literal=True, midnight=True)


def _clock(found: Found) -> parts.Clock:
    fields = found.groupdict()
    if named := fields.get("named"):
        return MIDNIGHT if named == "midnight" else parts.NOON
    return parts.Clock(
        number(found["hour"]),
        number(fields.get("minute") or "0"),
        number(fields.get("second") or "0"),
        _HALVES.get(fields.get("half")),
        literal=found["hour"].startswith("0"),
        digital=re.search("[:;]", found[0]) is not None,
    )


def _plain(found: Found) -> Parts:
    return (_clock(found),)


def _clock_or_length(found: Found) -> Parts:
    clock = replace(_clock(found), digital=True)
    ahead = parts.Offset(parts.ONE_HOUR * clock.hour + parts.ONE_MINUTE * clock.minute)
    if clock.hour == 0:
        return (ahead,)
    return (clock if clock.literal or clock.hour >= 5 else parts.Either(((replace(clock, literal=True),), (ahead,))),)


def _minutes(text: str) -> int:
    return (
        30 if text == "half" else 45 if text.endswith("quarters") else 15 if text.endswith("quarter") else number(text)
    )


def _past(found: Found) -> Parts:
    return (replace(_clock(found), minute=_minutes(found["past"])),)


def _to(found: Found) -> Parts | None:
    moves_each = " before " in found[0] and re.match(r"(?: ?[ap]m)?(?:,| and) \d", found.string[found.end() :])
    if moves_each or follows(found, "from |between |in |every "):
        return None
    return (replace(_clock(found), minute=-_minutes(found["past"])),)


def _to_or_range(found: Found) -> Parts:
    """At 10 to 5 is 4:50, or the hours from 10."""
    first, last = parts.Clock(int(found["past"])), _clock(found)
    return (parts.Either(((replace(last, minute=-first.hour),), (first, parts.Mark.TO, last))),)


def _item_number(found: Found) -> Parts | None:
    """It is one of a numbered list, which counts up from 1."""
    numbers = "".join(_ITEM.findall(found.string))
    is_listed = _ITEM.match(found.string, found.start()) and "123456789"[: max(int(found[0][0]), 2)] in numbers
    return () if is_listed else None


def _half_of_the_day(found: Found) -> Parts | None:
    """After a short name of a day it must end the request, since PM may start a name: "Fri PM sync"."""
    is_closed = re.match(r"\W*$| to ", found.string[found.end() :]) and follows(found, rf"\b(?:{TOMORROW}|{WEEKDAY}) ")
    if not (found["led"] or is_closed or follows(found, "(?:day|every|tomorrow) ")):
        return None
    return (parts.Period.MORNING if found["half"] == "a" else parts.Period.AFTERNOON,)


def _end_of_a_name(found: Found) -> Parts | None:
    """As in "quiz night", and in "parents evening on Friday at 5pm", whose hour needs no part of the day."""
    is_spare = re.match(rf" (?:on )?(?:{WEEKDAY}|{MONTH} \d|\d+\w* {MONTH})\b.*\d ?[ap]m", found.string[found.end() :])
    return () if (found[0] == "night" or is_spare) and not follows(found, rf"(?:{_BEFORE_NIGHT}) ") else None


def _minute_list(found: Found) -> Parts:
    return (parts.Minutes(tuple(map(int, re.findall(r"\d+", found[0])))),)


# Elsewhere 7h45 is a length, so these come before the rules for lengths.
LIKE_LENGTHS = [
    rule(r"(?<=alarm )(?:for )?(?P<hour>\d\d?)h(?P<minute>[0-5]\d)(?! from| later)", _clock_or_length),
    rule(rf"{_AFTER_A_DAY}(?P<hour>[01]\d|2[0-3]|[5-9])h(?P<minute>[0-5]\d)", _plain),
    rule(rf"{_AFTER_A_DAY}(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d) ?h(?:rs|ours(?=$| to ))?", _plain),
]

RULES = [
    # In "another one for 11" it is no hour, so it gives no part.
    rule(r"one(?= for | at (?!night))", lambda m: None if follows(m, r"(?:for|to|until|from|by|me) ") else ()),
    words(rf"at (?:\d\d?|{NUMBER_WORD}) (?:hour|minute)s?", parts.Vague.TIME),
    words(rf"at {NUMBER_WORD} (?:hundred|thousand)[a-z ]{{0,30}} hours", parts.Vague.TIME),
    words(rf"at {NUMBER_WORD} hundred(?=\W*$| (?:to|on|every|tom|tod))", parts.Vague.TIME),
    rule(rf"{_AT}?{_HOUR} hundred(?:(?: and)? (?P<minute>{NUMBER_WORD}))?{_HALF}", _plain),  # dictated: 8:00, 5:30
    words(rf"(?:at )?{NUMBER_WORD} (?:hundred|thousand)(?: and| hundred| {NUMBER_WORD})*{_HALF}", parts.Vague.TIME),
    words(r"at \d 1[0-2](?= (?:and )?\d\d?\b(?![ :.]\d\d))", parts.Vague.TIME),  # 8:12, or a list of hours
    rule(r"[1-9][.)、](?!\d)", _item_number),
    words(
        r"1:1s?|1[ -]on[ -]1s?|one[ -]on[ -]ones?|one[ -]by[ -]one|24/7|7-eleven"
        rf"|each one(?! {UNIT}\b)"
        rf"|at \d{{1,4}} [a-z]{{3,20}} (?:street|road|avenue|boulevard|lane|(?:st|rd|ave|blvd)(?={_AFTER_A_STREET}))"
    ),
    rule(
        rf"{_AT}?(?P<hour>\d\d?){_COLON}(?P<minute>\d\d)(?::(?P<second>\d\d))?"
        rf"{_OCLOCK}?(?:{_SHORT_HALF}| ?h(?:rs)?)?",
        _plain,
    ),
    rule(rf"at (?P<hour>\d\d?)\.(?P<minute>[0-5]\d) ?(?:hrs|{_OCLOCK})", _plain),
    # With a dash it may be a range of amounts, unless it has its half of the day or stands where the time does.
    rule(rf"(?:at |(?![^-]*-(?:1|2[0-4])))(?P<hour>\d\d?)-(?P<minute>00|1[3-9]|[2-5]\d){_HALF}", _plain),
    rule(
        r"at (?P<hour>\d\d?)-(?P<minute>25|[345][05])(?=\W*$| to | remind )",
        lambda m: _plain(m) if follows(m, f"{BESIDE_A_TIME}|(?:alarm|up|tomorrow) ") else None,
    ),
    rule(rf"{_AT}?{_SPOKEN}(?:{_OCLOCK}|-?ish)?{_HALF}", _plain),
    rule(rf"{_AT}?(?P<hour>\d\d?)(?P<minute>[0-5]\d){_HALF}", _plain),
    rule(rf"{_AT}?{_HOUR}{_OCLOCK}", _plain),
    rule(
        rf"{_AT}?{_HOUR}(?::(?P<minute>\d\d))? ?a\.?m\.? ?(?:and|&|/) ?p\.?m\.?",
        lambda m: tuple(replace(_clock(m), half=half) for half in _HALVES.values()),
    ),
    rule(
        rf"{_AT}(?P<hour>[0-2]\d|\d(?=(?:\d\d)?h))h?(?P<minute>[0-5]\d)(?: ?h(?:ours|rs)?)?", _plain, parts.Trust.NOUN
    ),
    rule(r"for (?P<hour>[01]\d|2[0-3]|(?<=alarm for )\d)(?P<minute>[0-5]\d) ?h(?:ours|rs)?", _plain),
    rule(rf"{_AT}{_SPOKEN}{_SHORT_HALF}?(?:-?ish|h)?{_NO_MORE_DIGITS}", _plain, parts.Trust.NOUN),
    rule(rf"(?<=remind me )about {_HOUR}(?= (?:today|tonight|{TOMORROW}|every)\b(?!'))", _plain, parts.Trust.NOUN),
    rule(rf"{_SPOKEN}{_SHORT_HALF}?(?:-?ish)?{_NO_MORE_DIGITS}", _plain, parts.Trust.NUMBER),
    rule(rf"{_AT}(?P<hour>[1-9])(?P<minute>[0-5]\d)(?=$|[,.]| (?:to|on|in|every|this|tom|ton|tod))", _plain),
    rule(
        r"(?P<hour>(?:(?<=for |and )|(?<=to |il )|(?<=remind me )|(?<=me up ))[1-9]|[01]\d|2[0-3])"
        r"h?(?P<minute>[0-5]\d)",
        _plain,
        parts.Trust.NUMBER,
    ),
    rule(rf"{_AT}?{_MINUTES_PAST}[ -](?:past|after)[ -]{_NAMED_HOUR}", _past),
    rule(rf"(?:{_AT}|(?<=for ))(?P<past>half) (?!{LENGTH}){_NAMED_HOUR}", _past),
    rule(rf"(?:{_AT}|for (?=\d\d? min\w* to (?:\d|noon|mid)))?{_MINUTES_TO} (?:to|till?|before|of) {_NAMED_HOUR}", _to),
    rule(r"at (?P<past>5|10) to (?P<hour>1[0-2]|[1-9])(?=\W*$| (?:to|on|today|tomorrow)\b)", _to_or_range),
    words("(?<=morning )noon(?= and )", parts.Period.NOON),  # a list with no commas
    words(rf"{_AT}?(?:(?:12(?::00)?|twelve){_OCLOCK}? ?|high )?(?:noon(?:-?ish)?|mid[ -]?day)", parts.NOON),
    words(rf"{_AT}?(?:(?:12(?::00)?|twelve){_OCLOCK}? ?)?mid[ -]?night(?: (?:at )?12(?=\W*$| to | for ))?", MIDNIGHT),
    words(
        r"(?:at )?\d{1,4}:\d{1,4}(?::\d{1,4})?(?: ?[ap]m|[a-z]+)?|at \d{3,4}|\d{3,4} ?[ap]m",
        parts.Vague.TIME,
        trust=parts.Trust.NOUN,
    ),
    # Minutes of each hour
    words(
        r"on the hour|(?:at )?the (?:top|start|beginning) of(?: the hour|(?= (?:every|each) hour))", parts.Minutes((0,))
    ),
    words(r"(?:at )?the (?:top|start|beginning) of the next hour|at the next full hour", parts.past_the_hour(0)),
    words(r"on the half[ -]hour|(?:at )?the bottom of the hour", parts.Minutes((30,))),
    words(
        r"(?:every hour(?: on the hour)?|on the hour) and (?:every |(?:on )?the )?half[ -]hour",
        parts.Interval(parts.ONE_HOUR),
        parts.Minutes((0, 30)),
    ),
    rule(
        rf"(?:at )?{_MINUTES_PAST} (?:past|after(?= (?:the|every|each) hour))(?: the hour)?",
        lambda m: (parts.Minutes((_minutes(m["past"]),)),),
    ),
    rule(r"(?:at )?(?:xx:|(?<= ):|minute )\d\d?(?:(?:,|,? and) :?\d\d?){0,11}", _minute_list),
    # Parts of the day
    rule(rf"(?:(?:early |late )?in the|at) {PERIOD}", lambda m: (PERIODS[m["period"]],)),
    rule(  # after other words, "in" may end a verb: "check in morning"
        rf"in {PERIOD}(?=\W*$| (?:at )?\d| to )",
        lambda m: (PERIODS[m["period"]],) if follows(m, f"{BESIDE_A_TIME}|me up ") else None,
    ),
    rule(r"(?<=[a-z] )(?:morning|afternoon|evening|night)", _end_of_a_name),
    words(r"^(?:morning|afternoon|evening)(?=!|,? (?:can|[cw]ould) you)"),  # a greeting
    rule(PERIOD, lambda m: (PERIODS[m["period"]],), parts.Trust.NOUN),
    rule(r"(?P<led>in the )?(?P<half>[ap])\.?m\.?(?! i\b)", _half_of_the_day),
    words(r"(?:on )?the (?:night|evening) before", parts.Shift(parts.ONE_DAY, -1), parts.Period.EVENING),
    words(r"(?:on )?the morning of", parts.Period.MORNING),
    words(r"(?:(?<=day )|(?<=tomorrow ))eve", parts.Period.EVENING),
    words(r"(?:at |around )?lunch ?time", parts.Period.NOON, trust=parts.Trust.NOUN),
    words(r"good (?:morning|afternoon|evening|night)"),
]
