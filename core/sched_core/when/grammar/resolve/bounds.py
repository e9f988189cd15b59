"""Which parts start a repetition, end it or are left out of it, and which name the runs themselves."""

from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest
from types import UnionType

from sched_core.when.grammar import parts
from sched_core.when.grammar.parts import Minutes, MonthDays, Months, Part, Weekdays
from sched_core.when.grammar.resolve.plan import Clause, Plan
from sched_core.when.reading import Reason, Refusal

_WEEKEND = Weekdays(parts.WEEKEND)
_LONGEST_LINK = len(", and ")  # a longer gap between two tokens holds other words


def take_bounds(tokens: list[parts.Token], plan: Plan, habits: set[int]) -> list[parts.Token]:
    """Fill the plan's other clauses, and return the tokens that name the runs themselves. `habits` are plurals."""
    main: list[parts.Token] = []
    loose = 0  # how many of the newest in `main` a later mark may still claim
    bound: Clause | None = None
    for at, (token, following) in enumerate(zip_longest(tokens, tokens[1:])):
        part = token.part
        runs_on = at > 0 and tokens[at - 1].end >= token.start  # with not even a space before it
        is_another_day = isinstance(part, MonthDays) and bound and bound.has(MonthDays | Weekdays | parts.Day)
        if (
            bound
            and (bound is plan.excluded or isinstance(part, Weekdays) or is_another_day)
            and token.start > tokens[at - 1].end + _LONGEST_LINK
        ):
            bound = bound if token.listed else None  # the task came between: "except at weekends, remind me on Fridays"
        is_shift = parts.shifts_days(part)
        if bound is not None and (is_shift or part == _WEEKEND) and (runs_on or not bound):
            bound.parts.append(part)  # "starting a week from Friday", "until next weekend"
        elif is_shift and following and following.part in (parts.Mark.ONWARDS, parts.Mark.ENDS):
            (plan.until if following.part is parts.Mark.ENDS else plan.start).parts.append(part)  # 中秋前一天开始
        elif part in parts.OPENS_A_BOUND:
            bound = {parts.Mark.FROM: plan.start, parts.Mark.UNTIL: plan.until}.get(part, plan.excluded)
            if bound and bound is not plan.excluded:
                raise Refusal(Reason.TWO_READINGS)
        elif part in (parts.Mark.TO, parts.Mark.ONWARDS):
            if part is parts.Mark.TO and runs_on and bound is None and _is_a_yearly_or_monthly_range(tokens, at):
                raise Refusal(Reason.INEXPRESSIBLE)
            if bound is not plan.start:
                free = min(loose, len(main) - _own_days(main, plan)) if part is parts.Mark.TO else loose
                if part is parts.Mark.ONWARDS and _own_days(main, plan) == len(main) > 1 and plan.whole.has(parts.Mark):
                    free = min(loose, 1)  # in 每周一10点开始, Monday is no first day
                plan.start.parts += _claim(
                    main, free, parts.Clock | parts.DatePart | parts.Offset, lone_clock=part is parts.Mark.ONWARDS
                )
            bound, loose = plan.until if part is parts.Mark.TO else None, 0
        elif part is parts.Mark.ENDS:
            if not plan.until.has(parts.DatePart | parts.Clock | parts.Offset):
                free = min(loose, len(main) - _own_days(main, plan))
                plan.until.parts += _claim(main, free, parts.Clock | parts.DatePart, lone_clock=True)
            bound, loose = None, 0
        elif part is parts.Mark.EXCEPTED:
            if bound is not plan.excluded:
                plan.excluded.parts += _exception(main, loose, plan)
            bound, loose = None, 0
        elif isinstance(part, parts.Interval | parts.Frequency | parts.Limit) or part is parts.Mark.EVERY:
            run = Clause([earlier.part for earlier in main[len(main) - loose :]])
            is_ahead = any(offset != parts.THIS_TIME for offset in run.all(parts.Offset))
            first_run = is_ahead or (run.has(parts.Day) and run.has(parts.Clock | parts.Offset))
            if isinstance(part, parts.Interval) and first_run and not plan.start:
                is_open = not token.listed and not any(_is_an_end(later.part) for later in tokens[at:])
                if part.length.seconds and is_open and any(clock.assumed for clock in run.all(parts.Clock)):
                    raise Refusal(Reason.NO_CLOCKS)  # 今天下午每半小时 is to end when the afternoon does
                plan.start.parts += [main.pop().part for _ in range(loose)]  # "tomorrow at 9, then daily"
                is_soon = any(offset.length.seconds for offset in run.all(parts.Offset))
                plan.starts_with_a_run = is_soon or len(run.all(parts.Clock)) == 1
            plan.whole.parts.append(part)
            bound, loose = None, 0
        elif bound is not None and _belongs(token, following, bound, plan, is_habit=token.start in habits):
            bound.parts.append(part)
        else:
            timed = any(isinstance(earlier.part, parts.Clock) for earlier in main)
            if bound is plan.excluded and timed and isinstance(part, parts.Clock):
                raise Refusal(Reason.INEXPRESSIBLE)  # "at 9, except Sunday at 11"
            # "From tomorrow 9am to 5pm" is one day; "starting tomorrow from 9am to 5pm" is each day from then on.
            is_its_hours = bound is plan.start and isinstance(part, parts.Hours) and not token.listed
            if is_its_hours and len(plan.whole.all(parts.Interval)) < 2:
                main += [replace(token, part=day) for day in plan.start.take(parts.Day)]
            main.append(token)
            bound, loose = None, loose + 1
    return main


