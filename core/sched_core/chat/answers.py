"""Carrying out an order about tasks with the ordinary operations, and saying what was done."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sched_core.chat import wording
from sched_core.chat.memory import Question
from sched_core.chat.moving import move
from sched_core.chat.order import LOOKING, Order
from sched_core.chat.scene import Scene
from sched_core.chat.times import TimeWords
from sched_core.model import limits
from sched_core.model.errors import BadInput, Forbidden, NotFound, SchedError
from sched_core.model.language import language_of, later, say
from sched_core.model.records import TaskRecord
from sched_core.tasks.keys import exact_time
from sched_core.when.reader import read_bound

_OVER = later("The time of #{id} has passed; say “move task {id} to tomorrow at 9am” to use it again.")
_NOT_YET = later("That change cannot wait for a later day. Make it when the day comes, or skip the days by name.")
_ONLY_WHOLE = later("A pause is for all of a task's runs. To leave some out, say “skip tomorrow evening” or the like.")
_TO_ITS_END = re.compile("end of|inclusive|结束", re.IGNORECASE)
_LOGGED_RUNS = 5
_TOO_LONG = later("That is too long to skip; pause it until a day instead.")
_MOST_SKIPS = 31


def obey(scene: Scene, order: Order) -> str:
    if order.verb == "show" and not (order.ids or order.place or order.words or _points(scene, order)):
        return _list(scene, order)
    if order.verb == "log" and not (order.names_a_task or scene.memory.touched or scene.replied):
        order = order.flagged("all")
    if "theirs" in order.flags and order.verb not in LOOKING and not scene.context.access.is_admin:
        raise Forbidden(say("Only an admin may change other people's tasks"), say("name your own"), code="not_yours")
    tasks = scene.meant_by(order)
    if not tasks:
        raise NotFound(wording.none_of_theirs(scene.is_direct or not scene.open_tasks), code="not_here")
    order = _for_these(scene, order, tasks)
    if order.verb not in LOOKING:
        _check_may(scene, order, tasks)
        is_several = len(tasks) > 1 or ("all" in order.flags and not (order.words or order.ids))
        is_sweeping = is_several and order.verb in ("remove", "move", "delay", "reword", "run")
        if (is_sweeping and "confirmed" not in order.flags) or not scene.is_sure_of(order, tasks):
            raise scene.confirmation(order, tasks)
    scene.memory.did, scene.memory.touched = order.verb, [task["ref"] for task in tasks]
    try:
        if order.verb in _TOGETHER:
            return _TOGETHER[order.verb](scene, tasks, order)
        return "\n\n".join(_EACH[order.verb](scene, task, order) for task in tasks)
    except SchedError as error:
        if error.code in wording.FIT_FOR_A_CHAT or not any(map(wording.is_owners, tasks)):
            raise
        # Its words could quote the command, or a folder.
        raise BadInput(say("sched's owner can see why at the terminal")) from None


def _points(scene: Scene, order: Order) -> bool:
    is_pronoun = "it" in order.flags and "noun" not in order.flags and not order.about
    return is_pronoun and bool(scene.memory.touched or scene.replied)


def _for_these(scene: Scene, order: Order, tasks: list[TaskRecord]) -> Order:
    """What an order's other time means for these tasks. None is dropped in silence."""
    about, repeats = TimeWords(order.about), any(not task["at"] for task in tasks)
    starts_later = about.has_day and scene.today not in about.days(scene.now, scene.zone)
    match order.verb:
        case "pause" if about.has_hours and not about.has_day and _has_other_hours(scene, tasks, about):
            raise BadInput(say(_ONLY_WHOLE), code="not_here")
        case "remove" | "skip" if repeats and order.about and ((about.length and about.unit) or about.is_vague):
            return replace(order, verb="pause", about="", when=order.about)  # "for an hour", "for a few days"
        case "remove" | "skip" if repeats and len(tasks) == 1 and _is_some_runs_for_good(scene, order, tasks[0]):
            when = f"去掉{order.about}" if language_of(order.about) == "zh" else f"remove {order.about}"
            return replace(order, verb="move", about="", when=when, is_sure=False).flagged("amends")
        case "pause" if order.when and starts_later:
            return replace(order, verb="skip")
        case "move" | "delay" | "remove" if repeats and starts_later and about.is_dated and _is_lasting(order):
            raise BadInput(say(_NOT_YET), code="not_here")
        case "pause" if {"until", "through"}.isdisjoint(order.flags):
            return _paused_days(scene, order)
        case "remove" if repeats and ("once" in order.flags or about.length or (about.has_day and not about.repeats)):
            return replace(order, verb="skip", is_sure=order.is_sure and len(tasks) == 1)  # tomorrow's stand-up
        case "remove" if order.about:
            is_named = order.names_a_task or "noun" in order.flags or not repeats
            # "Don't remind me on Fridays" leaves the other days.
            is_named &= not about.weekdays or all(scene.weekdays_of(task) <= {*about.weekdays} for task in tasks)
            return replace(
                order, is_sure=order.is_sure and is_named and all(scene.is_due(task, about) for task in tasks)
            )
        case "resume" if starts_later:
            return replace(order, verb="pause", about="", when=order.about).flagged("until")
        case "run" | "resume" | "reword" if order.about:
            return replace(order, is_sure=False)
        case "move" | "delay" | "skip" if (about.has_clock or (about.has_day and not repeats)) and not all(
            scene.is_due(task, about) for task in tasks
        ):
            return replace(order, is_sure=False)
    return order


