"""A task as one panel, and what `import` and `copy-db` moved."""

import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sched_cli.views.deliveries import delivery_rows
from sched_cli.views.layout import Block, Line, Row, Span, bold, dim, field, head, line
from sched_cli.views.output import is_terminal
from sched_cli.views.runs import outcome
from sched_cli.views.times import coming_rows, dated, distance, friendly, is_local, soon
from sched_cli.views.words import badge, mark, style_of
from sched_core.model.language import later, say, say_count
from sched_core.model.records import DryRunRecord, ImportRecord, SkipRecord, TaskRecord
from sched_core.model.task import KEYS, keys_without_use

_ACTIONS = {
    "message": later("Message"),
    "command": later("Command"),
    "prompt": later("Prompt"),
    "expect": later("Ping within"),
}
_SHOWN_ABOVE = frozenset({*_ACTIONS, "tz", "targets", "tags", "enabled", "language"})
_IDS_SHOWN = 20


def task_panel(task: TaskRecord, *, detailed: bool = False) -> Block:
    """Brief for a person at a terminal; with every exact time and target for a pipe, or when `detailed`."""
    now, is_calm = time.time(), is_terminal() and not detailed
    action, text = action_of(task)
    before = task.get("before", task["description"])
    rows = [
        field(say(_ACTIONS[action]), text if detailed else head(text)),
        *([field(say("Was"), dim(before))] if before != task["description"] else []),
        *(_calm_rows(task, now) if is_calm else _exact_rows(task, now)),
    ]
    if "notes" in task:  # just added or edited
        rows += _rows_to_check(task)
    if task["problem"]:
        rows.append(field(say("Problem"), Span(task["problem"], "red")))
    if task["source"] and not is_calm:
        rows.append(field(say("File"), task["source"]))
    if detailed:
        rows += [field(""), *_key_rows(task, _detail_keys(task, action))]
    state = state_of(task) if is_terminal() else badge(task["status"])
    title = _calm_title(task) if is_calm else (bold(task["ref"]), "  ", *state)
    return Block(title, rows, _border(task))


def _rows_to_check(task: TaskRecord) -> Iterator[Row]:
    if task["nag"] and not task["next_nag"]:  # a sentence may have set it
        yield field(say("Nags"), say("every {nag} until it is done", nag=task["nag"]))
    if task["quiet_hours"] not in (None, "none"):  # they may have been given in words
        yield field(say("Quiet"), say("texts are held during {hours}", hours=task["quiet_hours"]))
    if task["ping_url"]:  # a list keeps the secret to itself
        yield field("ping_url", task["ping_url"])


def state_of(task: TaskRecord) -> Line:
    """Its status, or what a person would rather know: that it is in trouble, or still waits for something."""
    if (trouble := task["trouble"]) and task["status"] in ("pending", "completed"):
        return (Span(f"✗ {say(trouble['kind'])}", "bold red"),)
    if task["status"] == "completed" and (task["snoozed_until"] or task["next_nag"]):
        return badge("snoozed" if task["snoozed_until"] else "nagging")
    return badge("awaiting ping" if task["status"] == "pending" and task["ping_due"] else task["status"])


def coming_skips(task: TaskRecord, now: float) -> list[str]:
    return [friendly(each["time"], now) + _how_many(each) for each in task["skips"]]


def _how_many(skip: SkipRecord) -> str:
    return f" ×{skip['count']:,}" if skip["count"] > 1 else ""


def task_change(verb: str, task: TaskRecord) -> Block:
    """One line that confirms what was done to which task."""
    return line(mark("ok"), f" {verb} ", bold(task["ref"]), "  ", dim(head(action_of(task)[1], lines=1)))


def dry_run_panel(plan: DryRunRecord) -> Block:
    rows = [
        field(say(_ACTIONS[plan["action"]]), plan["text"]),
        field(say("To"), *_targets(plan["targets"])),
        *_key_rows(plan, ("agent", "check", "cwd", "session_id")),
    ]
    return Block((bold(plan["task"]), "  ", dim(say("dry run: nothing was done"))), rows, "dim")


def action_of(task: TaskRecord) -> tuple[str, str]:
    if (command := task["command"]) is not None:
        return "command", command if isinstance(command, str) else shlex.join(command)
    if task["prompt"] is not None:
        return "prompt", task["prompt"]
    if task["expect"] is not None:
        return "expect", task["expect"]
    return "message", task["message"] or ""


def _calm_title(task: TaskRecord) -> Line:
    names = task["target_names"]
    labels = [*(f"#{tag}" for tag in task["tags"]), *([Path(task["source"]).name] if task["source"] else [])]
    where = (dim("  → "), *_targets(names)) if len(names) < 2 else ()
    return bold(task["ref"]), "  ", *state_of(task), *where, *(dim(f"  {label}") for label in labels)


