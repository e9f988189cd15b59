"""From clock times as people say them to seconds after the start of a day. 01:00 "tonight" is 25 hours."""

from contextlib import suppress
from dataclasses import replace

from sched_core.model.duration import DAY, HOUR, MINUTE
from sched_core.when.grammar.parts import (
    CLOSE_OF_BUSINESS,
    NOON,
    ONE_WEEK,
    Clock,
    DatePart,
    Interval,
    Mark,
    Period,
    Token,
    Weekdays,
)
from sched_core.when.reading import Reason, Refusal

DEFAULT_SECOND = 9 * HOUR
EARLIEST_RISE = 4  # an alarm for 2 is likelier to end a nap than a night
MORNING_FROM = 7  # with no am or pm, an earlier hour may as well be in the afternoon
_LATE_EVENING = 19 * HOUR  # after this, 12 is midnight
_USUAL_HOURS = {Period.MORNING: 9, Period.NOON: 12, Period.AFTERNOON: 15, Period.DUSK: 18}
_USUAL_HOURS |= dict.fromkeys((Period.EVENING, Period.BEFORE_MIDNIGHT), 20)
_AROUND = {hour: period.hours for period, hour in _USUAL_HOURS.items()} | {CLOSE_OF_BUSINESS.hour: range(17, 18)}
# The hours that each part of the day can mean, counted on past midnight.
_HOURS = {
    Period.SMALL_HOURS: range(8),
    Period.MORNING: range(1, 13),
    Period.NOON: range(10, 15),
    Period.AFTERNOON: range(12, 24),  # 下午 is also plain "pm"
    Period.DUSK: range(16, 22),
    Period.EVENING: range(17, 29),
    Period.BEFORE_MIDNIGHT: range(15, 25),
}


def bind_periods(tokens: list[Token]) -> list[Token]:
    """Fold each part of the day into its clock time, or let it stand for its usual one."""
    tokens = _paired(tokens)
    kinds = [type(token.part) for token in tokens if isinstance(token.part, Clock | Period)]
    directions = (1, -1) if kinds[:1] == [Period] else (-1, 1)
    bound = dict(enumerate(tokens))
    for index, token in enumerate(tokens):
        if not isinstance(period := token.part, Period):
            continue
        steps = (1, -1) if _leads_a_clock(token, tokens[index + 1 : index + 2]) else directions
        near = [at for step in steps if (at := _neighbour(tokens, index, step, period)) is not None]
        clocks = [(at, clock) for at in near if isinstance(clock := bound[at].part, Clock)]
        if free := [(at, clock) for at, clock in clocks if clock.period in (None, period)]:
            at, clock = free[0]
            between = tokens[index + 1 : at]
            if any(isinstance(other.part, Period) and other.part is not period for other in between):
                bound[index] = replace(token, part=_shared(clock, period, token, between))
                continue
            bound[at] = replace(bound[at], part=replace(clock, period=period))
            if token.listed and at > index:
                bound[at] = replace(bound[at], listed=True)
            del bound[index]
        elif index and period is tokens[0].part and not any(other.listed for other in tokens):
            del bound[index]  # it is said twice in "first thing tomorrow morning"
        else:
            bound[index] = replace(token, part=_usual_clock(period))
    return list(bound.values())


def _shared(clock: Clock, period: Period, token: Token, between: list[Token]) -> Clock:
    """Its time, if the clock is another's: 早晚8点 is two times, but 早上和下午4点 is not at 04:00."""
    shared = replace(clock, period=period)
    is_one = not any(other.listed or other.start == token.start for other in between)  # 每晚凌晨2点
    meets_afternoon = period is not Period.AFTERNOON and any(other.part is Period.AFTERNOON for other in between)
    is_dawn = clock.hour == EARLIEST_RISE and not meets_afternoon
    holds = _is_likely(shared) or is_dawn or (is_one and period is not Period.MORNING)
    return shared if holds else _usual_clock(period)


def _paired(tokens: list[Token]) -> list[Token]:
    """In "morning and evening at 7 and 9" each part of the day has its own clock time, in order."""
    periods = {at: token.part for at, token in enumerate(tokens) if isinstance(token.part, Period)}
    clocks = {at: token.part for at, token in enumerate(tokens) if isinstance(token.part, Clock)}
    listed: list[Period] = []
    end = min(periods, default=0)
    while end in periods and (not listed or periods[end].value > listed[-1].value):
        listed.append(periods.pop(end))
        end += 1
    if len(clocks) < 2 or len(listed) != len(clocks):
        return tokens
    pairs = {at: replace(clocks[at], period=period) for at, period in zip(clocks, listed, strict=True)}
    # They may be said again beside their times: 早晚各一次，早上8点，晚上9点.
    is_a_heading = end not in clocks or tokens[end].listed
    are_theirs = all(is_a_heading and any(again.hours == each.hours for each in listed) for again in periods.values())
    is_a_list = all(at in clocks or at in periods for at in range(min(clocks), max(clocks)))
    if not (are_theirs and is_a_list and all(map(_is_likely, pairs.values()))):
        return tokens
    paired = (replace(token, part=pairs.get(at, token.part)) for at, token in enumerate(tokens))
    return [token for token in paired if not isinstance(token.part, Period)]


