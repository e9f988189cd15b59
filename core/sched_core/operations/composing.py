"""From what a caller says to the exact keys of a new or changed task."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from sched_core.agents.registry import default_agent
from sched_core.model.errors import BadInput, quoted
from sched_core.model.instant import check_zone
from sched_core.model.language import language_of, say, speaking
from sched_core.model.schedule import SCHEDULE_KEYS, Schedule
from sched_core.model.task import ACTION_KEYS, KEYS, Task, keys_without_use
from sched_core.operations.context import Context
from sched_core.operations.readings import Composed, listing_readings
from sched_core.tasks.building import at_most_one
from sched_core.tasks.keys import OF_SCHEDULE, exact_time, schedule_keys, seconds_text, task_keys
from sched_core.tasks.spec import UNIX_SECONDS, check_keys
from sched_core.when.changing import (
    NOTHING_GIVEN,
    Given,
    at_second,
    beat_of,
    days_apart,
    is_put_off,
    listed_runs,
    loses_a_run_in,
    next_day,
    repeats,
    rezoned,
    starting,
    times_of_day,
)
from sched_core.when.reader import (
    Reading,
    TimeReader,
    exact_hours,
    exact_length,
    is_a_bare_length,
    read_every,
    read_sentence,
)
from sched_core.when.times import check_schedule


@dataclass(frozen=True, slots=True)
class Understood:
    keys: dict[str, Any]
    text: str = ""  # the rest of the sentence
    reminder: bool = False
    notes: tuple[str, ...] = ()
    nag: float | None = None
    schedule: Schedule | None = None  # if words gave it


def understand(
    given: Mapping[str, Any], now: float, tz: str, known: Given = NOTHING_GIVEN, chosen: Reading | None = None
) -> Understood:
    """A key that was given outright wins over what a phrase implies, and `known` supplies what it does not mention.

    `chosen` is one of the readings of a phrase that has several.
    """
    check_zone(tz)
    at_most_one(given, ("when", *SCHEDULE_KEYS), say("when to run"))
    worded = {
        name: text
        for name in ("at", "start", "until")
        if isinstance(text := given.get(name), str) and not UNIX_SECONDS.fullmatch(text)
    }
    reader = TimeReader(now, tz, known.home)
    if chosen and chosen.schedule.at and worded.pop("at", None):
        given = {**given, "at": exact_time(chosen.schedule.at, tz)}
    instants = _instants(worded, reader)
    understood = _understood({**given, **instants}, now, tz, known, chosen)
    # Only now is it known in which zone the runs are, and whether they have times of their own.
    keys, runs = understood.keys, understood.schedule or (None if _gives(given, SCHEDULE_KEYS) else known.old)
    if isinstance(cron := given.get("cron"), str | list):
        runs = Schedule(tz, cron=(cron,) if isinstance(cron, str) else tuple(cron))
    if worded and runs and repeats(runs):
        whole = bool(runs.cron or keys.get("start") != instants.get("start")) and not beat_of(runs)
        reader = TimeReader(now, keys.get("tz") or tz, known.home or tz)
        again = _instants(worded, reader, whole=whole, ends=_gives(keys, ("until",)))
        if again != instants:
            understood = _understood({**given, **again}, now, tz, known, chosen)
    notes = (*understood.notes, *reader.notes, *_notes_on_bounds(worded, understood, reader))
    return replace(understood, notes=tuple(dict.fromkeys(notes)))


def _notes_on_bounds(worded: Mapping[str, str], understood: Understood, reader: TimeReader) -> Iterator[str]:
    start, runs = worded.get("start"), understood.schedule
    if start and runs and days_apart(runs) and times_of_day(runs) in ([], [0]) and reader.names_no_hour(start):
        yield say("It runs at 00:00, as its first day begins; for another hour, give one with the start.")
    if start and is_a_bare_length(worded.get("until", "")) and reader.instant(start, allow_past=True) > reader.now:
        yield say("The end was counted from now, and not from the start.")


def _instants(
    worded: Mapping[str, str], reader: TimeReader, *, whole: bool = False, ends: bool = False
) -> dict[str, Any]:
    def read(name: str, text: str) -> float:
        if whole:
            return reader.bound(text, closing=name == "until", is_open=not ends)
        return reader.instant(text, allow_past=name == "start", end_of_day=name == "until")

    return {name: exact_time(read(name, text), reader.tz) for name, text in worded.items()}


def _understood(keys: dict[str, Any], now: float, tz: str, known: Given, chosen: Reading | None) -> Understood:
    start, old = keys.get("start"), known.old
    if isinstance(start, str):
        start = float(start) if UNIX_SECONDS.fullmatch(start) else datetime.fromisoformat(start).timestamp()
    check_schedule(Schedule(tz, start=start), now)
    if (sentence := keys.pop("when", None)) is not None:
        return _merged(keys, chosen or read_sentence(sentence, now, tz, replace(known, start=start)), tz)
    if isinstance(phrase := keys.get("every"), str):
        del keys["every"]
        return _merged(keys, chosen or read_every(phrase, now, tz, Given(start=start)), tz)
    if old and start is not None and not _gives(keys, SCHEDULE_KEYS):
        moved = schedule_keys(starting(replace(old, tz=tz), start))
        keys = ({"days": moved["days"]} if old.days else {}) | keys | {"start": moved["start"]}
    return Understood(keys)


def _merged(keys: dict[str, Any], reading: Reading, tz: str) -> Understood:
    implied = schedule_keys(reading.schedule)
    zone = {} if implied.pop("tz") == tz else {"tz": reading.schedule.tz}  # the words named one
    outright = {name: value for name, value in keys.items() if value is not None or name not in implied}
    if "every" in implied and "start" in implied:
        outright.pop("start", None)  # the reading has its first run from then on
    keys = implied | outright | zone
    # Where nobody is mentioned, the text must still say whom it is for.
    names = [f"@{name}" for name in reading.names if reading.text and not keys.get("mentions")]
    text = " ".join([*names, reading.text])
    return Understood(keys, text, reading.reminder, reading.notes, reading.nag, reading.schedule)


_BOUNDS = ("start", "until", "max_runs", "active_hours", "workdays")
_RETIMING = {"when", *OF_SCHEDULE}
_SESSION_KEYS = ("session_mode", "session_name")


def compose_new(context: Context, given: Mapping[str, Any], now: float) -> Composed:
    with listing_readings(now, lambda reading: _new(context, given, now, reading)):
        return _new(context, given, now)


def _new(context: Context, given: Mapping[str, Any], now: float, chosen: Reading | None = None) -> Composed:
    keys = {name: value for name, value in _checked(context, given).items() if value is not None}
    settings, sentence = context.workspace.settings, keys.get("when", "")
    understood = understand(keys, now, keys.setdefault("tz", settings.zone), chosen=chosen)
    keys, notes = understood.keys, list(understood.notes)
    if not (given.get("tz") or settings.timezone or _agrees_with_machine(settings.zone, now)):
        fact = say("This machine's time zone has no IANA name, so {tz} is used", tz=keys["tz"])
        notes.append(say("{sentence}; {fix}.", sentence=fact, fix=say("give --tz, or set 'timezone' in config.toml")))
    if understood.reminder and not understood.text and not _gives(keys, ACTION_KEYS):
        with speaking(language_of(sentence)):
            keys["message"] = str(say("Time's up"))
    if understood.text:
        _refuse_two_texts(keys, understood)
        has_agent = context.access.agent if context.access.chats is not None else default_agent(settings)
        implied = {KEYS[name].actions for name in KEYS if keys.get(name)}  # such as --agent, or --nag
        is_message = understood.reminder or ("message",) in implied
        keys["prompt" if ("prompt",) in implied or (has_agent and not is_message) else "message"] = understood.text
        if "message" in keys and not is_message:
            with speaking(language_of(understood.text)):
                notes.append(say("No agent is configured, so the text will be sent as a message."))
        context.access.check_keys(keys)
    _add_nag(keys, understood)
    if "at" in keys and ("until" in keys or keys.get("max_runs", 1) != 1):
        notes.append(say("It runs just once, whatever its end or count; to repeat it, say how often."))
    return Composed(context.access.defaults(is_prompt="prompt" in keys) | keys, notes)


def compose_changes(context: Context, task: Task, given: Mapping[str, Any], now: float) -> Composed:
    """The keys to set, with None for those that the change leaves without meaning."""
    with listing_readings(now, lambda reading: _changes(context, task, given, now, reading)):
        return _changes(context, task, given, now)


def _changes(
    context: Context, task: Task, given: Mapping[str, Any], now: float, chosen: Reading | None = None
) -> Composed:
    keys = _checked(context, given)
    if not keys:
        raise BadInput(say("Nothing to change"), say("give a new time, text or other key"))
    if keys.pop("id", task.id) not in (task.id, f"#{task.id}"):
        raise BadInput(say("A task's id cannot be changed"), say("add a new task and remove this one"))
    has_one = any(getattr(task.schedule, name) for name in SCHEDULE_KEYS)
    old = _less_the_unset(task.schedule, keys) if has_one else None
    is_chat = context.access.chats is not None and not context.access.is_turn
    home = keys.get("tz") or context.workspace.settings.zone
    tz = home if "tz" in keys else task.schedule.tz
    understood = understand(keys, now, tz, Given(old, home=home, is_casual=is_chat), chosen)
    keys, notes = understood.keys, list(understood.notes)
    if keys.get("at") is not None and repeats(task.schedule):
        notes.append(say("The task no longer repeats: it will run just this once."))
    elif understood.schedule and listed_runs(understood.schedule) and repeats(task.schedule):
        notes.append(say("The task no longer repeats: it will run just at these times."))
    if understood.text:
        _refuse_two_texts({"command": task.command, "expect": task.expect} | keys, understood)
        keys["prompt" if keys.get("agent") else task.action] = understood.text
        if (text := task.message or task.prompt) and text != understood.text:
            new, was = quoted(understood.text), quoted(text)
            with speaking(language_of(understood.text)):
                notes.append(say("The words {new} are not a time, so they replace the text {was}.", new=new, was=was))
    if keys.get("agent") and task.message is not None and not _gives(keys, ACTION_KEYS):
        keys["prompt"] = task.message
    _add_nag(keys, understood)
    context.access.check_keys(keys, task)
    outdated = _outdated_by(keys, task, now)
    if "tz" in given:
        keys = _bounds_in(keys["tz"] or tz, task.schedule, outdated, now) | keys
    if given.keys() & _RETIMING == {"tz"} and loses_a_run_in(task.schedule, tz, now):
        notes.append(say("In that zone the hour of its next run has passed, so that run is left out."))
    if keys.get("cron") and days_apart(task.schedule) and "start" not in outdated:  # a first day, without its old hour
        keys = {"start": exact_time(at_second(next_day(task.schedule, now), 0, ZoneInfo(tz)), tz)} | keys
    if "prompt" in keys and task.prompt is None:
        keys = context.access.defaults(is_prompt=True) | {"targets": list(task.targets) or ["none"]} | keys
    return Composed(dict.fromkeys(outdated & task_keys(task).keys()) | keys, notes)


def _add_nag(keys: dict[str, Any], understood: Understood) -> None:
    if understood.nag is not None:
        keys.setdefault("nag", seconds_text(understood.nag))


def _less_the_unset(old: Schedule, keys: Mapping[str, Any]) -> Schedule:
    """Words keep what they do not mention, and so would bring back a bound that the same edit lifts."""
    needed = ("start", "until") if listed_runs(old) else ("start",) if old.every else ()
    unset = [name for name in (*_BOUNDS, "days", "jitter") if keys.get(name, "") is None and name not in needed]
    return replace(old, **{name: getattr(Schedule(old.tz), name) for name in unset})


def _bounds_in(tz: str, old: Schedule, outdated: set[str], now: float) -> dict[str, Any]:
    new = rezoned(old, tz, now)
    moved = (name for name in ("start", "until") if getattr(new, name) != getattr(old, name))
    return {name: exact_time(getattr(new, name), tz) for name in moved if name not in outdated}


def _outdated_by(keys: Mapping[str, Any], task: Task, now: float) -> set[str]:
    outdated: set[str] = set()
    if _gives(keys, SCHEDULE_KEYS):
        outdated.update(SCHEDULE_KEYS, ["days"])
        if keys.get("at") is not None or listed_runs(task.schedule):
            outdated.update(_BOUNDS)
        elif task.schedule.every and not is_put_off(task.schedule, now):
            outdated.add("start")  # the old grid; an unchanged interval finds it again
    if _gives(keys, _SESSION_KEYS) and keys.get("session_mode") != task.session_mode:
        outdated.update(_SESSION_KEYS)  # so that the refusal is about the change, not about a mix of old and new
    for action in ACTION_KEYS:
        if keys.get(action) is not None:
            outdated.update(ACTION_KEYS, keys_without_use(action))
    return outdated


def _checked(context: Context, given: Mapping[str, Any]) -> dict[str, Any]:
    keys = check_keys(given)
    context.access.check_keys(keys)
    context.access.check_spelt_targets(keys.get("targets") or (), context.workspace.settings)
    for name, value in keys.items():
        if isinstance(value, str) and name in KEYS and KEYS[name].kind == "seconds" and value not in KEYS[name].choices:
            keys[name] = exact_length(value)
        elif isinstance(value, str) and name in ("active_hours", "quiet_hours"):
            keys[name] = exact_hours(value)
    if keys.get("cwd") is not None:
        try:
            keys["cwd"] = str((Path(context.folder or Path.home()) / Path(keys["cwd"]).expanduser()).resolve())
        except (RuntimeError, OSError):
            sentence = say("The cwd {path} is not a folder", path=quoted(keys["cwd"]))
            raise BadInput(sentence, say("give another")) from None
    return keys


def _agrees_with_machine(tz: str, now: float) -> bool:
    """Not so under TZ=CST-8, say, which leaves only the system's default zone to go by."""
    moment = datetime.fromtimestamp(now, ZoneInfo(tz))
    return moment.utcoffset() == moment.astimezone().utcoffset()


def _gives(keys: Mapping[str, Any], names: tuple[str, ...]) -> bool:
    return any(keys.get(name) is not None for name in names)


def _refuse_two_texts(keys: Mapping[str, Any], understood: Understood) -> None:
    for action in ACTION_KEYS:
        if keys.get(action) is not None:
            sentence = say(
                "The words {words} are not part of the time, and the task already has a {action}",
                words=quoted(understood.text),
                action=action,
            )
            raise BadInput(sentence, say("give the time alone"))
