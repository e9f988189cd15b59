"""Leaving a schedule for a while: a pause with an end, a skip, and one occurrence at another time.

These are a task's state and not its definition, so a task's file stays as it is.
"""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sched_core.engine.ledger import for_task
from sched_core.model.duration import HOUR, MINUTE, Duration
from sched_core.model.errors import BadInput, Conflict, quoted
from sched_core.model.instant import iso_seconds
from sched_core.model.language import language_of, say, say_count
from sched_core.model.schedule import Schedule
from sched_core.operations.changing import Step
from sched_core.operations.composing import compose_changes
from sched_core.operations.context import Context
from sched_core.operations.records import coming_times
from sched_core.operations.tasks import plan_edit
from sched_core.store import reminders, runs, tasks
from sched_core.store.changes import Changed
from sched_core.store.database import Transaction
from sched_core.store.tasks import Detour, TaskRow
from sched_core.taskfiles.formats import read_task_file
from sched_core.tasks import placing
from sched_core.tasks.keys import exact_time
from sched_core.tasks.occurrences import MOMENT, is_skipped, next_occurrence, occurrences_between
from sched_core.when import grammar
from sched_core.when.reader import TimeReader
from sched_core.when.reading import Reason, Refusal
from sched_core.when.times import jitter_delay
from sched_core.when.wall import advance, instant_of, wall_time

_MOST_DETOURS = 400
_SHORTEST_DAY = 23 * HOUR
_BARE_NUMBER = re.compile(r"\s*[+-]?\d{1,8}(\.\d+)?\s*")  # a longer one is a Unix time


class _Span(NamedTuple):
    first: float
    last: float
    is_day: bool  # or else one time of day


class NothingToDo(Conflict):
    """The task has no occurrence that the change could apply to. A selection by tag passes over such a task."""

    code = "no_occurrence"


def check_has_unit(words: str) -> None:
    """A task's keys take a bare number for seconds, but nobody snoozes or pauses by those."""
    if _BARE_NUMBER.fullmatch(words):
        sentence = say("{words} is only a number", words=quoted(words))
        raise BadInput(sentence, say("give it a unit, as in 10m or 3d, or name a day or a time"), code="no_unit")


def time_reader(context: Context, row: TaskRow, now: float) -> TimeReader:
    """Times are the task's, but for "9pm my time"."""
    return TimeReader(now, row.task.schedule.tz, context.workspace.settings.zone)


def plan_pause(context: Context, found: TaskRow, until: str | None) -> Step:
    if until is None:
        return plan_edit(context, found, {"enabled": False})
    context.access.check_steers(found.task)
    now, task = context.now(), found.task
    check_has_unit(until)
    reader = time_reader(context, found, now)
    end = reader.end_of_a_pause(until)
    if end <= now:
        raise _past(end, found)

    def rested(row: TaskRow) -> TaskRow:
        row = replace(placing.unpaused(row), task=replace(row.task, enabled=True), paused_until=end)
        return placing.scheduled_after(row, now)

    def rest(tx: Transaction, row: TaskRow) -> TaskRow:
        placing.skip_overdue(tx, row, now)
        reminders.end_nags(tx, task.key)
        return rested(row)

    if found.status in ("invalid", "completed", "failed") or rested(found).next_run is None:
        step = plan_edit(context, found, {"enabled": False})
        step.notes.append(say("The task {id!r} has no run after that time, so it stays paused.", id=task.id))
        return step
    if task.source and not task.enabled:
        raise Conflict(say("The task {id!r} is switched off in its file", id=task.id), say("resume it first"))
    return _step(rest, reader.notes)


def plan_skip(context: Context, found: TaskRow, day: str | None) -> Step:
    context.access.check_steers(found.task)
    now = context.now()
    reader = time_reader(context, found, now)
    span = None if day is None else _read_span(day, reader, found)
    _occurrence(found, now, span)
    notes = list(reader.notes)

    def skip(tx: Transaction, row: TaskRow) -> TaskRow:
        task, due = row.task, _occurrence(row, now, span)
        first, last = (span.first, span.last) if span else (due, due)
        count = record_skip(tx, row, due, last)
        skipped = Detour(min(first, due, task.schedule.at or due), last)  # a lone time is known without its jitter
        row = placing.replanned(replace(row, detours=(*row.detours, skipped)), now)
        facts = {"id": task.id, "time": iso_seconds(due, task.schedule.tz)}
        notes.append(
            say_count("{id}: skips its run at {time}.", "{id}: skips {count} runs, from {time}.", count, **facts)
        )
        return row

    return _step(skip, notes)


