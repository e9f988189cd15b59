"""Answering a reminder or a notice of failure, by a button or in words."""

import re
from datetime import datetime

from sched_core.chat import wording
from sched_core.chat.memory import Question
from sched_core.chat.moving import moment_meant, shifted_time
from sched_core.chat.order import Order
from sched_core.chat.scene import ANSWERABLE_SECONDS, Scene
from sched_core.chat.times import TimeWords
from sched_core.model.duration import HOUR
from sched_core.model.errors import NotFound, SchedError
from sched_core.model.language import later, say, speaking
from sched_core.model.records import InboundRecord, RunRecord, TaskRecord
from sched_core.store import deliveries
from sched_core.tasks.keys import exact_time
from sched_core.when.reader import read_instant

_STALE = later("This button no longer works, or is not yours to press.")
_SOON = 5 * HOUR
_SNOOZES = {"10m": "10m", "1h": "1h", "tomorrow": "1d"}
_LONGER_THAN_MINUTES = re.compile("hour|day|week|month|小时|钟头|[天周月]|星期")
_BUTTONS = {"reminder": ("done", *_SNOOZES), "failure": ("run", "pause"), None: ()}


def answer(scene: Scene, order: Order) -> str:
    """For the reminder that it names, or that it replies to, or else this person's latest."""
    if order.names_a_task or scene.replied:
        tasks = scene.meant_by(order)
    else:
        tasks = list(filter(None, [scene.latest_reminder(ANSWERABLE_SECONDS)]))
    run_id = scene.replied.run_id if scene.replied and not order.names_a_task else None
    if not (said := [task for task in tasks if scene.reminder_of(task)]):
        raise NotFound(say("There is no reminder to answer."), code="not_here")
    if not scene.is_sure_of(order, said):
        raise scene.confirmation(order, said)
    scene.memory.did, scene.memory.touched = order.verb, [task["ref"] for task in said]
    lines = []
    for task in said:
        if order.verb == "done":
            scene.context.done(task["ref"], run_id, _name(scene))
            lines.append(wording.headline(later("✓ Done #{id}: {text}"), task))
        else:
            run = scene.context.snooze(task["ref"], _snooze_time(scene, task, order), run_id)
            line = say(
                "⏰ I will say #{id} again {time}: {text}",
                id=task["ref"],
                time=_again_at(scene, run),
                text=wording.shortened(wording.text_of(task)),
            )
            lines.append(line)
    return "\n".join(lines)


def _snooze_time(scene: Scene, task: TaskRecord, order: Order) -> str:
    when, words = order.when, TimeWords(order.when)
    is_a_clock = when in scene.message.text or not {"until", "to"}.isdisjoint(order.flags)
    is_a_number = (minutes := when.removeprefix("at ")).isdecimal() and not is_a_clock
    is_vague = _LONGER_THAN_MINUTES.search(when) and not (words.length or words.has_clock or words.has_day)
    if is_vague or (is_a_number and "vague" in order.flags):
        question = say("Until when? Give a time, like “in 2 hours”.")
        raise Question("when", order.of_tasks([task["ref"]]).flagged("vague"), question)
    if is_a_number:
        scene.memory.unit = "minutes"
        return f"{minutes}m"  # "snooze 20"
    if words.length and "shift" in order.flags and (snoozed := _snoozed_until(scene, task)):
        return shifted_time(scene, task, order, snoozed)  # "push it back 30 minutes"
    if words.length:
        return exact_time(words.after(scene.now, task["tz"]), task["tz"])
    keeps_its_day = "instead" in order.flags and words.has_hours and not words.has_day
    if keeps_its_day and (snoozed := _snoozed_until(scene, task)):
        return exact_time(moment_meant(scene, task, order, snoozed), task["tz"])
    if re.fullmatch(r"(?:[1-9]|1[0-2]):\d\d", when):  # late at night, 12:30 is within the hour
        nearer = min(read_instant(when + half, scene.now, task["tz"]) for half in ("am", "pm"))
        return exact_time(nearer, task["tz"]) if nearer < scene.now + _SOON else when
    if words.has_clock or words.has_day:
        return when
    scene.memory.unit = "minutes"
    return "10m"


def _snoozed_until(scene: Scene, task: TaskRecord) -> datetime | None:
    run = scene.reminder_of(task)
    return datetime.fromisoformat(until) if run and (until := run["snoozed_until"]) else None


def press(scene: Scene, data: str) -> InboundRecord:
    """Whatever is wrong with a press, only the presser hears of it."""
    verb, _, delivery_id = data.partition(":")
    with scene.context.read() as tx:
        sent = deliveries.answered(tx, scene.message.target, delivery_id=delivery_id) if delivery_id.isalnum() else None
    task = scene.task_of_run(sent.run_id) if sent and verb in _BUTTONS[sent.buttons] else None
    if not (sent and sent.run_id and task):
        return {"status": "ignored", "note": str(say(_STALE))}
    with speaking(task["language"]):
        try:
            if line := _pressed(scene, verb, task, sent.run_id):
                return {"status": "answered", "note": str(line), "edited": f"{sent.text}\n\n{line}"}
            note = say("That has been dealt with already.")
        except SchedError as error:
            is_plain = error.code in wording.FIT_FOR_A_CHAT or not wording.is_owners(task)
            note = wording.refusal(error, scene.now) if is_plain else say(_STALE)
        return {"status": "ignored", "note": scene.context.workspace.secrets.redact(note)}


def _pressed(scene: Scene, verb: str, task: TaskRecord, run_id: int) -> str | None:
    context, ref, name = scene.context, task["ref"], _name(scene)
    if verb in _BUTTONS["failure"]:
        context.access.check_steers(scene.definition(task))
        if task["last_run"] and task["last_run"]["status"] in ("ok", "silent", "queued", "running"):
            return None
        if verb == "pause":
            context.pause(ref)
            return say("⏸ Paused by {name}", name=name)
        context.run(ref)
        return say("▶ Run again by {name}", name=name)
    if context.get_run(run_id)["done_at"]:
        return None
    if verb == "done":
        context.done(ref, run_id, name)
        return say("✓ Done by {name}", name=name)
    run = context.snooze(ref, _SNOOZES[verb], run_id)
    return say("⏰ Snoozed by {name} until {time}", name=name, time=_again_at(scene, run))


def _name(scene: Scene) -> str:
    return wording.shortened(scene.message.sender_name or scene.message.sender or scene.message.target)


def _again_at(scene: Scene, run: RunRecord) -> str:
    return wording.moment(datetime.fromisoformat(run["snoozed_until"] or run["scheduled_at"]), scene.now)