def settle_bounds(tokens: list[parts.Token], plan: Plan) -> None:
    """Refuse an end that names no day, and give a weekend in a bound its one day."""
    ends = any(isinstance(a.part, parts.DatePart) and b.part is parts.Mark.ENDS for a, b in pairwise(tokens))
    ends = ends or any(token.part in (parts.Mark.TO, parts.Mark.UNTIL) for token in tokens)
    if ends and plan.until.parts in ([], [_WEEKEND]):
        raise Refusal(Reason.UNREAD)  # "until the weekend"
    # A weekend starts on its Saturday and ends on its Sunday.
    for bound, day in zip((plan.start, plan.until), parts.WEEKEND, strict=True):
        bound.parts = [Weekdays((day,)) if part == _WEEKEND else part for part in bound.parts]


def _is_an_end(part: Part) -> bool:
    return isinstance(part, parts.Lasting | parts.Count) or part in (parts.Mark.TO, parts.Mark.UNTIL, parts.Mark.ENDS)


def _is_a_yearly_or_monthly_range(tokens: list[parts.Token], at: int) -> bool:
    """Whether the mark there joins two days of every month or year, as in 每月25号到月底每天, and names no end."""
    earlier, later = (Clause([token.part for token in side]) for side in (tokens[:at], tokens[at:]))
    is_coarse = any(interval.length.months for interval in earlier.all(parts.Interval))
    return is_coarse and isinstance(earlier.parts[-1], MonthDays) and later.has(parts.Interval)


def _own_days(main: list[parts.Token], plan: Plan) -> int:
    """How many tokens it takes to name the repetition's days, which start no range: "every Friday | through May"."""
    first = next((index for index, token in enumerate(main) if isinstance(token.part, parts.DatePart)), None)
    if first is None:
        return 0
    every = parts.Mark.EVERY in plan.whole.parts
    longest = max((interval.length.rough_seconds for interval in plan.whole.all(parts.Interval)), default=0)
    match main[first].part:
        case Weekdays(values) if every or longest >= parts.ONE_WEEK.rough_seconds or len(values) > 1:
            kind: type | UnionType = Weekdays | parts.Clock
        case parts.Nth() | MonthDays() if every or longest >= parts.ONE_MONTH.rough_seconds:
            kind = parts.Nth | MonthDays | parts.Clock
        case parts.CalendarDay() if every or longest >= parts.ONE_WEEK.rough_seconds:
            kind = parts.CalendarDay | parts.Clock
        case Months() if every or longest >= parts.ONE_YEAR.rough_seconds:
            return first + 2
        case _:
            return 0
    return first + len(list(takewhile(lambda token: isinstance(token.part, kind), main[first:])))


def _exception(main: list[parts.Token], loose: int, plan: Plan) -> list[Part]:
    """Take back the days that 除外 follows. In 周一到周五，周三除外 they do not reach back to the set."""
    first = main[-loose].part if loose > 1 else None
    is_its_own = parts.Mark.EVERY in plan.whole.parts and loose == len(main)  # 每周一，周末除外
    spared = isinstance(first, Weekdays) and (is_its_own or len(first.values) > len(parts.WEEKEND))
    if not (days := _claim(main, loose - spared, parts.DatePart, lone_clock=False)):
        raise Refusal(Reason.INEXPRESSIBLE)
    return days


def _claim(main: list[parts.Token], loose: int, kind: type | UnionType, *, lone_clock: bool) -> list[Part]:
    """Take back the date or time that stands just before a mark. Dates run from large to small."""
    claimed: list[Part] = []
    while len(claimed) < loose and main and isinstance(main[-1].part, kind):
        dated = min(loose, len(main)) > 1 and not claimed and isinstance(main[-2].part, parts.DatePart)
        if isinstance(main[-1].part, parts.Clock) and (claimed or not (lone_clock or dated)):
            break
        claimed.insert(0, main.pop().part)
    return claimed


def _belongs(token: parts.Token, following: parts.Token | None, bound: Clause, plan: Plan, *, is_habit: bool) -> bool:
    if bound is plan.excluded:
        is_the_rule = isinstance(token.part, Weekdays) and token.part.values == parts.WORKING_WEEK  # 除了周三，工作日
        return not bound or (isinstance(token.part, Weekdays | MonthDays | Months) and not is_the_rule)
    another_clock = following and following.listed and isinstance(following.part, parts.Clock)
    if bound and another_clock and isinstance(token.part, parts.Clock):
        return False  # "starting tomorrow at 8am and 8pm"
    is_many = isinstance(token.part, Weekdays) and (len(token.part.values) > 1 or (is_habit and bool(bound)))
    if is_many or (isinstance(token.part, Weekdays) and bound.has(Weekdays)):
        return False
    return not isinstance(token.part, parts.Hours | Minutes) and not (
        isinstance(token.part, parts.Clock) and bound.has(parts.Clock)
    )