def record_skip(tx: Transaction, row: TaskRow, due: float, last: float) -> int:
    """One record for the occurrences from `due` to `last`. Returns how many they are."""
    count, _ = occurrences_between(row, due, last)
    reason = for_task(row.task, say("It was skipped on request."))
    runs.record_not_run(tx, row.task, due, "skipped", reason, occurrences=count)
    return count


def plan_unskip(context: Context, found: TaskRow, day: str | None) -> Step:
    context.access.check_steers(found.task)
    now = context.now()
    reader = time_reader(context, found, now)
    first, last, _ = _Span(now, math.inf, True) if day is None else _read_span(day, reader, found)
    if not any(each.to is None and each.last > now for each in found.detours):
        raise NothingToDo(say("The task {id!r} has no skip to clear.", id=found.task.id))
    if day is not None:
        due = next_occurrence(replace(found, detours=()), first - MOMENT)
        is_lifted = any(each.to is None and each.last > first and each.first <= last for each in found.detours)
        if not (is_lifted and due and due <= last):
            raise NothingToDo(say("The task {id!r} skips no run then.", id=found.task.id))

    def unskip(_: Transaction, row: TaskRow) -> TaskRow:
        # What has passed stays skipped.
        edge = first if first == now else first - MOMENT
        before = (each if each.to else each._replace(last=min(each.last, edge)) for each in row.detours)
        after = (each._replace(first=max(each.first, last + MOMENT)) for each in row.detours if not each.to)
        kept = tuple(each for each in (*before, *after) if each.first <= each.last)
        return placing.replanned(replace(row, detours=kept), now)

    return _step(unskip, [])


def plan_move(context: Context, found: TaskRow, when: str) -> Step:
    context.access.check_changes(found.task)
    now, task = context.now(), found.task
    due = _occurrence(found, now, None)
    to, notes = _read_move(context, found, when, due, now)
    if to <= max(now, found.fired_through or 0):
        raise _past(to, found)
    if found.is_resting(to):
        raise Conflict(say("The task {id!r} is still paused at that time", id=task.id), say("resume it first"))
    if task.schedule.at is not None:
        step = plan_edit(context, found, {"at": exact_time(to, task.schedule.tz)})
        step.notes.extend(notes)
        return step
    if task.source and read_task_file(Path(task.source)).format == "clawdboz":
        sentence = say(
            "A clawdboz file has one time for the task {id!r}, and the later runs follow from it", id=task.id
        )
        raise Conflict(sentence, say("skip the run, or edit that time"), code="in_file")

    def move(_: Transaction, row: TaskRow) -> TaskRow:
        if _occurrence(row, now, None) != due:
            raise Conflict(say("The task {id!r} has just run or been changed", id=task.id), say("try again"))
        if (following := next_occurrence(row, due)) is not None and to >= following:
            sentence = say("The run after the next is due at {time}", time=iso_seconds(following, task.schedule.tz))
            raise BadInput(sentence, say("give an earlier time, or skip the next run"))
        if is_skipped(row, to):
            raise Conflict(say("The task {id!r} skips that time", id=task.id), say("clear its skips first"))
        earlier = next((each for each in row.detours if each.to == due), Detour(due, due))
        moved = [] if to == earlier.first else [earlier._replace(to=to)]
        detours = (*(each for each in row.detours if each != earlier), *moved)
        return placing.replanned(replace(row, detours=detours), now)

    return _step(move, notes)


def _step(change: Callable[[Transaction, TaskRow], TaskRow], notes: list[str]) -> Step:
    def carry_out(context: Context, before: TaskRow) -> Changed:
        with context.write() as ledger:
            row = change(ledger.tx, before)
            if len(row.detours) > _MOST_DETOURS:
                sentence = say("A task may have {most} skips at most", most=_MOST_DETOURS)
                raise BadInput(sentence, say("pause it until a later day"))
            tasks.put(ledger.tx, row)
            runs.forget_lifted_skips(ledger.tx, row)
        return Changed(before, row)

    return Step(carry_out, notes)