def _calm_rows(task: TaskRecord, now: float) -> Iterator[Row]:
    moments, description = _next_times(task), task["description"] or "?"
    zone = () if not moments or is_local(moments[0]) else (dim(f"  {task['tz']}"),)
    if "notes" in task or not moments:  # just added or changed, so its reading is there to be checked
        yield field(say("When"), description, *zone)
        yield from (field(say("Next"), *soon(moment, now)) for moment in moments[:1])
        if later_ones := [friendly(moment, now) for moment in moments[1:]]:
            yield field(say("Then"), dim(" · ".join(later_ones)))
    else:
        how = distance(moments[0], now) if task["at"] else description
        yield field(say("Next"), Span(friendly(moments[0], now), "cyan"), *zone, dim(f" · {how}"))
    yield from (field(label, *soon(moment, now)) for label, moment in _waits(task))
    if skips := coming_skips(task, now):
        yield field(say("Skips"), head(" · ".join(skips), characters=100))
    if task["target_names"][1:]:
        yield field(say("To"), *_targets(task["target_names"]))
    if (run := task["last_run"]) and not run["ping_due"]:
        recent: Line = ("  ", *map(mark, task["recent"])) if task["recent"][1:] else ()
        moment = friendly(run["started_at"] or run["scheduled_at"], now)
        yield field(say("Last"), moment, dim(" · "), *badge(run["status"]), *recent)
    if (trouble := task["trouble"]) and trouble["cause"] != task["problem"]:
        yield field(say("Reason"), Span(head(trouble["cause"]), "red"))


def _exact_rows(task: TaskRecord, now: float) -> Iterator[Row]:
    yield field(say("When"), task["description"] or "?", dim(f"  {task['tz']}"))
    yield from coming_rows(_next_times(task), now)
    yield from (field(label, *dated(moment, now)) for label, moment in _waits(task))
    yield from (field(say("Skips"), *dated(each["time"], now), _how_many(each)) for each in task["skips"])
    yield field(say("To"), *_targets(task["targets"]))
    if task["tags"]:
        yield field(say("Tags"), ", ".join(task["tags"]))
    yield from _history_rows(task, now)
    if trouble := task["trouble"]:
        yield field(say("Trouble"), Span(f"{say(trouble['kind'])}: {head(trouble['cause'], lines=1)}", "red"))


def _waits(task: TaskRecord) -> list[tuple[str, str]]:
    moments = {
        say("Resumes"): task["paused_until"],
        say("Snoozed"): task["snoozed_until"],
        say("Nags"): task["next_nag"],
        say("Ping due"): task["ping_due"],
    }
    return [(label, moment) for label, moment in moments.items() if moment]


def _next_times(task: TaskRecord) -> list[str]:
    if not task["next_run"]:
        return []
    return task.get("upcoming") or [task["next_run"]]


def _detail_keys(task: Mapping[str, object], action: str) -> list[str]:
    """Those that mean something for this action. A flag or a count is shown when it is not the usual one."""
    usual = {name for name, key in KEYS.items() if key.kind in ("flag", "count") and task[name] == key.default}
    hidden = _SHOWN_ABOVE | usual | set(keys_without_use(action)) | ({"session_mode"} if action != "prompt" else set())
    return [*(name for name in KEYS if name not in hidden), *(["session_id"] * (action == "prompt")), "ping_url"]


def _history_rows(task: TaskRecord, now: float) -> Iterator[Row]:
    if run := task["last_run"]:
        moment = run["started_at"] or run["scheduled_at"]
        yield field(say("Last"), *dated(moment, now))
        yield field("", *outcome(run))
        if run["error"]:
            yield field("", Span(head(run["error"]), style_of(run["status"])))
        yield from delivery_rows(run["deliveries"])
    if len(task["recent"]) > 1:
        yield field(say("Recent"), *(span for status in task["recent"] for span in (mark(status), " ")))


def _targets(targets: Sequence[str]) -> Line:
    return (", ".join(targets),) if targets else (dim(say("nowhere")),)


def _key_rows(record: Mapping[str, object], keys: Sequence[str]) -> Iterator[Row]:
    """The keys that are set, under the names that `edit` and task files know them by."""
    for key in keys:
        value = record[key]
        if isinstance(value, bool):
            yield field(key, str(value).lower())
        elif isinstance(value, list) and value:
            yield field(key, {"args": shlex.join, "cron": "\n".join, "days": "\n".join}.get(key, ", ".join)(value))
        elif value not in (None, [], "0s"):
            yield field(key, str(value))


def _border(task: TaskRecord) -> str:
    """Calm unless the task needs a look."""
    if task["trouble"]:
        return "red"
    return "dim" if task["status"] in ("pending", "completed") else style_of(task["status"])


def import_summary(report: ImportRecord, *, replacing: bool) -> Block:
    count = say_count("{count:,} task", "{count:,} tasks", len(report["added"]))
    verb = say("Would import") if report["dry_run"] else say("Imported")
    groups = {
        say("New or changed") if replacing else say("New"): report["added"],
        say("Unchanged"): report["unchanged"],
    }
    rows = [
        field(label, ", ".join(ids[:_IDS_SHOWN]), dim(f", … ({len(ids):,})" if ids[_IDS_SHOWN:] else ""))
        for label, ids in groups.items()
        if ids
    ]
    return Block((mark("ok"), f" {verb} {count}"), rows)


def copy_summary(rows_by_table: Mapping[str, int]) -> Block:
    count = say_count("{count:,} row", "{count:,} rows", sum(rows_by_table.values()))
    rows = [field(table, f"{rows:,}") for table, rows in rows_by_table.items()]
    return Block((mark("ok"), " ", say("Copied {rows}", rows=count)), rows)
