"""What sched itself says to a chat, in the language of the task."""

from sched_core.model.instant import iso_seconds
from sched_core.model.language import language_of
from sched_core.model.task import Task

_WORDS = {
    "late": ("(This was due at {due}.)", "（原定时间：{due}）"),
    "late, others missed": (
        "(This was due at {due}; earlier ones missed: {missed}.)",
        "（原定时间：{due}；此前错过 {missed} 次）",
    ),
    "failed": ("⚠ Task {id} failed: {reason}", "⚠ 任务 {id} 失败：{reason}"),
    "missed": (
        "⚠ Task {id} missed its time, {due}: sched was not running, or the machine was asleep.",
        "⚠ 任务 {id} 错过了执行时间 {due}：当时 sched 未运行或机器在休眠。",
    ),
    "paused": (
        "⏸ Task {id} is paused after {failures} failures in a row. Resume it with: sched resume {id}",
        "⏸ 任务 {id} 连续失败 {failures} 次，已暂停。恢复：sched resume {id}",
    ),
    "recovered": ("✓ Task {id} has recovered.", "✓ 任务 {id} 已恢复正常。"),
    "unanswered": ("⚠ The agent could not answer: {reason}", "⚠ 智能体未能回复：{reason}"),
}


def notice(kind: str, task: Task, *, due: float = 0, **details: object) -> str:
    english, chinese = _WORDS[kind]
    words = chinese if language_of(task.id + task.text) == "zh" else english
    return words.format(id=task.id, due=iso_seconds(due, task.schedule.tz), **details)
