"""A run: in the log, and by itself."""

import time
from collections.abc import Iterator

from sched_cli.views.deliveries import delivery_rows
from sched_cli.views.layout import Block, Line, Row, Span, bold, dim, field, tail
from sched_cli.views.times import dated, instant, length, stamp
from sched_cli.views.words import badge, counted, say, style_of
from sched_core.model.records import RunRecord


def outcome(run: RunRecord) -> Line:
    """The status, and the figures that go with it."""
    return *badge(run["status"]), *(dim(f" · {fact}") for fact in _facts(run))


def log_entry(run: RunRecord) -> Block:
    title = (*stamp(run["scheduled_at"]), "  ", bold(run["task"]), "  ", dim(_number(run)))
    return Block(title, list(_result_rows(run, tail(run["output"] or ""))))


def run_panel(run: RunRecord, *, with_output: bool = True) -> Block:
    rows = [field(say("Due", "计划"), *stamp(run["scheduled_at"]))] if not run["manual"] else []
    if run["started_at"]:
        rows.append(field(say("Started", "开始"), *dated(run["started_at"], time.time())))
    rows += _result_rows(run, (run["output"] or "").rstrip() if with_output else "")
    return Block((bold(run["task"]), "  ", dim(_number(run))), rows, style_of(run["status"]))


def _number(run: RunRecord) -> str:
    return say(f"run {run['id']}", f"运行 {run['id']}")


def _result_rows(run: RunRecord, output: str) -> Iterator[Row]:
    yield field(say("Outcome", "结果"), *outcome(run))
    if run["error"]:
        yield field(say("Reason", "原因"), Span(run["error"], style_of(run["status"])))
    if output:
        yield field(say("Output", "输出"), output)
    yield from delivery_rows(run["deliveries"])


def _facts(run: RunRecord) -> Iterator[str]:
    if run["count"] > 1:
        yield counted(run["count"], "time", "次")
    if run["exit_code"]:
        yield say(f"exit {run['exit_code']}", f"退出码 {run['exit_code']}")
    if run["started_at"] and run["finished_at"]:
        seconds = instant(run["finished_at"]) - instant(run["started_at"])
        if seconds >= 0.1:
            yield say(f"took {length(seconds)}", f"用时 {length(seconds)}")
    if run["attempts"] > 1:
        yield counted(run["attempts"], "attempt", "次尝试")
    if usage := run["usage"]:
        yield counted(usage["input_tokens"] + usage["output_tokens"], "token", "个 token")
    if run["manual"]:
        yield say("manual", "手动")