def _is_likely(clock: Clock) -> bool:
    """Whether it lies within its part of the day. Few mean the small hours by "morning", but a night ends at 12."""
    with suppress(Refusal):
        hour = readings(clock)[0] // HOUR
        is_too_early = clock.period is Period.MORNING and hour <= EARLIEST_RISE
        return clock.period is not None and (hour in clock.period.hours or hour == 24) and not is_too_early
    return False


def _usual_clock(period: Period) -> Clock:
    if period not in _USUAL_HOURS:
        raise Refusal(Reason.UNREAD)
    return Clock(_USUAL_HOURS[period], literal=True, assumed=period is not Period.NOON)


def edge_of(part_of_day: Clock, *, closing: bool) -> Clock:
    """The first or last second of the part of the day that this clock stands for."""
    hours = _AROUND[part_of_day.hour]
    return Clock(hours[-1], 59, 59, literal=True) if closing else Clock(hours[0], literal=True)


def is_within(second: int, part_of_day: Clock) -> bool:
    """Whether the time is in the part of the day that this clock stands for."""
    hour = second // HOUR
    return part_of_day.assumed and hour >= EARLIEST_RISE and second != 12 * HOUR and hour in _AROUND[part_of_day.hour]


def _leads_a_clock(period: Token, following: list[Token]) -> bool:
    """As 下午 does in 9点和下午3点, though the first time has no such word."""
    return any(
        isinstance(token.part, Clock) and not token.listed and (period.listed or period.end == token.start)
        for token in following
    )


def _neighbour(tokens: list[Token], index: int, step: int, period: Period) -> int | None:
    """Where the nearest clock time on one side stands, if nothing parts the two."""
    for at in range(index + step, min(max(index + 6 * step, -1), len(tokens)), step):
        part = tokens[at].part
        if isinstance(part, Clock):
            later, is_beside = tokens[max(at, index)], abs(at - index) == 1
            goes_on = later.listed and any(isinstance(t.part, Period) for t in tokens[max(at, index) + 1 :])
            apart = (period is Period.NOON and (later.listed or not is_beside)) or (part == NOON and goes_on)
            apart |= later.added and (is_beside or (at < index and _misses(part, period)))
            return None if apart or _is_another_items(tokens, at, index) else at
        if at == index + 1 and _starts_another_item(tokens, at):
            break
        if isinstance(part, Mark) and part is not Mark.EVERY and not _joins_its_days(tokens, at, index):
            break
    return None


def _misses(clock: Clock, period: Period) -> bool:
    """As it does in "at 3pm daily and in the evening", which is two times."""
    hour = clock.hour % 12 + (12 if clock.half == "pm" else 0)
    return clock.half is not None and hour not in period.hours and hour + 24 not in _HOURS[period]


def _joins_its_days(tokens: list[Token], mark: int, period: int) -> bool:
    """As "to" does in "every evening, Monday to Friday at 7" and "at 7 Monday to Friday evenings"."""
    ends = tokens[mark - 1 : mark + 2 : 2]
    if tokens[mark].part is not Mark.TO or not all(isinstance(token.part, Weekdays) for token in ends):
        return False
    if mark > period:
        return not any(isinstance(token.part, Weekdays) for token in tokens[:period])
    return not any(token.listed for token in tokens[mark - 1 : period + 1])


def _is_another_items(tokens: list[Token], clock: int, period: int) -> bool:
    """As 10 is in "Saturday at 10 and Monday evening". In "at 7 on Monday and Friday evenings", the days share it."""
    between, following = tokens[clock + 1 : period], tokens[period + 1 : period + 2]
    has_its_day = any(isinstance(token.part, DatePart) for token in tokens[:clock])
    has_its_clock = any(isinstance(token.part, Clock) and not token.listed for token in following)
    is_parted = any(token.listed for token in between) and any(isinstance(token.part, DatePart) for token in between)
    return is_parted and (has_its_day or has_its_clock)


def _starts_another_item(tokens: list[Token], at: int) -> bool:
    """As the day does in "every evening and on Fridays at 5pm". After a mere comma it may be that evening's own."""
    period, first = tokens[at - 1 : at + 1]
    named = (token.part for token in tokens[at:] if token.part not in (Mark.EVERY, Interval(ONE_WEEK)))
    if not (first.listed and isinstance(next(named, None), DatePart)):
        return False
    if any(isinstance(token.part, DatePart) for token in tokens[:at]):  # "Monday evening and Friday evening at 7"
        return all(token.part is not period.part for token in tokens[at:])
    return first.added