def _occurrence(row: TaskRow, now: float, span: _Span | None) -> float:
    """The first that is still to come, in `span` if there is one. With none to come, the next is the overdue one."""
    if row.next_run is None:
        raise NothingToDo(say("The task {id!r} is {status}, so it has no next run.", id=row.task.id, status=row.status))
    due = next(coming_times(row, now, span.first - MOMENT if span else now), None)
    if span is None:
        return due or row.next_run
    if due is None or due > span.last:
        tz = row.task.schedule.tz
        day = wall_time(span.last, ZoneInfo(tz)).date()
        sentence = say("The task {id!r} has no run left on {day}", id=row.task.id, day=day)
        if not span.is_day:
            sentence = say("The task {id!r} has no run at {time}", id=row.task.id, time=iso_seconds(span.first, tz))
        raise NothingToDo(sentence, say("'sched next {id}' shows its times", id=row.task.id))
    return due


def _read_span(words: str, reader: TimeReader, row: TaskRow) -> _Span:
    """What is left of that day in the task's zone, or of those hours; or that minute, for a time of day."""
    check_has_unit(words)
    schedule, zone, now = row.task.schedule, ZoneInfo(reader.tz), reader.now
    silent = replace(reader, notes=[])
    instant, end = silent.instant(words, allow_past=True), silent.instant(words, allow_past=True, end_of_day=True)
    midnight = datetime.combine(wall_time(instant, zone), time())
    span = _Span(max(instant_of(midnight, zone), now), instant_of(midnight + timedelta(days=1), zone) - MOMENT, True)
    if end > span.last:
        sentence = say("{words} is more than one day", words=quoted(words))
        raise BadInput(sentence, say("skip one day at a time, or pause the task with --until"))
    hours = reader.hours(words)
    reader.notes.extend(() if hours else dict.fromkeys(silent.notes))
    if hours:
        delay = jitter_delay(schedule, row.task.id)
        is_spent = (next_occurrence(replace(row, detours=()), now) or math.inf) > hours[1] + delay
        if is_spent and instant > hours[1]:  # with no run left in this "morning", the next is meant
            hours = replace(silent, now=instant).hours(words) or hours
        span = _Span(max(hours[0] + delay, now), hours[1] + delay + 1 - MOMENT, False)
    elif end == instant and not _counts_from_now(words, silent, instant):
        span = _Span(max(instant, now), instant + max(MINUTE - MOMENT, schedule.jitter), False)
    elif end == instant and now <= instant < now + _SHORTEST_DAY:
        sentence = say("{words} is less than a day", words=quoted(words))
        raise BadInput(sentence, say("name a day or a run's time, or pause the task with --until"))
    elif grammar.options.length_in(words):
        sentence = say("{words} is a length of time", words=quoted(words))
        raise BadInput(sentence, say("name a day or a run's time, or pause the task with --until"))
    if span.last <= now:
        raise _past(instant, row)
    return span


def _counts_from_now(words: str, reader: TimeReader, instant: float) -> bool:
    """A duration, like "in 3 days", moves with the present."""
    return 0 < replace(reader, now=reader.now + MINUTE).instant(words, allow_past=True) - instant < HOUR


def _read_move(context: Context, row: TaskRow, when: str, due: float, now: float) -> tuple[float, list[str]]:
    """Read as an edit of a task that fires once, so that "9:30" keeps the occurrence's day."""
    tz, when = row.task.schedule.tz, when.strip()
    if when.startswith(("+", "-")):
        check_has_unit(when)
        return advance(due, Duration.parse(when[1:]), ZoneInfo(tz), 1 if when[0] == "+" else -1), []
    read = compose_changes(context, replace(row.task, schedule=Schedule(tz, at=due)), {"when": when}, now)
    if {name for name, value in read.keys.items() if value is not None} - {"tz"} != {"at"}:
        raise Refusal(Reason.NOT_AN_INSTANT).as_error(when, language_of(when))
    return datetime.fromisoformat(read.keys["at"]).timestamp(), read.notes


def _past(instant: float, row: TaskRow) -> BadInput:
    sentence = say("The time {time} is past", time=iso_seconds(instant, row.task.schedule.tz))
    return BadInput(sentence, say("give a later one"), code="past")