def _has_other_hours(scene: Scene, tasks: list[TaskRecord], about: TimeWords) -> bool:
    return not all(about.has_hour(moment) for task in tasks for moment in scene.times_of(task))


def _is_some_runs_for_good(scene: Scene, order: Order, task: TaskRecord) -> bool:
    """As "cancel the evening one" and "don't remind me on weekends" are. The task's other runs stay."""
    about = TimeWords(order.about)
    is_from_now_on = "always" in order.flags and f"{order.about}以后" not in scene.message.text  # 周五以后 is an end
    if about.is_of_each_week or (about.weekdays and is_from_now_on and not about.is_dated):
        return not scene.weekdays_of(task) <= {*about.weekdays}
    is_of_each_day = order.verb == "remove" and about.has_hours and not about.has_day and "once" not in order.flags
    return is_of_each_day and scene.is_due(task, about) and _has_other_hours(scene, [task], about)


def _is_lasting(order: Order) -> bool:
    """As "from next week make it 9" is, and "from tomorrow to Friday" is not."""
    is_from_to = TimeWords(order.about).has_clock or TimeWords(order.when).has_day
    return "always" in order.flags or ("from" in order.flags and not is_from_to)


def _paused_days(scene: Scene, order: Order) -> Order:
    """To pause for this week is to pause until it ends, and to pause tomorrow or next week is to skip those days."""
    named = TimeWords(order.about or ("" if "to" in order.flags else order.when))
    if not named.has_day or (order.about and order.when):
        return replace(order, verb="skip") if "once" in order.flags and not order.when else order
    days = named.days(scene.now, scene.zone)
    if len(days) > 1 and days[0] == scene.today:
        return replace(order, about="", when=named.text).flagged("through")
    if "from" in order.flags and scene.today in days:
        return replace(order, about="", when="")
    if "from" in order.flags:
        raise BadInput(say(_NOT_YET), code="not_here")
    return replace(order, verb="skip", about=named.text, when="")


def _check_may(scene: Scene, order: Order, tasks: list[TaskRecord]) -> None:
    """Before any question, so that nobody is asked to confirm what would then be refused."""
    access = scene.context.access
    check = access.check_steers if order.verb in ("pause", "resume", "skip", "unskip", "run") else access.check_changes
    for task in tasks:
        check(scene.definition(task))


def _list(scene: Scene, order: Order) -> str:
    is_own = "mine" in order.flags
    tasks = [task for task in scene.open_tasks if scene.is_mine(task) or not is_own]
    others = len(scene.open_tasks) - len(tasks)
    scene.memory.did, scene.memory.touched = "list", []
    if "paused" in order.flags:
        tasks = [task for task in tasks if task["status"] == "paused"]
    scene.memory.listed = [task["ref"] for task in tasks]
    about = TimeWords(order.about)
    if (about.has_day and not about.repeats) or about.length:
        days = _days_named(scene, order)
        times = ((moment, task) for task in tasks for moment in scene.times_of(task, min(days, default=None)))
        coming = [(moment, task) for moment, task in times if moment.date() in days]
        coming.sort(key=lambda pair: pair[0])
        scene.memory.listed = list(dict.fromkeys(task["ref"] for _, task in coming))
        return wording.agenda(coming, scene.now)
    if not tasks:
        return wording.none_of_theirs(not scene.open_tasks)
    rest = [say("This chat has {count} more; /ls lists them.", count=others)] if others else []
    return "\n\n".join([wording.listing(tasks, scene.now), *rest])


