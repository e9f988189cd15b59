"""Skipping the runs that an order names: the next one, those of some days, or those at some hours."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import product
from zoneinfo import ZoneInfo

from sched_core.chat import wording
from sched_core.chat.order import Order
from sched_core.chat.scene import OCCURRENCES, Scene
from sched_core.chat.times import TimeWords
from sched_core.model.errors import BadInput
from sched_core.model.language import language_of, later, say
from sched_core.model.records import TaskRecord
from sched_core.operations.detours import NothingToDo
from sched_core.when.reading import Reason, Refusal

NOT_YET = later("That change cannot wait for a later day. Make it when the day comes, or skip the days by name.")
TOO_LONG = later("That is too long to skip; pause it until a day instead.")
_MOST_DAYS = 31
_MOST_RUNS = 100


def skip(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    about = TimeWords(order.about)
    if about.is_a_range and about.has_hours:  # "Friday evening to Monday morning" is neither four days nor evenings
        raise Refusal(Reason.NOT_AN_INSTANT).as_error(about.text, language_of(about.text))
    by_hour = not order.when and any(scene.has_other_hours(tasks, each) for each in about.listed)
    spared = TimeWords(order.but)
    if order.but and (by_hour or spared.has_hours or not (spared.has_day and (about.has_day or about.length))):
        raise cannot_spare(order)
    if by_hour:
        skipped = {task["ref"]: _at_hours(scene, task, about) for task in tasks}
    elif about.has_day or about.length:
        days = _less(scene, _skipped_days(scene, tasks, order), order)
        skipped = {task["ref"]: _on_days(scene, task, days) for task in tasks}
    else:
        skipped = {task["ref"]: scene.times_of(task, count=1) for task in tasks}
        scene.context.change_many("skip", ids=list(skipped))
        return _cards(scene, skipped, by_hour=False)
    if not (skipped := {ref: moments for ref, moments in skipped.items() if moments}):
        raise BadInput(say("Nothing of that is due then, so nothing was skipped."), code="not_here")
    context = scene.context
    for ref, moments in skipped.items():
        for moment in moments:
            context.change_many("skip", ids=[ref], day=(moment if by_hour else moment.date()).isoformat())
            context = replace(context, goes_on=True)
    return _cards(scene, skipped, by_hour=by_hour)


def unskip(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    about, context = TimeWords(order.about), scene.context
    days = scene.days_named(order) if about.has_day else []
    if about.weekdays and not (about.is_dated or about.is_a_range):  # whichever such days are skipped
        skipped = {datetime.fromisoformat(skip["time"]).date() for task in tasks for skip in task["skips"]}
        days = sorted(day for day in skipped if day.weekday() in about.weekdays) or days
    if about.has_day and (not days or (about.has_hours and any(map(scene.has_several_times, tasks)))):
        raise BadInput(say("Name whole days to bring back, or none for all."), code="not_here")
    lifted = {}
    named: list[str | None] = [day.isoformat() for day in days]
    for ref, day in product(scene.memory.touched, named or [None]):
        with suppress(NothingToDo):
            [lifted[ref]] = context.change_many("unskip", ids=[ref], day=day)
            context = replace(context, goes_on=True)
    if not lifted:
        raise BadInput(say("Nothing of that is skipped."), code="not_here")
    return "\n\n".join(wording.unskipped(task, scene.now) for task in lifted.values())


def cannot_spare(order: Order) -> BadInput:
    words = wording.shortened(order.but)
    sentence = say("I cannot leave “{words}” out of that. Name just what is to change.", words=words)
    return BadInput(sentence, code="not_here")


def unnamed_days(order: Order) -> BadInput:
    words = wording.shortened(order.about)
    sentence = say("I cannot tell which days “{words}” are. Name them, like “Friday to Sunday”.", words=words)
    return BadInput(sentence, code="not_here")


def _less(scene: Scene, days: list[date], order: Order) -> list[date]:
    """In "skip next week except Monday", the Monday is one of that week."""
    if not (order.but and days):
        return days
    spared = TimeWords(order.but)
    if not (named := spared.days(scene.now, scene.zone)):
        raise cannot_spare(order)
    if spared.weekdays and not spared.is_dated and not spared.is_a_range:
        named = [day for day in days if day.weekday() in spared.weekdays]
    elif spared.is_a_range and not spared.is_dated:
        named = [day for day in days if day.weekday() in {each.weekday() for each in named}]
    return [day for day in days if day not in named]


def _cards(scene: Scene, skipped: dict[str, list[datetime]], *, by_hour: bool) -> str:
    cards = (wording.skipped(scene.context.task(ref), at, scene.now, by_hour=by_hour) for ref, at in skipped.items())
    return "\n\n".join(cards)


def _on_days(scene: Scene, task: TaskRecord, days: list[date]) -> list[datetime]:
    """The first run of each."""
    if len(days) > _MOST_DAYS:
        raise BadInput(say(TOO_LONG), code="not_here")
    return [first for day in days for first in scene.times_of(task, day, count=1) if first.date() == day]


def _at_hours(scene: Scene, task: TaskRecord, about: TimeWords) -> list[datetime]:
    """On the days that are named, or else on the first that has such a run."""
    found: set[datetime] = set()
    is_shared = not any(each.has_hours for each in about.listed[:-1])  # "Friday and next Monday morning"
    for each, named in about.listed_days(scene.now, scene.zone):
        coming = scene.times_of(task, min(named, default=None))
        fitting = [moment for moment in coming if (about if is_shared else each).is_at(moment)]
        days = named if each.has_day else [moment.date() for moment in fitting[:1]]
        found |= {moment for moment in fitting if moment.date() in days}
        is_cut_short = len(coming) == OCCURRENCES and coming[-1].date() in days
        if is_cut_short or len(found) > _MOST_RUNS:
            raise BadInput(say(TOO_LONG), code="not_here")
    return sorted(found)


def _skipped_days(scene: Scene, tasks: list[TaskRecord], order: Order) -> list[date]:
    """With an end, they are those of a pause that begins later."""
    about, end = TimeWords(order.about), TimeWords(order.when)
    days = scene.days_named(order)
    is_over_today = all(due.date() > scene.today for task in tasks for due in scene.times_of(task, count=1))
    if about.length and is_over_today:
        return [day + timedelta(1) for day in days]
    if not (days and order.when):
        return days
    first = datetime.combine(days[0], time(), ZoneInfo(scene.zone)).timestamp()
    last = end.days(first if end.length or not end.is_dated else scene.now, scene.zone)
    if not last or end.has_clock:
        raise BadInput(say(NOT_YET), code="not_here")
    back = last[-1] + timedelta(1) if end.length or "through" in order.flags or "until" not in order.flags else last[0]
    return [days[0] + timedelta(ahead) for ahead in range((back - days[0]).days)]
