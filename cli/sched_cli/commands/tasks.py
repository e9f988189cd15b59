"""Adding and editing: the commands that take a task's keys."""

from contextlib import suppress
from typing import Annotated

from sched_cli.context import Cli, argument, option
from sched_cli.outcomes import check_run
from sched_cli.selection import Everything, Selection, is_task
from sched_cli.task_options import KEYS, TaskOptions, with_task_options
from sched_cli.views.events import foreground_log
from sched_cli.views.output import notify, progress, show
from sched_cli.views.readings import settled
from sched_cli.views.runs import run_panel
from sched_cli.views.tasks import task_panel
from sched_core.model.errors import BadInput, NotFound, did_you_mean, quoted
from sched_core.model.language import say


@with_task_options
def add(
    cli: Cli,
    options: TaskOptions,
    words: Annotated[
        list[str] | None, argument("WHEN", "A time, a cron expression or a sentence, in English or Chinese.")
    ] = None,
    task_id: Annotated[str | None, option("--id NAME", "A name for the task. Default: a number.")] = None,
    replace: Annotated[bool, option("--replace", "Replace the task that has this id.")] = False,
    wait: Annotated[bool, option("--wait", "Stay until the first run is delivered; needs no daemon.")] = False,
) -> None:
    """Schedule a message, a command or a prompt.

    Shows how the schedule was read, with its next three times.

    Examples:
        sched add in 20 minutes -m "Take the bread out" --wait
        sched add "每个工作日早上9点提醒我站会" -t telegram:private:1
        sched add --id disk --every 1h --only-changes -c "df -h /"
        sched add --cron "0 3 * * *" -- rsync -a notes/ backup/
    """
    keys = options.as_keys(words or (), cli.trailing_count)
    if task_id is not None:
        keys["id"] = task_id
    if wait and options.paused:
        raise BadInput(
            say("A paused task does not run, so --wait would never end"),
            say("leave out --paused or --wait"),
            code="usage",
        )
    sched = cli.connect()
    task = settled(lambda keys: sched.add(replace=replace, **keys), keys, may_ask=not cli.options.json)
    if not wait:
        cli.show(task, [task_panel(task)], task.get("notes", ()))
        return

    if not cli.options.json:
        show([task_panel(task)])
    if task["needs_daemon"]:  # waiting does the daemon's work, so the advice to start one would mislead
        task["notes"].pop()
    notify(*task["notes"])
    with foreground_log(local_text=None), progress(say("Waiting for the first run")):
        run = sched.wait_for_task(task["ref"])
    with suppress(NotFound):  # it may have been removed while it ran
        task |= sched.task(task["ref"])
    cli.show({**task, "last_run": run}, [run_panel(run)])
    check_run(run)


@with_task_options
def edit(
    cli: Cli,
    options: TaskOptions,
    task_id: Annotated[str | None, argument("ID", "The task. Without one, --tag selects tasks.")] = None,
    words: Annotated[list[str] | None, argument("WHEN", "A new schedule, or the ids of more tasks.")] = None,
    new_id: Annotated[str | None, option("--id NAME", "Rename the task, with its history.")] = None,
    move: Annotated[str | None, option("--next TIME", "Move the next run alone; +10m counts from its time.")] = None,
    everything: Everything = False,
    unset: Annotated[
        list[str] | None,
        option("--unset KEY", "Put a key back to its default. Repeatable.", autocompletion=lambda: KEYS),
    ] = None,
) -> None:
    """Change tasks.

    Only what you give is changed. An active run finishes as it began.

    Examples:
        sched edit 3 tomorrow 8am
        sched edit disk --every 30m -t ops
        sched edit disk --unset only-changes
        sched edit standup --next +30m
        sched edit --tag work -t ops
    """
    sched, words, task_ids = cli.connect(), words or [], [] if task_id is None else [task_id]
    # Words are ids only when an option says what to change, since "sched edit 3 5" could also be a time.
    leading = words[: max(len(words) - cli.trailing_count, 0)]
    if (options.given or unset or move or cli.trailing_count) and all(is_task(sched, word) for word in leading):
        task_ids, words = task_ids + leading, words[len(leading) :]
    keys = options.as_keys(words, cli.trailing_count)
    selection = Selection(cli, task_ids, None if task_ids else keys.pop("tags", None), everything)
    if new_id is not None:
        keys["id"] = new_id
    for key in dict.fromkeys(map(_key_named, unset or ())):
        if key in keys:
            raise BadInput(
                say("The key {key!r} is both set and unset", key=key), say("do one or the other"), code="usage"
            )
        keys[key] = None
    if move is not None and keys:
        raise BadInput(
            say("--next moves one run, and the rest changes the task"), say("do one or the other"), code="usage"
        )
    if move is None and not keys:
        sentence = say("Nothing to change in task {id}", id=quoted(task_id)) if task_id else say("Nothing to change")
        raise BadInput(sentence, say("give an option from 'sched edit --help'"), code="usage")
    if keys:
        may_ask = len(task_ids) == 1 and not cli.options.json  # a reading keeps parts of one task's schedule
        try:
            tasks = settled(lambda keys: selection.change("edit", edits=dict(keys)), keys, may_ask=may_ask)
        except BadInput as error:
            if not (words and error.code == "no_time"):
                raise
            fix = say("give a time like 9am, or a new text with --message or --prompt; to stop it, use 'sched pause'")
            raise error.reworded(error.sentence, fix) from None
    else:
        tasks = selection.change("next", when=move)
    selection.show(tasks, task_panel)


def _key_named(name: str) -> str:
    """A key may also be spelt as its option is."""
    key = name.removeprefix("--").replace("-", "_")
    key = {"target": "targets", "arg": "args"}.get(key, key)
    if key not in KEYS:
        sentence = say("Cannot unset {key}{hint}", key=quoted(name), hint=did_you_mean(key, KEYS))
        raise BadInput(sentence, say("see '{command} --help'", command="sched edit"), code="usage")
    return key