def readings(clock: Clock) -> list[int]:
    """The one time that this is, or the morning and the afternoon one if it does not say."""
    hour = clock.hour
    if hour > 24 or abs(clock.minute) > 59 or clock.second > 59:
        raise Refusal(Reason.IMPOSSIBLE)
    if clock.half:
        if (hour > 12 and (clock.half == "am" or not (clock.minute or clock.digital))) or (
            hour in (0, 24) and clock.half == "pm"
        ):
            raise Refusal(Reason.IMPOSSIBLE)
        hours = [hour % 12 + (12 if clock.half == "pm" else 0)]
    elif hour > 12 or hour == 0 or (clock.literal and not clock.period):
        hours = [hour]
    else:
        hours = [hour % 12, hour % 12 + 12] if hour < 12 or clock.period else [12]
    if clock.period:
        # An hour that is certain may lie just outside its part of the day: "4pm tonight", 早上0点.
        slack = bool(clock.half) if clock.period is Period.EVENING else clock.period is Period.MORNING and hour == 0
        span = _HOURS[clock.period]
        hours = [h for h in (*hours, hours[0] + 24) if span.start - slack <= h < span.stop + slack][:1]
        if not hours:
            raise Refusal(Reason.TWO_READINGS)
    elif hour == 24 and clock.minute > 0:
        raise Refusal(Reason.IMPOSSIBLE)
    return [h * HOUR + clock.minute * MINUTE + clock.second for h in hours]


def is_bare_twelve(clock: Clock) -> bool:
    return clock.hour == 12 and not (clock.half or clock.period or clock.literal or clock.digital)


def settle(clocks: list[Clock], *, waking: bool, chinese: bool = False, daily: bool = False) -> list[int]:
    """One time for each clock. Those that lack am or pm fall in order with their neighbours."""
    options = [readings(clock) for clock in clocks]
    twenty_four = any(
        not c.half and not c.period and not c.midnight and (c.hour > 12 or c.hour == 0) and not c.assumed
        for c in clocks
    )
    times: list[int] = []
    later = _next_in_order(options[1:], options[0][0]) if options else None  # only the first clock looks ahead
    for clock, choices in zip(clocks, options, strict=True):
        is_late = bool(times) and times[-1] >= _LATE_EVENING
        follows_evening = is_late and clocks[0].period is not None
        if is_bare_twelve(clock) and is_late and not twenty_four:
            times.append(choices[0] + 12 * HOUR)  # 晚上8点到12点
        elif is_bare_twelve(clock) and not (times or chinese) and later and later < MORNING_FROM * HOUR:
            times.append(choices[0] - 12 * HOUR)  # "12 to 4am"
        elif follows_evening and (clock.period is Period.SMALL_HOURS or clock.hour == 0) and choices[0] < DAY:
            times.append(choices[0] + DAY)  # 晚上11点和凌晨3点
        elif len(choices) == 1 or (twenty_four and not (times and choices[0] < times[-1] < choices[1])):
            times.append(choices[0])
        elif times:
            times.append(next((time for time in choices if time > times[-1]), choices[0] + DAY))
        elif later is not None and not (chinese and MORNING_FROM * HOUR <= choices[0] < later):
            # A later "pm" reaches back to this hour, but a later 晚上 does not.
            times.append(max((time for time in choices if time < later), default=choices[1]))
        elif (
            (waking and clock.hour >= EARLIEST_RISE)
            or clock.hour >= MORNING_FROM
            or (clock.digital and (clock.hour == 6 or (chinese and daily)))
            or (clock.hour == 6 and len(clocks) > 1)
        ):
            times.append(choices[0])
        else:
            raise Refusal(Reason.WHICH_HALF)
    return times


def _next_in_order(options: list[list[int]], after: int) -> int | None:
    """The first of these times, if each is as late as it can be between `after` and the first that is certain."""
    if not options or len(options[0]) == 1:
        return options[0][0] if options else None
    later = _next_in_order(options[1:], after)
    return None if later is None else max((time for time in options[0] if after < time < later), default=later)


def clock_at(second: int) -> Clock:
    """The clock time that reads as this again, if it is no later than the small hours of the next day."""
    is_that_night = second >= DAY and second // HOUR in _HOURS[Period.EVENING]
    period = Period.EVENING if is_that_night else None
    return Clock(second % DAY // HOUR, second % HOUR // MINUTE, period=period, literal=True)


def exact_clock(second: int) -> Clock:
    """To the second, within one day."""
    return Clock(second // HOUR, second % HOUR // MINUTE, second % MINUTE, literal=True)