def _days_named(scene: Scene, order: Order) -> list[date]:
    """With "through Monday", they start today."""
    days = TimeWords(order.about).days(scene.now, scene.zone)
    if len(days) != 1 or order.when or {"through", "until"}.isdisjoint(order.flags):
        return days
    return [scene.today + timedelta(ahead) for ahead in range((days[0] - scene.today).days + 1)]


def _show(scene: Scene, task: TaskRecord, order: Order) -> str:
    return wording.details(task, scene.now)


def _log(scene: Scene, task: TaskRecord, order: Order) -> str:
    return wording.log(task, scene.context.runs(task["ref"], limit=_LOGGED_RUNS), scene.now)


def _remove(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    scene.context.change_many("rm", ids=scene.memory.touched)
    return "\n".join(wording.headline(later("✓ Cancelled #{id}: {text}"), task) for task in tasks)


def _pause(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    tasks = _running(tasks, order)
    refs = _still_open(tasks, lambda task: task["status"] in ("completed", "failed"))
    until, words = None, TimeWords(order.when)
    if words.length:
        until = exact_time(words.after(scene.now, scene.zone), scene.zone)
    elif words.is_part_of_a_day and "through" not in order.flags:  # a run at 8 is in "until tomorrow morning"
        until = exact_time(read_bound(order.when, scene.now, scene.zone, closing=False, is_open=False), scene.zone)
    elif words.has_clock:
        until = order.when
    elif order.when:
        if not (days := words.days(scene.now, scene.zone)):
            raise Question("when", replace(order, ids=refs), say("Until when? Give a day, like “next Monday”."))
        is_through = "through" in order.flags or (days[0] == scene.today and len(days) > 1)  # "this week"
        is_through |= _TO_ITS_END.search(scene.message.text) is not None
        first_back = days[-1] + timedelta(1) if is_through else days[0]
        until = datetime.combine(first_back, time(), ZoneInfo(scene.zone)).isoformat()
        if first_back == scene.today:  # "until Monday" on a Monday, which the operation takes for the next
            until = order.when
    paused = scene.context.change_many("pause", ids=refs, until=until)
    if until is None:
        return "\n".join(wording.headline(later("⏸ Paused #{id}: {text}"), task) for task in paused)
    return "\n\n".join(wording.card(later("⏸ Paused #{id}: {text}"), task, scene.now) for task in paused)


def _resume(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    def is_over(task: TaskRecord) -> bool:
        return task["status"] == "completed" or bool(
            task["at"] and datetime.fromisoformat(task["at"]).timestamp() <= scene.now
        )

    resumed = scene.context.change_many("resume", ids=_still_open(tasks, is_over))
    return "\n\n".join(wording.card(later("✓ Resumed #{id}: {text}"), task, scene.now) for task in resumed)


def _running(tasks: list[TaskRecord], order: Order) -> list[TaskRecord]:
    """Of "all", those that have a next run: one that is off for good must not come back with the others."""
    return ([task for task in tasks if task["next_run"]] or tasks) if "all" in order.flags else tasks


def _still_open(tasks: list[TaskRecord], is_over: Callable[[TaskRecord], bool]) -> list[str]:
    if not (refs := [task["ref"] for task in tasks if not is_over(task)]):
        raise BadInput(say(_OVER, id=tasks[0]["ref"]), code="not_here")
    return refs


def _skip(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    about, skipped = TimeWords(order.about), dict[str, list[datetime]]()
    tasks = _running(tasks, order)
    if by_hour := about.has_hours and not order.when and _has_other_hours(scene, tasks, about):
        runs = {task["ref"]: {at for each in about.listed for at in _runs_at(scene, task, each)} for task in tasks}
        skipped = {ref: sorted(times) for ref, times in runs.items() if times}
        for ref, moment in ((ref, moment) for ref, times in skipped.items() for moment in times):
            scene.context.change_many("skip", ids=[ref], day=moment.isoformat())
    elif not (about.has_day or about.length):
        skipped = {task["ref"]: scene.times_of(task, count=1) for task in tasks}
        scene.context.change_many("skip", ids=list(skipped))
    elif len(days := _skipped_days(scene, tasks, order)) > _MOST_SKIPS:
        raise BadInput(say(_TOO_LONG), code="not_here")
    else:
        for day in days:
            firsts = {task["ref"]: scene.times_of(task, day, count=1) for task in tasks}
            if due := [ref for ref, first in firsts.items() if first and first[0].date() == day]:
                scene.context.change_many("skip", ids=due, day=day.isoformat())
                skipped |= {ref: [*skipped.get(ref, ()), *firsts[ref]] for ref in due}
    if not skipped:
        raise BadInput(say("Nothing of that is due then, so nothing was skipped."), code="not_here")
    cards = (wording.skipped(scene.context.task(ref), at, scene.now, by_hour=by_hour) for ref, at in skipped.items())
    return "\n\n".join(cards)


def _runs_at(scene: Scene, task: TaskRecord, about: TimeWords) -> list[datetime]:
    """Those at its hours, on its days or else on the first day that has any."""
    days = about.days(scene.now, scene.zone) if about.has_day else []
    times = [each for each in scene.times_of(task, min(days, default=None)) if about.has_hour(each)]
    times = [each for each in times if each.date() in (days if about.has_day else [times[0].date()])]
    if len(times) > _MOST_SKIPS:
        raise BadInput(say(_TOO_LONG), code="not_here")
    return times


def _skipped_days(scene: Scene, tasks: list[TaskRecord], order: Order) -> list[date]:
    """With an end, they are those of a pause that begins later."""
    about, end = TimeWords(order.about), TimeWords(order.when)
    days = _days_named(scene, order)
    is_over_today = all(due.date() > scene.today for task in tasks for due in scene.times_of(task, count=1))
    if about.length and is_over_today:
        return [day + timedelta(1) for day in days]
    if not (days and order.when):
        return days
    first = datetime.combine(days[0], time(), ZoneInfo(scene.zone)).timestamp()
    last = end.days(first if end.length or not end.is_dated else scene.now, scene.zone)
    if not last or end.has_clock:
        raise BadInput(say(_NOT_YET), code="not_here")
    back = last[-1] + timedelta(1) if end.length or "through" in order.flags or "until" not in order.flags else last[0]
    return [days[0] + timedelta(ahead) for ahead in range((back - days[0]).days)]


def _unskip(scene: Scene, tasks: list[TaskRecord], order: Order) -> str:
    back = scene.context.change_many("unskip", ids=scene.memory.touched)
    return "\n\n".join(wording.card(later("✓ Resumed #{id}: {text}"), task, scene.now) for task in back)


def _reword(scene: Scene, task: TaskRecord, order: Order) -> str:
    if not order.text:
        raise Question("text", order.of_tasks([task["ref"]]), say("What should it say?"))
    limits.check_text(say("The text"), order.text)
    reworded = scene.context.edit(task["ref"], **{"prompt" if task["prompt"] else "message": order.text})
    return wording.card(later("✓ Reworded #{id}: {text}"), reworded, scene.now)


def _tag(scene: Scene, task: TaskRecord, order: Order) -> str:
    if not (named := re.findall(r"[^\s,，、#]+", order.text)):
        raise Question("text", order.of_tasks([task["ref"]]), say("Which tag?"))
    kept = [tag for tag in task["tags"] if tag not in named]
    edited = scene.context.edit(task["ref"], tags=[*kept, *named] if order.verb == "tag" else kept)
    return wording.details(edited, scene.now)


def _run(scene: Scene, task: TaskRecord, order: Order) -> str:
    if scene.context.run(task["ref"])["status"] == "skipped":
        return wording.headline(later("#{id} is still running, so it was not started again: {text}"), task)
    return wording.headline(later("▶ Started #{id}: {text}"), task)


# These are one change, which one "undo" takes back.
_TOGETHER: dict[str, Callable[[Scene, list[TaskRecord], Order], str]] = {
    "remove": _remove,
    "pause": _pause,
    "resume": _resume,
    "skip": _skip,
    "unskip": _unskip,
}
_EACH: dict[str, Callable[[Scene, TaskRecord, Order], str]] = {
    "show": _show,
    "log": _log,
    "move": move,
    "delay": move,
    "reword": _reword,
    "tag": _tag,
    "untag": _tag,
    "run": _run,
}
